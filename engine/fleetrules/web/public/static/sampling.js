// Asking for random layouts, and telling how fair they are.

import { SECONDS, isRefusal, reworded } from "./api.js";

/**
 * @import { Sample, SampleRequest } from "../fleetrules.js"
 * @import { Ask } from "./api.js"
 */

/** @type {Record<string, string>} */
const FAIRNESS = {
  "close to uniform": "Close to uniform, but not exactly so.",
  varied: "Varied, but not uniform.",
};

/**
 * A sentence for a layout that was not drawn uniformly, and nothing for one that was.
 * @param {Sample} layout
 */
export const unfairnessOf = ({ fairness }) => (fairness ? FAIRNESS[fairness] : undefined);

/**
 * Layouts that are as fair as can be had quickly. The short time-out keeps a slow exact method from being chosen.
 * @param {Ask} ask
 * @param {Omit<SampleRequest, "breaking">} question
 * @returns {Promise<Sample[]>}
 */
export async function sample(ask, question) {
  try {
    return await ask("sample", { ...question, timeout: SECONDS / 2 });
  } catch (error) {
    if (!isRefusal(error, "undecided")) throw error;
    const explained = reworded("undecided", "the search for a layout did not finish: {}");
    return ask("sample", { ...question, any: true }).catch(explained);
  }
}
