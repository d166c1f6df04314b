// Runs the function `prepare` of in_builder.py in Pyodide: node prepare.mjs PYODIDE_FOLDER FILES_FOLDER

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [pyodideFolder, files] = process.argv.slice(2);
try {
  const { loadPyodide } = await import(pathToFileURL(join(pyodideFolder, "pyodide.mjs")).href);
  const pyodide = await loadPyodide();
  for (const name of readdirSync(files)) pyodide.mountNodeFS(`/${name}`, join(files, name));
  pyodide.runPython(`
    import sys
    sys.path.append("/packages")
    sys.dont_write_bytecode = True
    from fleetrules.web.site.in_builder import prepare
    prepare()
  `);
} catch (error) {
  // Node itself would print the line at fault, which is a megabyte long.
  console.error(error.message);
  process.exit(1);
}
