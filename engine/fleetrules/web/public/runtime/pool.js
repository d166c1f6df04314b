// Runs the engine in workers: it gives each request to a free one, and ends those that are stuck.
//
// Without special headers, a page cannot interrupt a worker, but only end it and start another. That takes about as
// long as most searches do, so a job that is called off gets that long to end by itself. Nothing is lost with a
// worker: matches are stored outside it, and the other requests that it held are sent again.

import { Downloads } from "./download.js";
import { insistOnFeatures, startThread, unsupported } from "./platform.js";
import { Refusal } from "./refusal.js";
import { ROUTES } from "./routes.js";
import { storage } from "./storage.js";

/** @import { Answer, Carrier, FromWorker, Message, Running, Services, StartOptions, ToWorker } from "./types.js" */
/** @typedef {{ number: number, message: Message, resolve(answer: Answer): void, reject(error: unknown): void }} Request */

// One worker is always left for quick calls. Each takes about 100 MB, so all but the first start only when needed.
const [SEARCHES, WORKERS] = [2, 3];
// Once every worker has been busy for so long, another is started.
const BUSY_MILLISECONDS = 300;
const CALLED_OFF_MILLISECONDS = 1500;
const NO_SCRIPTS = "the scripts in the site's folder runtime/ cannot be fetched";

/**
 * The same request, in a form that is safe to send again. Only joining needs a change: without a secret, a second try
 * would find the invitation used.
 * @type {(message: Message) => Message}
 */
function repeatable(message) {
  if (message.name !== "join_match") return message;
  const fields = JSON.parse(message.text);
  fields.secret ??= crypto.getRandomValues(new BigUint64Array(4)).join();
  return { ...message, text: JSON.stringify(fields) };
}

/** One worker, and the requests that it has been given. */
class Member {
  isReady = false;
  /** @type {Map<number, Request>} */
  requests = new Map();
  /** @type {Running | null} */
  job = null;
  /** It ends the worker if its job goes on for too long. @type {ReturnType<typeof setTimeout> | undefined} */
  timer;

  /** @param {(member: Member, message: FromWorker) => void} receive */
  constructor(receive) {
    this.thread = startThread((message) => receive(this, message));
    this.thread.catch(({ message }) => receive(this, { type: "failed", cause: message }));
  }

  /** @param {(thread: Awaited<Member["thread"]>) => void} use */
  withThread(use) {
    this.thread.then(use, () => {});
  }

  /** @param {ToWorker} message */
  post(message) {
    this.withThread((thread) => thread.post(message));
  }

  /** A request about a match does not count, since it mostly waits for news and holds nothing up. */
  get isFree() {
    return (
      this.isReady && !this.job && [...this.requests.values()].every(({ message }) => message.route.is_about_matches)
    );
  }

  /** Only then does it get a search, which would hold up its requests about matches. */
  get isIdle() {
    return this.isFree && !this.requests.size;
  }

  get isSearching() {
    return [...this.requests.values()].some(({ message }) => message.route.heavy);
  }
}

/** @implements {Carrier} */
class Pool {
  /** @type {Member[]} */
  #members = [];
  /** @type {Request[]} */
  #waiting = [];
  /** The numbers of requests that have been called off, but are still with a worker. */
  #calledOff = new Set();
  #requests = 0;
  #closing = new AbortController();
  #storage = storage((id) => this.#members.forEach((member) => member.isReady && member.post({ type: "changed", id })));
  #downloads;
  #parts;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #growing;
  /** @type {Services} */
  #services = {
    read: this.#storage.read,
    moves: this.#storage.moves,
    write: this.#storage.write,
    numpy: () => this.#downloads.numpy(),
  };

  /** @param {StartOptions["onProgress"]} onProgress */
  constructor(onProgress) {
    this.#downloads = new Downloads(onProgress, this.#closing.signal);
    this.#parts = this.#downloads.parts();
    this.#add();
  }

  /** Resolves once the first worker has answered. @param {AbortSignal} signal */
  async ready(signal) {
    const greeting = { name: "about", route: ROUTES.about, key: "", token: "", text: "" };
    await Promise.all([this.#parts, this.send(greeting, signal)]);
    this.#downloads.announce("ready");
  }

  /** @type {Carrier["send"]} */
  send(message, signal) {
    /** @type {() => void} */
    let callOff;
    return new Promise((resolve, reject) => {
      const request = { number: ++this.#requests, message: repeatable(message), resolve, reject };
      callOff = () => this.#callOff(request, signal.reason);
      signal.addEventListener("abort", callOff);
      this.#waiting.push(request);
      this.#deal();
    }).finally(() => signal.removeEventListener("abort", callOff));
  }

  close() {
    this.#closing.abort();
    this.#storage.close();
    clearTimeout(this.#growing);
    for (const member of this.#members) this.#remove(member);
  }

  #add() {
    const member = new Member((...message) => this.#receive(...message));
    this.#members.push(member);
    this.#parts.then(
      (parts) => member.post({ type: "start", parts }),
      () => {},
    );
  }

  /** @param {Member} member */
  #remove(member) {
    clearTimeout(member.timer);
    member.withThread((thread) => thread.end());
    this.#members = this.#members.filter((each) => each !== member);
  }

  /** Gives waiting requests to free workers, and starts another worker if there are too few. */
  #deal() {
    if (this.#closing.signal.aborted) return;
    const waiting = this.#waiting.toSorted((a, b) => Number(a.message.route.heavy) - Number(b.message.route.heavy));
    for (const request of waiting) {
      const member = this.#freeFor(request);
      if (!member) break;
      this.#waiting.splice(this.#waiting.indexOf(request), 1);
      member.requests.set(request.number, request);
      member.post({ type: "ask", number: request.number, message: request.message });
    }
    if (!this.#members.length && this.#waiting.length) this.#add();
    const willDo = (/** @type {Member} */ each) => !each.isReady || (this.#waiting.length ? each.isIdle : each.isFree);
    if (this.#members.length >= WORKERS || this.#members.some(willDo)) this.#growing = void clearTimeout(this.#growing);
    else if (this.#members.length)
      this.#growing ??= setTimeout(() => {
        this.#add();
        this.#deal();
      }, BUSY_MILLISECONDS);
    for (const member of this.#members) {
      const isNeeded = this.#waiting.length > 0 || [...member.requests.keys()].some((n) => !this.#calledOff.has(n));
      member.withThread((thread) => thread.needed(isNeeded));
    }
  }

  /** Quick calls keep to the first worker, which has their rules and games at hand. @param {Request} request */
  #freeFor(request) {
    const free = this.#members.filter(({ isFree }) => isFree);
    if (!request.message.route.heavy) return free[0];
    if (this.#members.filter(({ isSearching }) => isSearching).length >= SEARCHES) return undefined;
    // It waits for a worker that is starting, rather than take the only one that quick calls have.
    if (free.length === 1 && this.#members.some(({ isReady }) => !isReady)) return undefined;
    return free.findLast(({ isIdle }) => isIdle);
  }

  /** @param {Request} request @param {unknown} reason */
  #callOff(request, reason) {
    request.reject(reason);
    this.#waiting = this.#waiting.filter((each) => each !== request);
    const member = this.#members.find(({ requests }) => requests.has(request.number));
    if (member) {
      this.#calledOff.add(request.number);
      member.post({ type: "leave", number: request.number });
      if (member.job?.number === request.number) this.#watch(member);
    }
    this.#deal();
  }

  /** Sets the time at which a worker is ended. As on a server, a change to a match goes on. @param {Member} member */
  #watch(member, isSpared = false) {
    clearTimeout(member.timer);
    const { job } = member;
    if (!job) return;
    const isUnwanted =
      this.#calledOff.has(job.number) && !member.requests.get(job.number)?.message.route.is_about_matches;
    // The last worker is spared for as long as its time-out allows, since another may need a network to start.
    const isLast = () => this.#members.every((each) => each === member || !each.isReady);
    const milliseconds = isUnwanted && !isSpared ? CALLED_OFF_MILLISECONDS : job.seconds * 1000;
    member.timer = setTimeout(
      () => (isUnwanted && !isSpared && isLast() ? this.#watch(member, true) : this.#replace(member, job.late)),
      milliseconds,
    );
    // In Node, a job that nobody waits for must not keep the process alive.
    Object(member.timer).unref?.();
  }

  /** Ends a worker. Its job gets the answer, and without a job all its requests do. @param {Member} member @param {Answer} answer */
  #replace(member, answer) {
    this.#remove(member);
    for (const [number, request] of member.requests) {
      if (this.#calledOff.delete(number)) continue;
      if (!member.job || member.job.number === number) request.resolve(answer);
      else this.#waiting.push(request);
    }
    this.#add();
    this.#deal();
  }

  /** @param {Member} member @param {FromWorker} message */
  #receive(member, message) {
    if (!this.#members.includes(member)) return;
    switch (message.type) {
      case "ready":
        member.isReady = true;
        for (const each of this.#members) if (this.#calledOff.has(each.job?.number)) this.#watch(each);
        break;
      case "running":
        member.job = message.job;
        this.#watch(member);
        break;
      case "answer":
        member.requests
          .get(message.number)
          ?.resolve({ status: message.status, body: JSON.parse(message.text || "null") });
        member.requests.delete(message.number);
        this.#calledOff.delete(message.number);
        break;
      case "serve":
        this.#services[message.service](message.argument).then(
          (value) => member.post({ type: "served", call: message.call, value }),
          (error) => member.post({ type: "served", call: message.call, failure: error?.message || String(error) }),
        );
        return;
      case "failed":
        return this.#failed(member, message.cause);
    }
    this.#deal();
  }

  /** A browser gives no `cause` for scripts that it cannot fetch. @param {Member} member @param {string} [cause] */
  #failed(member, cause) {
    const broken = { status: 500, body: { error: "internal", message: `the engine's worker has failed: ${cause}` } };
    if (member.isReady) return this.#replace(member, member.job?.lost ?? broken);
    // The others go on without it. If there are none, the next request tries again.
    this.#remove(member);
    const refusal = cause ? unsupported(cause) : new Refusal({ error: "offline", message: NO_SCRIPTS });
    if (!this.#members.length) for (const request of this.#waiting.splice(0)) request.reject(refusal);
    else if (this.#members.some(({ isFree }) => isFree)) this.#deal();
  }
}

/** @type {(options: StartOptions) => Promise<Carrier>} */
export async function inWorkers({ onProgress, signal = new AbortController().signal }) {
  signal.throwIfAborted();
  insistOnFeatures();
  const pool = new Pool(onProgress);
  try {
    await pool.ready(signal);
  } catch (error) {
    pool.close();
    throw error;
  }
  return pool;
}
