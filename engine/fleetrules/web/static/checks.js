// The Checks view and its two tiles: tests, claims, lint, and a claim typed on the spot.

import { Live, explained } from "./api.js";
import { picture } from "./board.js";
import { byId, fill, h, note, plural, prose, quiet, sentence } from "./dom.js";

const TONES = { passed: "good", holds: "good", failed: "bad", fails: "bad", unknown: "open" };

const summary = (tone, figure, detail) => [h(tone ? `p.figure.${tone}` : "p.figure", {}, figure), quiet(detail)];

function testSummary(outcomes) {
  if (!outcomes.length) return summary("", "None", "No tests or claims");
  const having = (wanted) => outcomes.filter(({ verdict }) => verdict === wanted).length;
  const verdict = ["failed", "unknown", "passed"].find(having);
  const claims = outcomes.filter(({ kind }) => kind === "claim").length;
  const detail = `${plural(outcomes.length - claims, "test")}, ${plural(claims, "claim")}`;
  return summary(TONES[verdict], `${having(verdict)} ${verdict}`, detail);
}

function lintSummary(findings) {
  if (!findings.length) return summary("good", "Clean", "Nothing to report");
  const codes = [...new Set(findings.map(({ code }) => code))];
  return summary(codes.includes("impossible") ? "bad" : "open", plural(findings.length, "finding"), sentence(codes.join(", ")));
}

function evidence(outline, message, counterexample) {
  return [message && h("p", {}, prose(sentence(message))), counterexample && picture(outline, counterexample, "Counterexample")];
}

/** Returns what to call with new rules. The tiles are always on show, so these always run. */
export function checkTiles(editor) {
  const listed = (route, list, tile, summed, item, empty) => {
    const live = new Live(byId(list), byId(tile));
    const refused = (refusal) => {
      fill(byId(list), explained(refusal));
      fill(byId(tile), summary("open", "Unknown", "See Checks"));
    };
    return ({ source, outline }) =>
      live.run(async (ask) => {
        const found = await ask(route, { source });
        fill(byId(list), found.length ? found.map((each) => item(each, outline)) : quiet(prose(empty)));
        fill(byId(tile), summed(found));
      }, refused);
  };
  const outcome = (found, outline) =>
    note(
      TONES[found.verdict],
      [h("strong", {}, sentence(`${found.kind} ${found.verdict}`)), ` ${found.name} `, editor.link(found)],
      evidence(outline, found.message, found.counterexample),
    );
  const finding = (found) =>
    note(found.code === "impossible" ? "bad" : "open", h("strong", {}, sentence(found.code)), " ", prose(found.message), " ", editor.link(found));
  const updates = [
    listed("test", "tests", "test-summary", testSummary, outcome, "Write a `test` block or a `claim`, and it runs here."),
    listed("lint", "lint", "lint-summary", lintSummary, finding, "No rule conflicts with another or does nothing, and nothing is unused."),
  ];
  return (rules) => updates.forEach((update) => update(rules));
}

export function checksView() {
  const live = new Live(byId("proof"));
  let rules, expression;

  const prove = () =>
    rules && expression && live.run(async (ask) => {
      const { source, outline } = rules;
      const { verdict, reason, counterexample } = await ask("prove", { source, expression });
      const words = { holds: "It holds", fails: "It fails", unknown: "Unknown" }[verdict];
      fill(byId("proof"), note(TONES[verdict], h("strong", {}, words), evidence(outline, reason, counterexample)));
    });
  byId("prove").onsubmit = (event) => {
    event.preventDefault();
    expression = byId("expression").value;
    prove();
  };

  return {
    update(changed) {
      rules = changed;
      prove();
    },
    stop: () => live.stop(),
  };
}
