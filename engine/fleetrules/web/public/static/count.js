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

/** A number to so many significant figures, as those figures and its power of ten. */
function significant(digits, figures) {
  const leading = String((BigInt(digits.padEnd(figures + 1, "0").slice(0, figures + 1)) + 5n) / 10n);
  return [leading.slice(0, figures), digits.length - 1 + leading.length - figures];
}

/** An estimate, without the digits that it cannot vouch for. */
function rounded(digits, figures) {
  if (digits.length <= figures + 1) return whole(digits);
  const [leading, power] = significant(digits, figures);
  return h("span.power", {}, `${leading[0]}.${leading.slice(1)} × 10`, h("sup", {}, power));
}

/** An estimate has more figures than usual if the ends of its interval need them to differ. */
function estimate({ count, low, high }) {
  const isAlike = (figures) => String(significant(low, figures)) === String(significant(high, figures));
  let figures = FIGURES;
  while (low !== high && isAlike(figures)) figures++;
  const interval = ["95% interval: ", rounded(low, figures), " to ", rounded(high, figures)];
  return [h("p.figure", {}, "about ", rounded(count, figures)), quiet(low === high ? "Estimated" : interval)];
}

function worded({ count, exact, digits, reason }, seeWhy) {
  if (count === null) return [h("p.figure.open", {}, "Unknown"), quiet(sentence(reason))];
  if (!exact) return estimate(digits);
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
