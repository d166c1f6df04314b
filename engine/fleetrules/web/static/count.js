// The tile with the number of layouts. Numbers come as digits, which BigInt keeps whole.

import { Live } from "./api.js";
import { byId, fill, h, quiet, sentence } from "./dom.js";

const whole = (digits) => BigInt(digits).toLocaleString("en-US");

/** An estimate, without the digits that it cannot vouch for. */
function rounded(digits) {
  if (digits.length < 5) return whole(digits);
  return [`${digits[0]}.${digits.slice(1, 3)} × 10`, h("sup", {}, digits.length - 1)];
}

function worded({ count, exact, digits, reason }) {
  if (count === null) return [h("p.figure.open", {}, "Unknown"), quiet(sentence(reason))];
  if (!exact) {
    const interval = quiet("95% interval: ", rounded(digits.low), " to ", rounded(digits.high));
    return [h("p.figure", {}, "about ", rounded(digits.count)), interval];
  }
  if (digits.count === "0") return [h("p.figure.bad", {}, "0"), quiet("These rules are impossible", reason && `: ${reason}`)];
  return [h("p.figure", {}, whole(digits.count)), quiet("Counted exactly")];
}

export function countTile() {
  const live = new Live(byId("count"));
  return ({ source }) => live.run(async (ask) => fill(byId("count"), worded(await ask("count", { source }))));
}
