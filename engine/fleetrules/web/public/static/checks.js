// The Checks view and its two tiles: tests, claims, lint, and a claim typed on the spot.

import { Board, picture } from "./board.js";
import { byId, fill, h, note, plural, prose, quiet, sentence, whose } from "./dom.js";
import { Live, explained } from "./live.js";

const TONES = { passed: "good", holds: "good", failed: "bad", fails: "bad", unknown: "open" };

const summary = (tone, figure, detail) => [h(tone ? `p.figure.${tone}` : "p.figure", {}, figure), quiet(detail)];

function testSummary(outcomes) {
  if (!outcomes.length) return summary("", "None", "No tests or claims");
  const having = (wanted) => outcomes.filter(({ verdict }) => verdict === wanted).length;
  const verdict = ["failed", "unknown", "passed"].find(having);
  const claims = outcomes.filter(({ kind }) => kind === "claim").length;
  const detail = [
    [outcomes.length - claims, "test"],
    [claims, "claim"],
  ]
    .flatMap(([number, noun]) => (number ? plural(number, noun) : []))
    .join(", ");
  return summary(TONES[verdict], `${having(verdict)} ${verdict}`, detail);
}

function lintSummary(findings) {
  if (!findings.length) return summary("good", "Clean", "No findings");
  const codes = [...new Set(findings.map(({ code }) => code))];
  return summary(
    codes.includes("impossible") ? "bad" : "open",
    plural(findings.length, "finding"),
    sentence(codes.join(", ")),
  );
}

function evidence(outline, message, { counterexample, board, cells }) {
  const faults = new Set(cells);
  return [
    message && h("p", {}, prose(sentence(message))),
    counterexample && picture(outline, counterexample, "Counterexample", { faults }),
    board &&
      new Board(outline.board, "The test’s board").show((r, c) => ({ ship: board[r][c] === "#" }), faults).element,
  ];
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
      evidence(outline, found.message, found),
    );
  const finding = (found) =>
    note(
      found.code === "impossible" ? "bad" : "open",
      h("strong", {}, sentence(found.code)),
      " ",
      prose(found.message),
      " ",
      editor.link(found),
    );
  const updates = [
    listed(
      "test",
      "tests",
      "test-summary",
      testSummary,
      outcome,
      "Write a `test` block or a `claim`, and it runs here.",
    ),
    listed(
      "lint",
      "lint",
      "lint-summary",
      lintSummary,
      finding,
      "No rule conflicts with another or does nothing, and nothing is unused.",
    ),
  ];
  return (rules) => updates.forEach((update) => update(rules));
}

export function checksView() {
  const live = new Live(byId("proof"));
  let rules, expression;

  const prove = () =>
    rules &&
    expression &&
    live.run(async (ask) => {
      const { source, player, outline } = rules;
      const proof = await ask("prove", { source, player, expression });
      const words = { holds: "It holds", fails: "It fails", unknown: "Unknown" }[proof.verdict];
      const headline = h("strong", {}, words, whose(player));
      fill(byId("proof"), note(TONES[proof.verdict], headline, evidence(outline, proof.reason, proof)));
    });
  byId("expression").oninput = () => {
    expression = "";
    live.stop();
  };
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
