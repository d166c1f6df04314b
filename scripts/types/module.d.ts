/** Starts the engine in Web Workers, or in Node's worker threads. With `server`, it calls that server instead. */
export function start(options?: StartOptions): Promise<Engine>;

export interface StartOptions {
  /** The address of a `fleetrules serve`. Nothing is sent to it until the first call. */
  server?: string | URL;
  /** Called while the engine starts, and again when the first search has more to download. */
  onProgress?: (progress: Progress) => void;
  /** Calls off the start, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** How far the engine has come with starting. */
export interface Progress {
  stage: "download" | "start" | "ready";
  /** The bytes that have arrived. */
  loaded: number;
  /** The bytes that are needed. */
  total: number;
}

export interface CallOptions {
  /** Calls off the request, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** The error with which a call rejects if the engine refuses it, or cannot be reached. */
export class Refusal extends Error {
  constructor(body: Pick<Refusal, "error" | "message"> & Partial<Omit<RefusalBody, "error">>, status?: number);
  /** The HTTP status, or 0 for `offline`, `unsupported` and `closed`. */
  status: number;
  /**
   * A fixed word for programs. `offline` means that the server or a file of the site cannot be fetched, `unsupported`
   * that the browser cannot run the engine, and `closed` that `close` was called.
   */
  error: RefusalBody["error"] | "offline" | "unsupported" | "closed";
  /** The mistakes in a rule file's text. */
  diagnostics: Diagnostic[];
  /** The ways in which a board breaks the rules. */
  violations: Violation[];
  /** Why an invitation is no good, or that a `name` is taken. */
  cause?: RefusalBody["cause"];
}

/** The name of one of the engine's calls. */
export type Route = Exclude<keyof Engine, "close">;
/** What a call takes: `RequestOf<"check">` is `CheckRequest`. */
export type RequestOf<Name extends Route> = NonNullable<Parameters<Engine[Name]>[0]>;
/** What a call resolves to: `AnswerOf<"check">` is `Verdict`. */
export type AnswerOf<Name extends Route> = Awaited<ReturnType<Engine[Name]>>;
