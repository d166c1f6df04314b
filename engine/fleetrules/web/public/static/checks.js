// The Checks view and its two tiles: tests, claims, lint, and a claim typed on the spot.

import { Board, picture } from "./board.js";
import { byId, fill, h, note, plural, prose, quiet, sentence, whose } from "./dom.js";
import { Live, explained } from "./live.js";

/**
 * @import { Outline, Proof, RulesetFinding, RulesetOutcome } from "../fleetrules.js"
 * @import { Ask } from "./api.js"
 * @import { Child } from "./dom.js"
 * @import { Editor } from "./editor.js"
 * @import { Rules } from "./loading.js"
 * @import { View } from "./tabs.js"
 */

const TONES = /** @type {const} */ ({ passed: "good", holds: "good", failed: "bad", fails: "bad", unknown: "open" });
const HEADLINES = { holds: "It holds", fails: "It fails", unknown: "Unknown" };
const NO_TESTS = "Write a `test` block or a `claim`, and it runs here.";
const NO_FINDINGS = "No rule conflicts with another or does nothing, and nothing is unused.";

/** @type {(tone: string, figure: string, detail: string) => Child} */
const summary = (tone, figure, detail) => [h(tone ? `p.figure.${tone}` : "p.figure", {}, figure), quiet(detail)];

/**
 * The tile tells how many have the worst verdict that any has.
 * @param {RulesetOutcome[]} outcomes
 */
function testSummary(outcomes) {
  if (!outcomes.length) return summary("", "None", "No tests or claims");
  const verdicts = outcomes.map(({ verdict }) => verdict);
  const worst = /** @type {const} */ (["failed", "unknown"]).find((each) => verdicts.includes(each)) ?? "passed";
  const byKind = ["test", "claim"].flatMap((kind) => {
    const { length } = outcomes.filter((outcome) => outcome.kind === kind);
    return length ? plural(length, kind) : [];
  });
  return summary(TONES[worst], `${verdicts.filter((each) => each === worst).length} ${worst}`, byKind.join(", "));
}

/** @param {RulesetFinding[]} findings */
function lintSummary(findings) {
  if (!findings.length) return summary("good", "Clean", "No findings");
  // Lint tells in a finding of its own what it could not settle, and that is no fault of the rules.
  if (findings.every(({ code }) => code === "unknown")) return summary("open", "Unknown", "See Checks");
  const codes = [...new Set(findings.map(({ code }) => code))];
  return summary(
    codes.includes("impossible") ? "bad" : "open",
    plural(findings.length, "finding"),
    sentence(codes.join(", ")),
  );
}

/**
 * Why a test or a claim has its verdict, with the board that shows it.
 * @param {Outline} outline
 * @param {string} message
 * @param {Pick<Proof, "counterexample" | "cells"> & { board?: string[] | null }} found
 */
function evidence(outline, message, { counterexample, board, cells }) {
  const faults = new Set(cells);
  return [
    message && h("p", {}, prose(sentence(message))),
    counterexample && picture(outline, counterexample, "Counterexample", { faults }),
    board &&
      new Board(outline.board, "The test’s board").show((r, c) => ({ ship: board[r][c] === "#" }), faults).element,
  ];
}

/** @type {(found: RulesetOutcome, outline: Outline, editor: Editor) => Child} */
const outcomeNote = (found, outline, editor) =>
  note(
    TONES[found.verdict],
    [h("strong", {}, sentence(`${found.kind} ${found.verdict}`)), ` ${found.name} `, editor.link(found)],
    evidence(outline, found.message, found),
  );

/** @type {(found: RulesetFinding, editor: Editor) => Child} */
const findingNote = (found, editor) =>
  note(
    found.code === "impossible" ? "bad" : "open",
    [h("strong", {}, sentence(found.code)), " ", prose(found.message), " "],
    editor.link(found),
  );

/**
 * A list in the Checks view, with the tile that sums it up. Returns what fills both from an answer.
 * @param {HTMLElement} list
 * @param {HTMLElement} tile
 * @param {string} empty What to say in place of an empty list.
 * @returns {(answer: (ask: Ask) => Promise<{ notes: Child[], figure: Child }>) => unknown}
 */
function listWithTile(list, tile, empty) {
  const live = new Live(list, tile);
  return (answer) =>
    live.run(
      async (ask) => {
        const { notes, figure } = await answer(ask);
        fill(list, notes.length ? notes : quiet(prose(empty)));
        fill(tile, figure);
      },
      (refusal) => {
        fill(list, explained(refusal));
        fill(tile, summary("open", "Unknown", "See Checks"));
      },
    );
}

/**
 * Returns what to call with new rules. The tiles are always on show, so these always run.
 * @type {(editor: Editor) => (rules: Rules) => void}
 */
export function checkTiles(editor) {
  const showTests = listWithTile(byId("tests"), byId("test-summary"), NO_TESTS);
  const showLint = listWithTile(byId("lint"), byId("lint-summary"), NO_FINDINGS);
  return ({ source, outline }) => {
    showTests(async (ask) => {
      const outcomes = await ask("test", { source });
      return { notes: outcomes.map((found) => outcomeNote(found, outline, editor)), figure: testSummary(outcomes) };
    });
    showLint(async (ask) => {
      const findings = await ask("lint", { source });
      return { notes: findings.map((found) => findingNote(found, editor)), figure: lintSummary(findings) };
    });
  };
}

/** @returns {View} */
export function checksView() {
  const live = new Live(byId("proof"));
  const field = byId("expression", HTMLInputElement);
  /** @type {Rules | undefined} */
  let rules;
  // The claim that was submitted, until the field changes.
  let expression = "";

  function prove() {
    if (!rules || !expression) return;
    const { source, player, outline } = rules;
    live.run(async (ask) => {
      const proof = await ask("prove", { source, player, expression });
      const headline = h("strong", {}, HEADLINES[proof.verdict], whose(player));
      fill(byId("proof"), note(TONES[proof.verdict], headline, evidence(outline, proof.reason, proof)));
    });
  }

  field.oninput = () => {
    expression = "";
    live.stop();
  };
  byId("prove").onsubmit = (event) => {
    event.preventDefault();
    expression = field.value;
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
