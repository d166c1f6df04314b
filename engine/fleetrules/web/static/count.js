// The tile with the number of layouts. Numbers come as digits, which BigInt keeps whole.

import { byId, fill, h, quiet, sentence } from "./dom.js";
import { Live } from "./live.js";

const FIGURES = 3;

/** A line may end after any comma. */
const whole = (digits) =>
  BigInt(digits)
    .toLocaleString("en-US")
    .split(/(?<=,)/)
    .map((group) => [group, h("wbr")]);

/** An estimate, without the digits that it cannot vouch for. */
function rounded(digits) {
  if (digits.length <= FIGURES + 1) return whole(digits);
  const leading = String(Math.round(Number(digits.slice(0, FIGURES + 1)) / 10));
  const power = digits.length - 1 + leading.length - FIGURES;
  return h("span.power", {}, `${leading[0]}.${leading.slice(1, FIGURES)} × 10`, h("sup", {}, power));
}

function worded({ count, exact, digits, reason }, seeWhy) {
  if (count === null) return [h("p.figure.open", {}, "Unknown"), quiet(sentence(reason))];
  if (!exact) {
    const interval = quiet("95% interval: ", rounded(digits.low), " to ", rounded(digits.high));
    return [h("p.figure", {}, "about ", rounded(digits.count)), interval];
  }
  if (digits.count !== "0") return [h("p.figure", {}, whole(digits.count)), quiet("Counted exactly")];
  return [
    h("p.figure.bad", {}, "0"),
    quiet("These rules are impossible. ", h("button.where", { click: seeWhy }, "See why")),
  ];
}

/** `show(id)` opens a view. */
export function countTile(show) {
  const live = new Live(byId("count"));
  const seeWhy = () => {
    show("checks");
    byId("lint").focus();
  };
  return ({ source, player }) =>
    live.run(async (ask) => fill(byId("count"), worded(await ask("count", { source, player }), seeWhy)));
}
