// Fetches the large parts of the engine, once for all workers, and reports how far it has got.
//
// They are compressed by `fleetrules site`, since a plain file server compresses nothing. Their names end in `.bin`,
// which no server takes for a reason to unpack them, and change with their content.

import { IS_NODE, opened, unsupported } from "./platform.js";
import { Refusal } from "./refusal.js";

/** @import { Parts, StartOptions } from "./types.js" */

export class Downloads {
  #report;
  #signal;
  #progress = { loaded: 0, total: 0 };
  /** @type {{ parts: Record<string, { file: string, size: number }>, info: object }} */
  #manifest = { parts: {}, info: {} };
  /** @type {Promise<Uint8Array> | undefined} */
  #numpy;

  /** @param {StartOptions["onProgress"]} report @param {AbortSignal} signal */
  constructor(report, signal) {
    this.#report = report;
    this.#signal = signal;
  }

  /** @param {"download" | "start" | "ready"} stage */
  announce(stage) {
    if (!this.#signal.aborted) this.#report?.({ stage, ...this.#progress });
  }

  /** All that a worker needs to start. @returns {Promise<Parts>} */
  async parts() {
    this.#manifest = await this.#read("manifest.json", "no-cache", async (stream) =>
      JSON.parse(new TextDecoder().decode(await bytesOf(stream))),
    );
    const [python, engine, binary] = await this.#unpacked(["python", "engine", ...(IS_NODE ? [] : ["wasm"])]);
    this.announce("start");
    const compiling = binary && WebAssembly.compile(binary);
    const wasm = await compiling?.catch(({ message }) => Promise.reject(unsupported(message)));
    return { python, engine, wasm, info: this.#manifest.info };
  }

  /** numpy, which only searches need. If it cannot be fetched, the next search tries again. */
  numpy() {
    return (this.#numpy ??= this.#unpacked(["numpy"])
      .then(
        ([numpy]) => numpy,
        (error) => {
          this.#numpy = undefined;
          throw error;
        },
      )
      .finally(() => this.announce("ready")));
  }

  /** @param {string[]} names */
  #unpacked(names) {
    const parts = names.map((name) => this.#manifest.parts[name]);
    const progress = (this.#progress = { loaded: 0, total: parts.reduce((sum, { size }) => sum + size, 0) });
    this.announce("download");
    const counting = () =>
      new TransformStream({
        transform: (chunk, next) => {
          progress.loaded += chunk.length;
          this.announce("download");
          next.enqueue(chunk);
        },
      });
    const unpack = (/** @type {ReadableStream} */ stream) =>
      bytesOf(stream.pipeThrough(counting()).pipeThrough(new DecompressionStream("gzip")));
    return Promise.all(parts.map(({ file }) => this.#read(file, "default", unpack)));
  }

  /**
   * @template T
   * @param {string} file @param {RequestCache} cache @param {(stream: ReadableStream) => Promise<T>} take
   */
  async #read(file, cache, take) {
    try {
      return await take(await opened(new URL(file, import.meta.url), { cache, signal: this.#signal }));
    } catch (error) {
      this.#signal.throwIfAborted();
      const cause = (error instanceof Error && error.message) || "it is damaged";
      throw new Refusal({ error: "offline", message: `the site's file runtime/${file} cannot be fetched: ${cause}` });
    }
  }
}

/** @param {ReadableStream} stream */
const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());
