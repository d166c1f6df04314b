// A program that uses the module. It is never run: `make lint-js` checks its types, and fails if a line that is marked
// as wrong has no error.

import { Refusal, start } from "../../../engine/fleetrules/web/public/fleetrules.js";
import type { AnswerOf, Layout, RequestOf, Side, Verdict } from "../../../engine/fleetrules/web/public/fleetrules.js";

const ruleset = "classic";
const engine = await start({ onProgress: ({ loaded, total }) => console.log(loaded / total) });

// An answer can go into the next request as it is.
const [board]: Layout[] = await engine.sample({ ruleset, seed: 1 }, { signal: AbortSignal.timeout(1000) });
const verdict: Verdict = await engine.check({ ruleset, board });
const { id, token } = await engine.create_match({ ruleset, bot: "hunt" });
const side: Side = await engine.place_fleet({ id, token, board });
const outline = await engine.load({ ruleset });
await engine.rulesets();

// A field with a default is always in an answer.
verdict.violations[0].code satisfies string;
side.charts?.own_cells.A1.hits.toFixed();
side.view?.log[0].text.trim();
outline.shots.weapons[0].uses satisfies number | null;
({ ruleset, board }) satisfies RequestOf<"check">;
verdict satisfies AnswerOf<"check">;

try {
  await engine.make_move({ id, token, move: "A1", after: side.moves });
} catch (error) {
  if (error instanceof Refusal && error.error !== "offline") console.log(error.status, error.violations[0].cells);
  // @ts-expect-error: there is no such error.
  if (error instanceof Refusal && error.error === "ofline") throw error;
}

// @ts-expect-error: there is no such option.
await start({ sever: "/" });
// @ts-expect-error: there is no such route.
await engine.chek({ ruleset, board });
// @ts-expect-error: there is no such field.
await engine.check({ ruleset, board, partly: true });
// @ts-expect-error: the board is missing.
await engine.check({ ruleset });
// @ts-expect-error: the token is missing.
await engine.read_match({ id });
// @ts-expect-error: the number is text.
await engine.read_match({ id, token, since: "1" });
// @ts-expect-error: there is no such bot.
await engine.create_match({ ruleset, bot: "clever" });
// @ts-expect-error: this route takes nothing.
await engine.about({ ruleset });

// @ts-expect-error: there is no such field.
verdict.isValid;
// @ts-expect-error: a verdict may be unknown.
verdict.valid satisfies boolean;
// @ts-expect-error: there is no such field.
outline.board.colums;
// @ts-expect-error: there is no such shape.
outline.board.cell_shape === "hexagon";
// @ts-expect-error: no entry has this type.
side.view?.log[0].type === "sunk";
// @ts-expect-error: there is no such event.
side.record?.moves[0].replies[0].event === "sank";
// @ts-expect-error: there is no view until the game has begun.
side.view.turn;
// @ts-expect-error: there is no such field.
side.view?.fired[0].replies[0].said;
// @ts-expect-error: only a match that is over has a record.
side.record.moves;
