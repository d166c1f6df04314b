// The input for a ruleset's param: a box to tick, or a field for a whole number.

import { h } from "./dom.js";

/** @import { ParamSchema } from "../fleetrules.js" */

/** @param {ParamSchema} schema */
export function paramInput({ type, minimum, maximum }) {
  if (type === "boolean") return h("input", { type: "checkbox" });
  const input = h("input", { type: "number", required: "" });
  if (minimum !== undefined) input.min = String(minimum);
  if (maximum !== undefined) input.max = String(maximum);
  return input;
}

/**
 * @param {HTMLInputElement} input
 * @param {string} value As a rule file has it.
 */
export function showValue(input, value) {
  if (input.type === "checkbox") input.checked = value === "true";
  else input.value = value;
}
