// The types that the parts of the module share. Its users need only ../fleetrules.d.ts.

export interface Route {
  method: string;
  /** Under /api, with `{id}` or `{name}` for the parameter that `key` names. */
  path: string;
  key: string;
  heavy: boolean;
  needs_token: boolean;
  is_about_matches: boolean;
}

/** A request, ready to be sent. `text` is its body, or for a GET its query. */
export interface Message {
  name: string;
  route: Route;
  key: string;
  token: string;
  text: string;
}

export interface Answer {
  status: number;
  body: any;
}

/** A way to the engine: over HTTP, or to workers. */
export interface Carrier {
  send(message: Message, signal: AbortSignal): Promise<Answer>;
  close(): void;
}

export interface StartOptions {
  server?: string | URL;
  signal?: AbortSignal;
  onProgress?: (progress: { stage: "download" | "start" | "ready"; loaded: number; total: number }) => void;
}

/** A match as it is stored. Only the engine reads its `text`. */
export interface Stored {
  id: string;
  revision: number;
  /** In seconds since 1970. */
  expires: number;
  text: string;
}

/** A match to store, if the stored one has the revision `replaces`. That is null for a new match. */
export interface Write extends Stored {
  replaces: number | null;
  /** The moves that are new. Those of a match are numbered from 0. */
  moves: [number: number, text: string][];
}

/** The moves of a match from `start` to just before `stop`, which is the greater. */
export interface Slice {
  id: string;
  start: number;
  stop: number;
}

/** What a worker says as a job begins: its time-out, and the answers to give if the job never ends. */
export interface Running {
  number: number;
  seconds: number;
  late: Answer;
  lost: Answer;
}

/** What the pool does for its workers. */
export interface Services {
  read(id: string): Promise<string>;
  moves(slice: Slice): Promise<string[]>;
  write(writes: Write[]): Promise<boolean>;
  numpy(): Promise<Uint8Array>;
}

/** What a worker starts from. In Node, Pyodide reads its WebAssembly from the disk itself. */
export interface Parts {
  python: Uint8Array;
  engine: Uint8Array;
  wasm?: WebAssembly.Module;
  info: object;
}

export type ToWorker =
  | { type: "start"; parts: Parts }
  | { type: "ask"; number: number; message: Message }
  | { type: "leave"; number: number }
  | { type: "changed"; id: string }
  | { type: "served"; call: number; value?: unknown; failure?: string };

export type FromWorker =
  | { type: "ready" }
  | { type: "failed"; cause?: string }
  | { type: "running"; job: Running | null }
  | { type: "answer"; number: number; status: number; text: string }
  | { type: "serve"; call: number; service: keyof Services; argument: any };
