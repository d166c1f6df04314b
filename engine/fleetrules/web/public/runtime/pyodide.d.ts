// pyodide.js comes from Pyodide's package, when a site is built. This is the part of it that worker.js uses.

export interface FileSystem {
  mkdirTree(path: string): void;
  writeFile(path: string, content: Uint8Array, options: { canOwn: boolean }): void;
}

export function loadPyodide(options: {
  indexURL: string;
  stdLibURL: string;
  lockFileContents: object;
  createPyodideModule: unknown;
  stdout(line: string): void;
  stderr(line: string): void;
}): Promise<{ FS: FileSystem; pyimport(name: string): any }>;
