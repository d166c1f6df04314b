// The tile with the number of layouts. Numbers come as digits, which BigInt keeps whole.

import { byId, fill, h, prose, quiet, sentence } from "./dom.js";
import { Live } from "./live.js";

/**
 * @import { Count, Uncounted } from "../fleetrules.js"
 * @import { Rules } from "./loading.js"
 */

// The significant figures of an estimate.
const FIGURES = 3;

/**
 * A line may end after any comma.
 * @param {string} digits
 */
const whole = (digits) =>
  BigInt(digits)
    .toLocaleString("en-US")
    .split(/(?<=,)/)
    .map((group) => [group, h("wbr")]);

/**
 * A number to so many significant figures, as those figures and its power of ten.
 * @type {(digits: string, figures: number) => [string, number]}
 */
function significant(digits, figures) {
  const leading = String((BigInt(digits.padEnd(figures + 1, "0").slice(0, figures + 1)) + 5n) / 10n);
  return [leading.slice(0, figures), digits.length - 1 + leading.length - figures];
}

/**
 * An estimate, without the digits that it cannot vouch for.
 * @param {string} digits
 * @param {number} figures
 */
function rounded(digits, figures) {
  if (digits.length <= figures + 1) return whole(digits);
  const [leading, power] = significant(digits, figures);
  return h("span.power", {}, `${leading[0]}.${leading.slice(1)} × 10`, h("sup", {}, power));
}

/**
 * An estimate has more figures than usual if the ends of its interval need them to differ.
 * @param {Count["digits"]} digits
 */
function estimate({ count, low = count, high = count }) {
  const isAlike = (/** @type {number} */ figures) =>
    String(significant(low, figures)) === String(significant(high, figures));
  let figures = FIGURES;
  while (low !== high && isAlike(figures)) figures++;
  const interval = ["95% interval: ", rounded(low, figures), " to ", rounded(high, figures)];
  return [h("p.figure", {}, "about ", rounded(count, figures)), quiet(low === high ? "Estimated" : interval)];
}

/**
 * @param {Count | Uncounted} answer
 * @param {() => void} seeWhy
 */
function worded(answer, seeWhy) {
  if (answer.count === null) return [h("p.figure.open", {}, "Unknown"), quiet(prose(sentence(answer.reason)))];
  const { exact, digits } = answer;
  if (!exact) return estimate(digits);
  if (digits.count !== "0") return [h("p.figure", {}, whole(digits.count)), quiet("Counted exactly")];
  return [
    h("p.figure.bad", {}, "0"),
    quiet("These rules are impossible. ", h("button.where", { click: seeWhy }, "See why")),
  ];
}

/**
 * Returns what to call with new rules.
 * @param {(id: string) => void} show Opens a view.
 * @returns {(rules: Rules) => unknown}
 */
export function countTile(show) {
  const live = new Live(byId("count"));
  const seeWhy = () => {
    show("checks");
    byId("lint").focus();
  };
  return ({ source, player }) =>
    live.run(async (ask) => fill(byId("count"), worded(await ask("count", { source, player }), seeWhy)));
}
