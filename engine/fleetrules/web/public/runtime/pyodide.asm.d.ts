// pyodide.asm.js comes from Pyodide's package, when a site is built. worker.js only passes this on.

export default function createPyodideModule(settings: object): Promise<unknown>;
