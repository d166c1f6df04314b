// Asks the engine in ./site, which the installed package has built, for a count and a rulebook.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

const { start } = await import(pathToFileURL("site/fleetrules.js").href);
const engine = await start();
assert.equal((await engine.count({ ruleset: "classic" })).count, 30_093_975_536);
assert.match((await engine.describe({ ruleset: "classic+mines" })).text, /mine/);
console.log("the installed package builds a site that answers");
