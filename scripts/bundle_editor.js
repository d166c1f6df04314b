// Makes the playground's copy of CodeMirror, and the list of its licences. `make bundle` runs this.
//
// Both files are committed, so that installing fleetrules needs no Node.

import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const FOLDER = "engine/fleetrules/web/public/static/vendor";
const LICENCES = "codemirror-licences.txt";

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");

const { metafile, outputFiles } = await build({
  entryPoints: [`${FOLDER}/codemirror.d.ts`],
  outfile: `${FOLDER}/codemirror.js`,
  banner: { js: `// CodeMirror 6, made by \`make bundle\`. Its versions and licences are in ${LICENCES}.` },
  bundle: true,
  format: "esm",
  minify: true,
  target: "es2022",
  tsconfigRaw: {},
  metafile: true,
  write: false,
});

const pinned = JSON.parse(read("package.json")).devDependencies;
const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licences = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(read(`${folder}/package.json`));
  // There is no lock file, so a package that is not pinned could change the bundle at any time.
  if (pinned[name] !== version)
    throw new Error(`The bundle holds ${name} ${version}, which package.json does not pin.`);
  return `${name} ${version}\n\n${read(`${folder}/LICENSE`).trim()}\n`;
});

for (const { path, contents } of outputFiles) writeFileSync(path, contents);
writeFileSync(
  `${FOLDER}/${LICENCES}`,
  ["codemirror.js holds parts of these packages.\n", ...licences].join(`\n${"-".repeat(80)}\n`),
);
