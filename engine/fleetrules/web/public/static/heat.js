// Shades for shares, for the heat map and for hints.

import { percent } from "./dom.js";

const SHADES = 7;
// The top of an estimate's scale is at least so many times its bottom, or noise would look like a pattern.
const ESTIMATE_RANGE = 2;

/**
 * Returns what gives a cell its look, from its share among these.
 * @param {number[]} shares
 * @param {boolean} exact
 * @returns {(share: number) => { text: string, meaning: string, classes: string[] }}
 */
export function heatScale(shares, exact) {
  const used = shares.filter(Boolean);
  const most = Math.max(0, ...used);
  const least = Math.min(...used, exact ? most : most / ESTIMATE_RANGE);
  return (share) => {
    // All cells may be alike, as on a torus.
    const rank = most > least ? Math.max(0, share - least) / (most - least) : 1;
    // No estimate can say "never" or "always".
    const text = percent(exact ? share : Math.min(Math.max(share, Number.EPSILON), 1 - Number.EPSILON));
    const meaning = exact ? `${Math.floor(share * 10_000) / 100 || "under 0.01"}%` : `about ${text}%`;
    return { text, meaning, classes: ["heat", `heat-${1 + Math.round(rank * (SHADES - 1))}`] };
  };
}
