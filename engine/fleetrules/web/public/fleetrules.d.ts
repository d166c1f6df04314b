// The types of fleetrules.js. `make types` writes this file from the HTTP API's OpenAPI schema.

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

/** The engine's calls. Each is a route of the HTTP API, and resolves to its JSON or rejects with a `Refusal`. */
export interface Engine {
  /** Say whether a board is valid, and why not. `POST /api/check` */
  check(request: CheckRequest, options?: CallOptions): Promise<Verdict>;
  /** List where one more ship may lie. `POST /api/spots` */
  spots(request: SpotsRequest, options?: CallOptions): Promise<Spot[]>;
  /** Answer shots at one board. `POST /api/shoot` */
  shoot(request: ShootRequest, options?: CallOptions): Promise<(Reply | AmbiguousReply)[]>;
  /** Draw valid layouts, or near misses. `POST /api/sample` */
  sample(request: SampleRequest, options?: CallOptions): Promise<(Sample | SampledMiss)[]>;
  /** Count the valid layouts. `POST /api/count` */
  count(request: CountRequest, options?: CallOptions): Promise<Count | Uncounted>;
  /** For each cell, count the layouts that have a ship there. `POST /api/heatmap` */
  heatmap(request: HeatmapRequest, options?: CallOptions): Promise<Heatmap | Uncounted>;
  /** Solve a Solitaire puzzle. `POST /api/solve` */
  solve(request: SolveRequest, options?: CallOptions): Promise<Solution>;
  /** Make a puzzle. `POST /api/puzzle` */
  puzzle(request: PuzzleRequest, options?: CallOptions): Promise<WrittenPuzzle>;
  /** Make puzzles to print. `POST /api/booklet` */
  booklet(request: BookletRequest, options?: CallOptions): Promise<Booklet>;
  /** Make tests for a validator. `POST /api/suite` */
  suite(request: SuiteRequest, options?: CallOptions): Promise<WrittenSuite>;
  /** Find boards that one ruleset accepts and the other rejects. `POST /api/diff` */
  diff(request: DiffRequest, options?: CallOptions): Promise<Difference>;
  /** Prove that something holds for every valid layout. `POST /api/prove` */
  prove(request: ProveRequest, options?: CallOptions): Promise<Proof>;
  /** Find rules that conflict or do nothing. `POST /api/lint` */
  lint(request: LintRequest, options?: CallOptions): Promise<RulesetFinding[]>;
  /** Run a ruleset's tests and prove its claims. `POST /api/test` */
  test(request: TestRequest, options?: CallOptions): Promise<RulesetOutcome[]>;
  /** Load a ruleset and outline it. `POST /api/load` */
  load(request: LoadRequest, options?: CallOptions): Promise<Outline>;
  /** Tell a game in plain English. `POST /api/describe` */
  describe(request: DescribeRequest, options?: CallOptions): Promise<Rulebook>;
  /** List a ruleset's params, and the house rules that fit it. `POST /api/options` */
  options(request: OptionsRequest, options?: CallOptions): Promise<Options>;
  /** Lay out a rule file. `POST /api/format` */
  format(request: FormatRequest, options?: CallOptions): Promise<Formatted>;
  /** The words that can stand here. `POST /api/complete` */
  complete(request: CompleteRequest, options?: CallOptions): Promise<Completions>;
  /** Help on the word that stands here. `POST /api/hover` */
  hover(request: HoverRequest, options?: CallOptions): Promise<Hover | null>;
  /** Play bots' games. `POST /api/simulate` */
  simulate(request: SimulateRequest, options?: CallOptions): Promise<Simulation | Variation[]>;
  /** Start a game against a bot. `POST /api/game` */
  game(request: GameRequest, options?: CallOptions): Promise<BotGame>;
  /** Make a move, and let the bot reply. `POST /api/move` */
  move(request: MoveRequest, options?: CallOptions): Promise<BotGame>;
  /** A good move in a game against a bot. `POST /api/hint` */
  hint(request: HintRequest, options?: CallOptions): Promise<Hint>;
  /** List the offered rulesets. `GET /api/rulesets` */
  rulesets(request?: Record<string, never>, options?: CallOptions): Promise<Entry[]>;
  /** Show an offered ruleset. `GET /api/rulesets/{name}` */
  ruleset(request: RulesetRequest, options?: CallOptions): Promise<Offered>;
  /** What the page needs at its start. `GET /api/about` */
  about(request?: Record<string, never>, options?: CallOptions): Promise<About>;
  /** Start a match. `POST /api/matches` */
  create_match(request: CreateMatchRequest, options?: CallOptions): Promise<Seat>;
  /** How each of your matches stands. `POST /api/matches/status` */
  read_statuses(request: ReadStatusesRequest, options?: CallOptions): Promise<Statuses>;
  /** The rules and the players of a match, before joining it. `POST /api/matches/{id}/invitation` */
  read_invitation(request: ReadInvitationRequest, options?: CallOptions): Promise<Invitation>;
  /** Trade an invitation for a token. `POST /api/matches/{id}/join` */
  join_match(request: JoinMatchRequest, options?: CallOptions): Promise<Seat>;
  /** Place your fleet. `PUT /api/matches/{id}/fleet` */
  place_fleet(request: PlaceFleetRequest, options?: CallOptions): Promise<Side>;
  /** Make a move. `POST /api/matches/{id}/moves` */
  make_move(request: MakeMoveRequest, options?: CallOptions): Promise<Side>;
  /** Give up. `POST /api/matches/{id}/resign` */
  resign(request: ResignRequest, options?: CallOptions): Promise<Side>;
  /** Call off a match that has not begun. `POST /api/matches/{id}/cancel` */
  cancel_match(request: CancelMatchRequest, options?: CallOptions): Promise<Side>;
  /** Play again with the same people. `POST /api/matches/{id}/rematch` */
  rematch(request: RematchRequest, options?: CallOptions): Promise<Rematch>;
  /** Your side of a match, now or once it changes. `GET /api/matches/{id}` */
  read_match(request: ReadMatchRequest, options?: CallOptions): Promise<Side>;
  /** The rules of a match. `GET /api/matches/{id}/rules` */
  match_rules(request: MatchRulesRequest, options?: CallOptions): Promise<Outline>;
  /** The rules of a match in plain English. `GET /api/matches/{id}/rulebook` */
  match_rulebook(request: MatchRulebookRequest, options?: CallOptions): Promise<Rulebook>;
  /** A good move, from your view alone. `GET /api/matches/{id}/hint` */
  match_hint(request: MatchHintRequest, options?: CallOptions): Promise<Hint>;
  /** The cells that a move would take. `GET /api/matches/{id}/preview` */
  match_preview(request: MatchPreviewRequest, options?: CallOptions): Promise<Preview>;
  /** Ends the engine's workers. Calls then reject with the error `closed`. */
  close(): void;
}

/** An ability. It is used without a cell if `aim` is null. */
export interface Ability {
  if: string | null;
  name: string;
  text: string;
  uses: number | null;
  aim: string | null;
}

/**
 * What the page needs to know of the server.
 *
 * `ruleset` is the configured one, with `+` between the names if it is a list.
 * `words` are those of the language, for highlighting. `local` tells that the server listens only
 * on loopback.
 */
export interface About {
  ruleset: string | null;
  local: boolean;
  bots: ("random" | "hunt" | "odds")[];
  words: {
    [k: string]: string[];
  };
}

/** How near two ships may lie. At least `gap` cells are between them. */
export interface Adjacency {
  touch: "anywhere" | "corners" | "never";
  gap: number;
}

/** A reply that depends on how the board is split into ships. `possible` has each. */
export interface AmbiguousReply {
  cell: string;
  event: null;
  say: null;
  revealed: string[];
  possible: Reply[];
}

/**
 * A ruleset's board, with its labels and the marks of board files.
 *
 * `cells` names every position, row by row from the top, and `holes` are those that the board
 * lacks. On hexagons, the 2nd, 4th, … rows lie half a cell to the right.
 */
export interface Board {
  width: number;
  height: number;
  /** `"square"`, or `"hex"`, where the 2nd, 4th, … rows lie half a cell to the right. */
  cell_shape: "square" | "hex";
  /** Which sides are joined: `"none"`, `"across"`, `"down"` or `"both"`. */
  wrap: "none" | "across" | "down" | "both";
  /** The names of the positions that the outline leaves out. */
  holes: string[];
  /** The labels of the columns. */
  columns: string[];
  /** The labels of the rows. */
  rows: string[];
  call: "column_first" | "row_first";
  origin: "top_left" | "bottom_left";
  /** Rows with a name for every position of the rectangle, the holes included. */
  cells: string[][];
  land: string[];
  water: string;
  hit: string;
  missed: string;
}

/**
 * A game in plain English, in `sections`.
 *
 * A book of changes opens with its `note`, and `base` names the game that it is compared with.
 */
export interface Book {
  /** The ruleset's name. */
  name: string;
  /** The name as a player reads it, such as `classic + extra shot`. */
  title: string;
  /** The ruleset's own text. */
  description: string;
  /** In a book of changes, the name of the game that it is compared with. Otherwise null. */
  base: string | null;
  /**
   * The sentence that a book of changes opens with, and all that it has if nothing
   * differs.
   */
  note: string;
  /** The parts of the book, in order. */
  sections: RulebookSection[];
}

/** Puzzles, and a page on which to print them. */
export interface Booklet {
  puzzles: Puzzle[];
  html: string;
}

/** What `booklet` takes. */
export interface BookletRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  seed?: number | null;
  difficulty?: ("easy" | "medium" | "hard" | "fiendish") | null;
  /**
   * How many puzzles.
   * @default 1
   */
  n?: number;
}

/** A game as its human player sees it. `legend` explains the marks of the two charts. */
export interface BotGame {
  position: Position;
  result: ("won" | "lost" | "drawn") | null;
  shots_left: number;
  weapons: {
    [k: string]: number | null;
  };
  abilities: {
    [k: string]: number | null;
  };
  own: string[][];
  target: string[][];
  legend: {
    [k: string]: string;
  };
  log: Turn[];
  entries: LogEntry[];
  state: string[];
  own_cells: {
    [k: string]: KnownCell;
  };
  target_cells: {
    [k: string]: KnownCell;
  };
  pending: string[];
  bot_fleet: Layout | null;
  uniform: boolean | null;
}

/** How one bot did, in the seats that it had. */
export interface BotResult {
  name: string;
  wins: Interval;
  shots_to_win: Interval | null;
  mean_shots: Interval | null;
}

/** What `cancel_match` takes. */
export interface CancelMatchRequest {
  id: string;
  /** The player's token. */
  token: string;
}

/** One board of a suite, with its verdict. */
export interface Case {
  grid: string[];
  valid: boolean;
  fault: string | null;
  violations: Violation[];
}

/**
 * Rows of marks, which `legend` explains, the cells of sunk ships, and what each cell holds.
 *
 * With more than two players, `target`, `wrecks` and `target_cells` are null, and `against` has
 * them by player.
 */
export interface Charts {
  own: string[][];
  own_wrecks: string[];
  own_cells: {
    [k: string]: KnownCell;
  };
  target: string[][] | null;
  legend: {
    [k: string]: string;
  };
  wrecks: {
    [k: string]: string | null;
  } | null;
  target_cells: {
    [k: string]: KnownCell;
  } | null;
  against?: {
    [k: string]: SeaChart;
  } | null;
}

/** What `check` takes. */
export interface CheckRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  /** A board file's text, a list of rows, or a layout. */
  board: string | unknown[] | object;
  /** The marks of water. */
  water?: string | null;
  /** The marks of a hit ship cell. */
  hit?: string | null;
  /** The marks of shot water. */
  missed?: string | null;
  /** Take the board as the ships placed so far. */
  partial?: boolean;
  /** A mark that means a ship, even if it is usually water or a hit. */
  ship?: string | null;
}

/** A ruleset: either `ruleset` or `source`. */
export interface Choice {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
}

/** What `complete` takes. */
export interface CompleteRequest {
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** A rule file's text. */
  source: string;
  /** How many code points stand before the cursor. */
  at: number;
}

/** One word that an editor can offer at the cursor. */
export interface Completion {
  word: string;
  role: string;
  type: string;
  suffix: string;
  notes: Note[];
}

/** The words that an editor can offer at the cursor. */
export interface Completions {
  /** The offset at which the text begins that a chosen word replaces. */
  start: number;
  /** The offset at which that text ends. */
  end: number;
  /** The words. */
  items: Completion[];
}

/** The number of valid layouts, exact or estimated. */
export interface Count {
  /** The number, or its estimate. */
  count: number;
  /** Whether it is exact. */
  exact: boolean;
  /** The lower end of an estimate's 95% interval, or null for an exact count. */
  low: number | null;
  /** The upper end of that interval. */
  high: number | null;
  /** Why there is no layout, where that shows without a search. Otherwise it is empty. */
  reason: string;
  /** The same numbers as strings, by field, for readers of JSON that round large ones. */
  digits: Digits;
}

/** What `count` takes. */
export interface CountRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  /** A partly known board, or a list of the ships so far. */
  given?: string | unknown[] | object | null;
}

/** What `create_match` takes. */
export interface CreateMatchRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** What the others are to call you. No other seat may have that name. */
  name?: string | null;
  /** Random text of your own, with which a second try gives the same match. */
  secret?: string | null;
  /** A bot for every seat but yours. */
  bot?: ("random" | "hunt" | "odds") | null;
  /** For each seat a bot, or null for a person. The first such seat is yours. If that is seat 0, it may be left out. */
  bots?: (("random" | "hunt" | "odds") | null)[] | null;
  /** For tests against bots. Whoever knows it knows their fleets and the rolls. */
  seed?: number | null;
}

/** What `describe` takes. */
export interface DescribeRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  /**
   * The format of the answer's `text`.
   * @default "text"
   */
  format?: "text" | "markdown" | "html" | "sheet";
  /** Only what differs from the game that it extends. */
  changes?: boolean;
}

/** One mistake in a rule file. */
export interface Diagnostic {
  /** What is wrong. */
  message: string;
  /** How to mend it, or else empty. */
  hint: string;
  /** The file that has the mistake. */
  file: string;
  /** Its line, counted from 1. */
  line: number;
  /** Its first character in that line, counted from 1. */
  column: number;
  /** How many characters it covers. */
  length: number;
  excerpt: string;
}

/** What `diff` takes. */
export interface DiffRequest {
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  a: string | string[] | Choice;
  b: string | string[] | Choice;
  /** For both sides. A param or a kind goes only to a side that has it. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /** The one player whose fleets are compared, from 0. Else all are. */
  player?: number | null;
}

/** How two rulesets, A and B, differ. */
export interface Difference {
  /**
   * How the boards that they accept compare. `"stricter"` means that A accepts only
   * some of B's, and `"different"` that each accepts one that the other rejects. It ignores
   * labels, marks, the names of kinds and `shots`.
   */
  relation: "equivalent" | "stricter" | "looser" | "different" | "unknown";
  /** A layout that only A accepts, if there is one. */
  only_a: Layout | null;
  /** A layout that only B accepts. */
  only_b: Layout | null;
  /** B's reasons for rejecting `only_a`. */
  only_a_breaks?: Violation[];
  /** A's reasons for rejecting `only_b`. */
  only_b_breaks?: Violation[];
  /** Whose fleet `only_a` is, if the players' fleets differ. */
  only_a_player?: number | null;
  /** Whose fleet `only_b` is. */
  only_b_player?: number | null;
  /** The shot settings that differ. */
  shots?: ShotSetting[];
  /** A shot that gets two different replies, if a short search found one. */
  replies?: ReplyDifference | null;
  /**
   * What was not compared, because the time ran out, the boards differ in size, or only
   * one ruleset has a player.
   */
  reason: string;
}

/** The numbers of a count or a heat map as strings, for JSON readers that round large ones. */
export interface Digits {
  count: string;
  low?: string;
  high?: string;
  cells?: string[][];
}

/** An offered ruleset. A `house_rule` can also be added to another game. */
export interface Entry {
  name: string;
  description: string;
  house_rule: boolean;
}

/** What `format` takes. */
export interface FormatRequest {
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** A rule file's text. */
  source: string;
}

export interface Formatted {
  source: string;
}

/** A whole game, which `fleetrules replay` reads. `layouts` are the fleets at the start. */
export interface GameRecord {
  format: "fleetrules-game";
  version: number;
  rules: string;
  layouts: Layout[];
  rolls: (number | string)[];
  moves: RecordedMove[];
  over: boolean;
  winner: number | null;
  ending: string | null;
  notes: object;
}

/** What `game` takes. */
export interface GameRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Your fleet; by default a random one. */
  board?: (string | unknown[] | object) | null;
  /** @default "odds" */
  bot?: "random" | "hunt" | "odds";
  seed?: number | null;
}

/** A reply as a player gets it. `hit` and `sunk` are null if its words leave that open. */
export interface Heard {
  /**
   * The cell that was struck. For a scan, or the use of a weapon, move or ability, it is
   * the move, such as `radar@B2`. It is null under `announce: totals`, and for `on turn`.
   */
  cell: string | null;
  /** The words of the reply. */
  say: string;
  /** The cells that it reveals. */
  revealed: Sighting[];
  /** The player whose sea it is about. */
  sea: number;
  /** Whether the reply means a hit, or null if the lines that could say it do not agree. */
  hit: boolean | null;
  /** Whether the reply means that the ship sank, or null if it leaves that open. */
  sunk: boolean | null;
}

/** A `Count` that also says, for each cell, how many of the layouts have a ship there. */
export interface Heatmap {
  /** The number, or its estimate. */
  count: number;
  /** Whether it is exact. */
  exact: boolean;
  /** The lower end of an estimate's 95% interval, or null for an exact count. */
  low: number | null;
  /** The upper end of that interval. */
  high: number | null;
  /** Why there is no layout, where that shows without a search. Otherwise it is empty. */
  reason: string;
  /** Those numbers, row by row from the top. */
  cells: number[][];
  /**
   * How sure an estimate's cells are: at best as if they came from so many uniform
   * layouts.
   */
  draws: number | null;
  /** The same numbers as strings, by field, for readers of JSON that round large ones. */
  digits: Digits;
}

/** What `heatmap` takes. */
export interface HeatmapRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  /** A partly known board, or a list of the ships so far. */
  given?: string | unknown[] | object | null;
}

export interface HeldSeat {
  id: string;
  token: string;
}

/** A suggested move, with the chances that it goes by. */
export interface Hint {
  /** The move, or null if it is not the player's turn. */
  move: string | null;
  /**
   * The player at whose sea the move goes. Where one call strikes several seas, it is the
   * one in which the best call is likeliest to hit.
   */
  sea: number;
  /** For the cells of that sea, about how likely a shot there is to help sink a ship. */
  chances: {
    [k: string]: number;
  };
  /** Always false, since the chances are estimates. */
  exact: false;
  /** The move as a sentence. */
  text: string | null;
  /**
   * The cells of `chances` at which no plain shot may go now. The move may be one
   * that brings them in reach.
   */
  out_of_reach: string[];
}

/** What `hint` takes. */
export interface HintRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  position: Position;
}

/** A house rule that a settings screen can offer. */
export interface HouseRule {
  name: string;
  description: string;
  chosen: boolean;
  fits: boolean | null;
  reason: string;
}

/** Help on one word of a rule text. */
export interface Hover {
  /** The offset at which the word begins. */
  start: number;
  /** The offset at which it ends. */
  end: number;
  /** The paragraphs of help. */
  notes: Note[];
}

/** What `hover` takes. */
export interface HoverRequest {
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** A rule file's text. */
  source: string;
  /** How many code points stand before the cursor. */
  at: number;
}

/** A measured figure with its 95% interval. */
export interface Interval {
  value: number;
  low: number | null;
  high: number | null;
}

/** What a guest is invited to: the rules as for their `seat`, and who is at the table. */
export interface Invitation {
  name: string;
  description: string;
  params: {
    [k: string]: boolean | number;
  };
  texts: {
    [k: string]: string;
  };
  player: number | null;
  fleets_differ: boolean;
  board: Board;
  regions: {
    [k: string]: string[];
  };
  fleet: Kind[];
  adjacency: Adjacency;
  rules: Rule[];
  shots: ShotRules;
  source: string;
  seat: number;
  state: "placing" | "playing" | "over";
  /** What each player is called. */
  names: string[];
  /** The bot in each seat, or null. */
  bots: (string | null)[];
  /** Those whose invitations have not been used. */
  invited: number[];
  rulebook: Book;
  /** The rulebook, with only what is not as usual. */
  changes: Book;
}

/** What `join_match` takes. */
export interface JoinMatchRequest {
  id: string;
  invite: string;
  /** What the others are to call you. No other seat may have that name. */
  name?: string | null;
  /** Random text of your own, with which a second try gives the same seat. */
  secret?: string | null;
}

/**
 * A kind of ship: `kind` is its identifier, and `name` what players call it.
 *
 * A fleet has from `min` to `max` of them, and `counts` has that range for each player. `shapes`
 * are as written, and `orientations` as they may lie: rows of `#`, `H` for a vital cell and `.`.
 */
export interface Kind {
  min: number;
  max: number;
  with: {
    [k: string]: number;
  };
  kind: string;
  name: string;
  mark: string | null;
  counts: ShipCount[];
  shapes: string[][];
  orientations: string[][];
  decoy: boolean;
}

/**
 * What a player knows for certain of one cell.
 *
 * A `status` is one of these:
 *
 * - `"ship"`: the cell holds a ship that is not known to be damaged there.
 * - `"hit"`: it holds a damaged part of a ship that is not known to have sunk.
 * - `"sunk"`: it holds a wreck, whether or not this part was hit.
 * - `"was_hit"`: it had a ship when it was last shot, which has or may have moved on.
 * - `"miss"`: it had no ship when it was last shot.
 * - `"water"`: it was seen to be empty, and was not shot.
 * - `"unknown"`: it was shot, but the reply is held back or does not tell.
 */
export interface KnownCell {
  /** One of the words above, or null if the cell was only scanned or is only in `places`. */
  status: ("ship" | "hit" | "sunk" | "was_hit" | "miss" | "water" | "unknown") | null;
  /**
   * The reply to the last shot there. It is null in your own sea, since you do not hear
   * those replies, and after a repair.
   */
  say: string | null;
  /** The name of its ship's kind, if that is known. */
  kind: string | null;
  /**
   * How often its ship has been hit. In another's sea, it is at least so often.
   * @default 0
   */
  hits: number;
  /** Whether its ship is known to have sunk. */
  sunk: boolean;
  /**
   * On a ship cell, a number that is equal for cells that are known to be one ship. Cells
   * with different numbers may still be one ship, and the numbers change from move to move.
   */
  ship: number | null;
  /**
   * The replies of the scans that covered it, oldest first. They are dropped when a ship
   * of that sea moves.
   */
  scans: string[];
  /** The reply of the last scan that was aimed at it, which is dropped in the same way. */
  reading: string | null;
  /**
   * In your own sea, the titles of your place variables that have the cell and that only
   * aimed abilities set, such as the mines that you have laid.
   */
  places: string[];
}

/** A whole fleet on the board. */
export interface Layout {
  /** The rows, with `.` for water, and for each ship its kind's mark or one of its own. */
  grid: string[];
  /** The ships, in the order of the fleet's kinds. */
  ships: PlacedShip[];
}

/** What `lint` takes. */
export interface LintRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
}

/** What `load` takes. */
export interface LoadRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
}

/** One thing that has happened in a game, as a player knows it. */
export interface LogEntry {
  /** A fixed word for what happened, such as `"shot"`. docs/views.md lists them. */
  type:
    | "shot"
    | "weapon"
    | "scan"
    | "ship_move"
    | "ability"
    | "replies"
    | "turn"
    | "told"
    | "exposed"
    | "backfire"
    | "repair"
    | "lost_turn"
    | "pass"
    | "last_turn"
    | "out"
    | "end"
    | "missed_turn"
    | "resign";
  /** The player who did it, or whom it befell. It is null for the end of the game. */
  player: number | null;
  /** The cells that it is about. */
  cells: string[];
  /** A sentence to show. Its wording may change, so a program should go by `type`. */
  text: string;
  /** The player in whose sea the `cells` are, or null if they are in no one sea. */
  sea: number | null;
  /** How many moves the game had by then. */
  move: number;
  /** The round in which it happened. */
  round: number;
}

/** What `make_move` takes. */
export interface MakeMoveRequest {
  id: string;
  /** The player's token. */
  token: string;
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** `B2`, `bomb@B2`, `sail@B2>B4`, or with a target `2:B2`. */
  move: string;
  /** The `moves` that you last saw. */
  after: number;
  /** Leave what came before this move out of the view's history. */
  only_new?: boolean;
}

/** What `match_hint` takes. */
export interface MatchHintRequest {
  id: string;
  /** The player's token. */
  token: string;
}

/** What `match_preview` takes. */
export interface MatchPreviewRequest {
  id: string;
  move: string;
  /** The player's token. */
  token: string;
}

/** What `match_rulebook` takes. */
export interface MatchRulebookRequest {
  id: string;
  /** @default "text" */
  format?: "text" | "markdown" | "html" | "sheet";
  /** Only what differs from the usual game. */
  changes?: boolean;
  /** The player's token. */
  token: string;
}

/** What `match_rules` takes. */
export interface MatchRulesRequest {
  id: string;
  /** The player's token. */
  token: string;
}

/** What `move` takes. */
export interface MoveRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  position: Position;
  /** `B2`, or `bomb@B2`. */
  move: string;
}

/** A paragraph of help. Only `code` and `drawing` hold an author's text: show it as it is. */
export interface Note {
  code: string;
  text: string;
  drawing: string[];
}

/**
 * An offered ruleset with its text.
 *
 * `text` is the file as written, or `source` if the file would mean less on its own.
 * `has_settings` tells that the `[settings]` of the server's config file change the ruleset.
 * Then, and for a list, `text` is a file that extends it.
 */
export interface Offered {
  name: string;
  description: string;
  params: {
    [k: string]: boolean | number;
  };
  texts: {
    [k: string]: string;
  };
  player: number | null;
  fleets_differ: boolean;
  board: Board;
  regions: {
    [k: string]: string[];
  };
  fleet: Kind[];
  adjacency: Adjacency;
  rules: Rule[];
  shots: ShotRules;
  source: string;
  text: string;
  has_settings: boolean;
}

/** What a settings screen can offer for a ruleset. */
export interface Options {
  /**
   * A JSON Schema of the params, with their titles and ranges. Each `default` is the
   * value in force.
   */
  params: ParamsSchema;
  /** The house rules on offer, and whether each fits. */
  house_rules: HouseRule[];
}

/** What `options` takes. */
export interface OptionsRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
}

/**
 * A ruleset as `fleetrules rules show --json` prints it. `source` has `extends` resolved.
 *
 * `fleet` is that of `player`, if one was chosen. `texts` has the words that the rules give to
 * their params, variables and so on, by name.
 */
export interface Outline {
  name: string;
  description: string;
  params: {
    [k: string]: boolean | number;
  };
  texts: {
    [k: string]: string;
  };
  player: number | null;
  fleets_differ: boolean;
  board: Board;
  regions: {
    [k: string]: string[];
  };
  fleet: Kind[];
  adjacency: Adjacency;
  rules: Rule[];
  shots: ShotRules;
  source: string;
}

/** A player's own sea, with all of its ships and their damage. */
export interface OwnSea {
  own: string[][];
  own_wrecks: string[];
  own_cells: {
    [k: string]: KnownCell;
  };
}

/** The JSON Schema of a param. Its `default` is the value in force, for a screen to start at. */
export interface ParamSchema {
  title: string;
  type: "boolean" | "integer";
  default: boolean | number;
  minimum?: number;
  maximum?: number;
}

export interface ParamsSchema {
  type: "object";
  properties: {
    [k: string]: ParamSchema;
  };
}

/** What `place_fleet` takes. */
export interface PlaceFleetRequest {
  id: string;
  /** The player's token. */
  token: string;
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** By default a random fleet. */
  board?: (string | unknown[] | object) | null;
  /** What the others are to call you. No other seat may have that name. */
  name?: string | null;
}

/** One ship of a layout. It can go in a list of ships as it is. */
export interface PlacedShip {
  kind: string;
  cells: string[];
  vital?: string[];
}

/** All that the server needs to go on with a game. It holds the bot's fleet too. */
export interface Position {
  /**
   * @minItems 2
   * @maxItems 2
   */
  fleets: object[];
  /** @maxItems 20000 */
  moves: string[];
  bot: "random" | "hunt" | "odds";
  seed: string;
}

export interface Preview {
  struck: string[];
  scanned: string[];
  reach: string[];
}

/** The answer to whether a claim holds for every valid layout. */
export interface Proof {
  /** Whether it holds. It is `"unknown"` if no search could settle it. */
  verdict: "holds" | "fails" | "unknown";
  /**
   * A layout that breaks it. Under rules that have no valid layout, every claim
   * fails with no counterexample.
   */
  counterexample: Layout | null;
  /** How it fails, or why the answer is unknown. */
  reason: string;
  /** The cells of the counterexample that the reason is about. */
  cells?: string[];
}

/** What `prove` takes. */
export interface ProveRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  /** A condition, as a rule would state it. */
  expression: string;
}

/** A Solitaire puzzle with exactly one solution. */
export interface Puzzle {
  /** The rows of its hints, with `?` for an unknown cell. */
  grid: string[];
  /** The number of ship cells in each row. */
  rows: number[];
  /** The number of ship cells in each column. */
  columns: number[];
  /** The ships' lengths. It is null unless those say all that the rules do. */
  fleet?: number[] | null;
  solution: Layout;
  /** The name of its ruleset. */
  ruleset: string;
  /**
   * Its grade. It is null if none was asked for and the time ran out before it was
   * known.
   */
  difficulty?: ("easy" | "medium" | "hard" | "fiendish") | null;
}

/** What `puzzle` takes. */
export interface PuzzleRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  seed?: number | null;
  difficulty?: ("easy" | "medium" | "hard" | "fiendish") | null;
  /**
   * Any other than `json` adds the field `text`.
   * @default "json"
   */
  format?: "json" | "text" | "svg" | "puzzlink" | "boats";
}

/** What `read_invitation` takes. */
export interface ReadInvitationRequest {
  id: string;
  invite: string;
  /** What the others are to call you. No other seat may have that name. */
  name?: string | null;
  /** Random text of your own, with which a second try gives the same seat. */
  secret?: string | null;
}

/** What `read_match` takes. */
export interface ReadMatchRequest {
  id: string;
  /** Wait while `moves` is this, in one `state`. */
  after?: number | null;
  /** Wait while `step` is this. */
  since?: number | null;
  /**
   * The seconds to wait, of which at most 25 count.
   * @default 25
   */
  wait?: number;
  /** Leave out the history that you had at `since`, or else at `after`. */
  only_new?: boolean;
  /** Wait also if the match is over, until it has a `rematch`. */
  rematch?: boolean;
  /** The player's token. */
  token: string;
}

/** What `read_statuses` takes. */
export interface ReadStatusesRequest {
  /** @maxItems 200 */
  seats: HeldSeat[];
}

/** Another's move. `struck` is in your sea, and `exposed` and `repaired` are in theirs. */
export interface Received {
  /** The player who made it. */
  player: number;
  /**
   * The move, or null for that player's `on turn`. A ship's move or an ability is just its
   * name.
   */
  move: string | null;
  /** The cells that it struck in this player's sea. */
  struck: Struck[];
  /** What the rules told this player of it. */
  told: string[];
  /** The cells of the mover's sea that it gave away. */
  exposed: Sighting[];
  /** The cells of the mover's sea that it repaired. */
  repaired: string[];
}

/** A move in a record. `variables` are the player's after it. */
export interface RecordedMove {
  player: number;
  move: string;
  replies: Reply[];
  variables: {
    [k: string]: boolean | number | string[];
  };
  told: string[];
  repaired: string[];
  rolls: (number | string)[];
  resigned: boolean;
}

/** An error whose `cause` tells why an invitation is no good, or that a `name` is taken. */
export interface RefusalBody {
  error:
    | "request"
    | "not_found"
    | "rules"
    | "board"
    | "move"
    | "conflict"
    | "impossible"
    | "undecided"
    | "busy"
    | "full"
    | "storage"
    | "internal";
  message: string;
  diagnostics: Diagnostic[];
  violations: Violation[];
  cause?: ("used" | "cancelled" | "cut" | "unknown" | "name") | null;
}

/** A player's place in the next match, for which their token serves too. */
export interface Rematch {
  id: string;
  player: number;
}

/** What `rematch` takes. */
export interface RematchRequest {
  id: string;
  /** The player's token. */
  token: string;
}

/** The reply to a shot. `event` is what truly happened, and `sea` whose sea was struck. */
export interface Reply {
  cell: string;
  event: "miss" | "hit" | "sunk" | "defeat" | "scan" | "use";
  say: string;
  revealed: string[];
  revealed_ships: string[];
  again: boolean;
  skip: boolean;
  sea: number;
}

/** A board and shots at it, of which the last gets different replies from two rulesets. */
export interface ReplyDifference {
  board: Layout;
  shots: string[];
  a: string;
  b: string;
  player: number | null;
  rolls: (number | string)[];
  seed: number | null;
}

/** What `resign` takes. */
export interface ResignRequest {
  id: string;
  /** The player's token. */
  token: string;
}

export interface Rule {
  name: string;
  text: string;
  expression: string;
}

/** A game in plain English: in `sections`, and as one `text` in the `format` asked for. */
export interface Rulebook {
  /** The ruleset's name. */
  name: string;
  /** The name as a player reads it, such as `classic + extra shot`. */
  title: string;
  /** The ruleset's own text. */
  description: string;
  /** In a book of changes, the name of the game that it is compared with. Otherwise null. */
  base: string | null;
  /**
   * The sentence that a book of changes opens with, and all that it has if nothing
   * differs.
   */
  note: string;
  /** The parts of the book, in order. */
  sections: RulebookSection[];
  format: "text" | "markdown" | "html" | "sheet";
  text: string;
}

/** What a rulebook says of the subject `key`. `is_usual` marks what goes without saying. */
export interface RulebookItem {
  key: string;
  heading: string;
  text: string;
  is_usual: boolean;
  pictures: RulebookPicture[];
}

/**
 * A shape, or with labels the whole board, as rows of marks.
 *
 * `#` is a filled cell, `H` a vital cell, `~` land, and a space no cell at all. `.` is water on a
 * board, and a gap in a shape. Any other mark is a cell that shows it. `legend` explains marks.
 */
export interface RulebookPicture {
  rows: string[];
  cells: "square" | "hex";
  legend: {
    [k: string]: string;
  };
  column_labels: string[];
  row_labels: string[];
  wrap: "none" | "across" | "down" | "both";
}

export interface RulebookSection {
  title: string;
  items: RulebookItem[];
}

export interface RulesetFinding {
  /**
   * A fixed word for the sort of mistake, as docs/proofs.md explains. `"unknown"` marks a
   * question that could not be settled in time.
   */
  code:
    | "impossible"
    | "redundant"
    | "unused"
    | "unreachable"
    | "misspelt"
    | "hidden"
    | "misleading"
    | "unlimited"
    | "unknown";
  /** The names of the rules or other declarations that it is about. */
  rules: string[];
  /** The finding in words. */
  message: string;
  /** The file in which the mistake is written. */
  file: string;
  /** Its line. */
  line: number;
  ruleset: string;
}

export interface RulesetOutcome {
  /** Which of the two it is. */
  kind: "test" | "claim";
  /** Its name in the rule file. */
  name: string;
  /** How it came out. It is `"unknown"` if no search could settle it. */
  verdict: "passed" | "failed" | "unknown";
  /** Why it did not pass, or else empty. */
  message: string;
  /** The file in which it is written. */
  file: string;
  /** Its line. */
  line: number;
  /** For a failed claim, a layout that breaks it. */
  counterexample: Layout | null;
  /** For a failed test, its board as rows of `#` and `.`. */
  board: string[] | null;
  /** The cells at fault in that layout or board. */
  cells: string[];
  /**
   * Whose board that is, if it matters: the one that a test names, or the first for whom
   * a claim fails.
   */
  player: number | null;
  ruleset: string;
}

/** What `ruleset` takes. */
export interface RulesetRequest {
  name: string;
}

/** One reply in a game's log. `cell` is null under `announce: totals`. */
export interface Said {
  cell: string | null;
  say: string;
}

/** A layout. It has `uniform` only if it was drawn at random, and not exactly uniformly. */
export interface Sample {
  /** The rows, with `.` for water, and for each ship its kind's mark or one of its own. */
  grid: string[];
  /** The ships, in the order of the fleet's kinds. */
  ships: PlacedShip[];
  uniform?: false;
  fairness?: string;
}

/** What `sample` takes. */
export interface SampleRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  /** A partly known board, or a list of the ships so far. */
  given?: string | unknown[] | object | null;
  /** @default 1 */
  n?: number;
  seed?: number | null;
  /** No layout twice. */
  unique?: boolean;
  /** Exactly uniform layouts, or none. */
  exact?: boolean;
  /** The quick method; not uniform. */
  any?: boolean;
  /** Near misses that break this rule. */
  breaking?: string | null;
  /** Write every ship with this mark. */
  ship?: string | null;
  /** Write water with this mark. */
  water?: string | null;
  /** Write each ship as its kind's number or its own, from 1. */
  labels?: ("kind" | "ship") | null;
}

/** A board that breaks the rule `breaks`. `fault` says how it was made. */
export interface SampledMiss {
  /** The rows of its marks. */
  grid: string[];
  /** Its ships. */
  ships: PlacedShip[];
  /** The name of the rule that it was made to break. */
  breaks: string;
  /** The sort of fault in words, such as `"a ship is bent"`. */
  fault: string;
  /** What `Rules.check` finds wrong with the grid. */
  violations: Violation[];
  uniform: false;
}

/** What a player knows of one other sea. */
export interface SeaChart {
  target: string[][];
  wrecks: {
    [k: string]: string | null;
  };
  target_cells: {
    [k: string]: KnownCell;
  };
}

/** Of one other sea: the cells not yet shot, those in `reach`, and rows of what is `known`. */
export interface SeaView {
  untried: string[];
  reach: string[];
  known: string[];
}

/** A player's place in a match. The fields after `expires` are for the one who starts it. */
export interface Seat {
  id: string;
  player: number;
  token: string;
  /** When the match is deleted, in UTC, unless it changes before then. */
  expires: string;
  /** In a match for two, without a bot. */
  invite?: string | null;
  /** In a match of more than two: one for each other seat that no bot fills, in the order of the seats. */
  invites?: string[] | null;
  /** If there are bots: whether their fleets are exactly uniform. */
  uniform?: boolean | null;
}

/** How the player in one seat did, whichever bot that was. */
export interface SeatResult {
  wins: Interval;
}

export interface ShipCount {
  min: number;
  max: number;
}

/** A `move`, which takes a ship of one of the `kinds` up to `range` cells. */
export interface ShipMove {
  if: string | null;
  name: string;
  text: string;
  uses: number | null;
  kinds: string[];
  range: number;
}

/** What `shoot` takes. */
export interface ShootRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  /** A board file's text, a list of rows, or a layout. */
  board: string | unknown[] | object;
  /** The marks of water. */
  water?: string | null;
  /** The marks of a hit ship cell. */
  hit?: string | null;
  /** The marks of shot water. */
  missed?: string | null;
  /**
   * Shots in order: `B2`, `bomb@B2`.
   *
   * @minItems 1
   * @maxItems 10000
   */
  cells: string[];
  /** The shooter's board; by default the same, unhurt. */
  own?: (string | unknown[] | object) | null;
  /** Makes the rolls of dice repeatable. */
  seed?: number | null;
}

/** The mean of the first bot's shots less the second's, where each played alone. */
export interface ShotDifference {
  value: number;
  low: number | null;
  high: number | null;
  fleets: number;
}

/** The rules of play. Expressions are text, and `variables` has the first value of each. */
export interface ShotRules {
  players: number;
  teams: number;
  target: "chosen" | "next" | "all";
  dice: boolean;
  per_turn: string;
  repeat: "refuse" | "miss" | "echo" | "damage";
  announce: "each" | "after" | "totals";
  defeat: string;
  limit: number | null;
  score: string;
  equal_turns: boolean;
  reach: string | null;
  sinks: string | null;
  variables: {
    [k: string]: boolean | number | string[];
  };
  weapons: Weapon[];
  moves: ShipMove[];
  abilities: Ability[];
  on: string[];
}

/** A part of the `shots` block to which two rulesets give different meanings. */
export interface ShotSetting {
  setting: string;
  a: string;
  b: string;
}

/**
 * A match as one player sees it. From `ending` on, the fields come once it is over.
 *
 * A match that was cancelled has only the `ending`.
 */
export interface Side {
  id: string;
  ruleset: string;
  /** The bot that has every other seat, if one has. */
  bot: string | null;
  player: number;
  state: "placing" | "playing" | "over";
  moves: number;
  step: number;
  /** When the match is deleted, in UTC, unless it changes before then. */
  expires: string;
  joined: boolean;
  placed: boolean[];
  /** What each player is called. */
  names: string[];
  /** The bot in each seat, or null. */
  bots: (string | null)[];
  /** Those whose invitations have not been used. */
  invited: number[];
  resigned: number[];
  /** The id of the next match, once it is made. */
  rematch: string | null;
  fleet: Sample | null;
  view: View | null;
  charts: Charts | null;
  /** Only with `only_new`: the view's `fired`, `overheard`, `received`, `incoming` and `log` leave out what there was after so many moves. Without this field they are whole. */
  after?: number | null;
  ending?: string | null;
  scores?: number[] | null;
  fleets?: Layout[] | null;
  /** Each player's, at the end. */
  seas?: OwnSea[] | null;
  record?: GameRecord | null;
}

/** A revealed or exposed cell, and whether a ship lies there. */
export interface Sighting {
  /** Its name. */
  cell: string;
  /** Whether a ship lies there. */
  ship: boolean;
}

/** What `simulate` takes. */
export interface SimulateRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  seed?: number | null;
  /**
   * How many games.
   * @default 200
   */
  n?: number;
  /**
   * One for all seats, or one for each seat or team.
   * @default ["hunt"]
   *
   * @minItems 1
   * @maxItems 6
   */
  bots?: ("random" | "hunt" | "odds")[];
  /** Each set of fleets once with each bot in each seat. */
  swap?: boolean;
  /** Each bot alone sinks the same fleets. */
  solo?: boolean;
  /** Boards in place of samples: a file's text, or a list of boards. */
  fleets?: string | unknown[] | object | null;
  /** Values to try, as `extra=0..3`. The answer is then a list. */
  vary?:
    | string
    | {
        /** @maxItems 101 */
        [k: string]: (boolean | number | string | number[])[];
      }
    | null;
}

/** The figures of many games between bots. */
export interface Simulation {
  /** The name of the ruleset. */
  ruleset: string;
  /** How many games each bot has played. */
  games: number;
  /** The seed with which the run can be repeated. */
  seed: number;
  /** Whether the bots changed seats. */
  swap: boolean;
  /** Whether each bot played alone. */
  solo: boolean;
  /** Whether the fleets were drawn exactly uniformly. */
  uniform: boolean;
  /**
   * How they were drawn: `"uniform"`, `"close to uniform"`, `"varied"` or `"given"`.
   * @default "uniform"
   */
  fairness: string;
  /** How many boards were given in place of random fleets, or null. */
  boards: number | null;
  /** How many of those could mean several layouts. */
  ambiguous_boards: number;
  /** The share of all games that the first player's team won. */
  first_wins: Interval;
  /** The share of all games that were drawn. */
  draws: Interval;
  /**
   * That team's share of the games that somebody won. It is null if no game was won,
   * and under `solo`.
   */
  balance: Interval | null;
  /** The median of the winner's shots. Any move counts as a shot. */
  shots_to_win: Interval | null;
  /** For each number of shots, how many games were won in that many. */
  histogram: {
    [k: string]: number;
  };
  /** How each player did. */
  seats: SeatResult[];
  /** How each team did. */
  teams?: TeamResult[];
  /** How each bot did. One bot for all seats is listed once for each team. */
  bots: BotResult[];
  /** Under `solo` with two bots, how many more shots the first one needed. */
  difference: ShotDifference | null;
  /** The weapons, moves and abilities that no bot used. The figures say nothing of them. */
  unused: string[];
}

/**
 * A puzzle's solution, whether it is the only one, and how hard it is to find.
 *
 * The grade is worked out when it is first needed, in the time that solving left of the time-out.
 * Reading `difficulty` or `reason` needs it, and so does printing, comparing, pickling or
 * `to_json()`.
 */
export interface Solution {
  /** A layout that solves it, or null if none was found. */
  solution: Layout | null;
  /** Whether it is the only solution. It is null if there is none or the time ran out. */
  unique: boolean | null;
  /** The number of solutions, or null unless they were counted to the end. */
  solutions: number | null;
  /** Why there is no solution, or what the time-out left open. */
  reason: string;
  /**
   * Whether the time ran out before all that was asked for, even if a solution was
   * found.
   */
  unknown: boolean;
  /** The grade of a unique puzzle, or null if the time ran out first. */
  difficulty?: ("easy" | "medium" | "hard" | "fiendish") | null;
  /** The steps of reasoning, if they were asked for. */
  steps?: Step[] | null;
  /** A remark that the puzzle names another ruleset, or null. */
  note?: string | null;
}

/** What `solve` takes. */
export interface SolveRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  /** A puzzle's text, or its object. */
  puzzle: string | unknown[] | object;
  /** Count all of the solutions. */
  count?: boolean;
  /** Give each step with its reason. */
  explain?: boolean;
}

/** Where one more ship may lie. */
export interface Spot {
  /** The names of its cells. */
  cells: string[];
  /** The names of its vital cells, if its shape has any. */
  vital?: string[];
}

/** What `spots` takes. */
export interface SpotsRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  /** A partly known board, or a list of the ships so far. */
  given?: string | unknown[] | object | null;
  /** The kind of the next ship. */
  kind: string;
}

/** How a match stands for one player. All of it follows from their side. */
export interface Status {
  id: string;
  player: number;
  ruleset: string;
  /** What each player is called. */
  names: string[];
  state: "placing" | "playing" | "over";
  turn: number | null;
  placed: boolean[];
  /** Those whose invitations have not been used. */
  invited: number[];
  moves: number;
  step: number;
  /** When the match is deleted, in UTC, unless it changes before then. */
  expires: string;
  /** The team that has won. */
  winner: number | null;
  has_won: boolean;
  is_out: boolean;
  ending: string | null;
  /** The id of the next match, once it is made. */
  rematch: string | null;
}

export interface Statuses {
  /** One for each seat, in order. It is null where no match has that id and token. */
  matches: (Status | null)[];
}

/** One step of reasoning on a puzzle. A step that settles no cell is a contradiction. */
export interface Step {
  level: "easy" | "medium" | "hard" | "fiendish";
  reason: string;
  ships: string[];
  water: string[];
  trial: Step[];
}

export interface Struck {
  /** Its name. */
  cell: string;
  /** `"miss"`, `"hit"`, `"sunk"`, or `"repeat"` for a second shot that did nothing. */
  event: "miss" | "hit" | "sunk" | "repeat";
}

/** What `suite` takes. */
export interface SuiteRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
  /** Whose fleet is meant, from 0, where fleets differ. */
  player?: number | null;
  seed?: number | null;
  /**
   * How many boards.
   * @default 100
   */
  n?: number;
}

/** How one team did. Where the rules have no teams, each player is one. */
export interface TeamResult {
  players: number[];
  wins: Interval;
  balance: Interval | null;
}

/** What `test` takes. */
export interface TestRequest {
  /** A name from /api/rulesets, or a game and its house rules: `a+b`, or a list. */
  ruleset?: string | string[] | null;
  /** A rule file's text. It may extend only offered names. */
  source?: string | null;
  /** Values for params, settings and the counts of kinds. */
  params?: {
    [k: string]: boolean | number | string | number[];
  };
  /**
   * When to give up a search, in seconds; 0 for the most that is allowed.
   * @default 30
   */
  timeout?: number;
}

/** Moves whose replies came together. */
export interface Turn {
  by: "you" | "bot";
  moves: string[];
  replies: Said[];
}

/** The answer where a limit came before even an estimate of the count. */
export interface Uncounted {
  count: null;
  exact: false;
  cells?: null;
  reason: string;
}

/** A `Simulation` with one value of the param or setting that `vary` names. */
export interface Variation {
  /** The name of the ruleset. */
  ruleset: string;
  /** How many games each bot has played. */
  games: number;
  /** The seed with which the run can be repeated. */
  seed: number;
  /** Whether the bots changed seats. */
  swap: boolean;
  /** Whether each bot played alone. */
  solo: boolean;
  /** Whether the fleets were drawn exactly uniformly. */
  uniform: boolean;
  /**
   * How they were drawn: `"uniform"`, `"close to uniform"`, `"varied"` or `"given"`.
   * @default "uniform"
   */
  fairness: string;
  /** How many boards were given in place of random fleets, or null. */
  boards: number | null;
  /** How many of those could mean several layouts. */
  ambiguous_boards: number;
  /** The share of all games that the first player's team won. */
  first_wins: Interval;
  /** The share of all games that were drawn. */
  draws: Interval;
  /**
   * That team's share of the games that somebody won. It is null if no game was won,
   * and under `solo`.
   */
  balance: Interval | null;
  /** The median of the winner's shots. Any move counts as a shot. */
  shots_to_win: Interval | null;
  /** For each number of shots, how many games were won in that many. */
  histogram: {
    [k: string]: number;
  };
  /** How each player did. */
  seats: SeatResult[];
  /** How each team did. */
  teams?: TeamResult[];
  /** How each bot did. One bot for all seats is listed once for each team. */
  bots: BotResult[];
  /** Under `solo` with two bots, how many more shots the first one needed. */
  difference: ShotDifference | null;
  /** The weapons, moves and abilities that no bot used. The figures say nothing of them. */
  unused: string[];
  /** The name of the param, setting or kind. */
  varied: string;
  /** Its value in these games. */
  value: boolean | number | string | number[];
  /**
   * Whether this is the fairest value. One value is, unless no game between bots was
   * won.
   */
  fairest: boolean;
  /** Whether it is the fairest, or the games cannot tell it from the fairest. */
  may_be_fairest: boolean;
}

/** Whether a board is valid. `valid` is null, with a `reason`, if the time ran out. */
export interface Verdict {
  valid: boolean | null;
  violations: Violation[];
  reason?: string;
}

/**
 * All that one player knows of a game.
 *
 * With more than two players, `untried`, `reach` and `known` are null, and `against` has them by
 * player.
 */
export interface View {
  /** The player whose view this is. */
  player: number;
  /** The player who is to move, or null once the game is over. */
  turn: number | null;
  /** The team that has won, which without teams is the player, or else null. */
  winner: number | null;
  /** The number of the round, from 1. */
  round: number;
  /** The shots left in this turn, or 0 if it is not this player's turn. */
  shots_left: number;
  /** The players of other teams who are not out. */
  rivals: number[];
  /** The players who are known to be defeated. */
  out: number[];
  /** The rivals at whose seas the player's next shot or weapon may go. */
  targets: number[];
  /** The team of each player. */
  teams: number[];
  own: Layout;
  /** The player's variables, by name. A place is given as a tuple of its cells' names. */
  variables: {
    [k: string]: boolean | number | string[];
  };
  /** The player's own moves with their replies, oldest first. */
  fired: Volley[];
  /** With more than two players, the shots that others fired at other seas, with replies. */
  overheard: Volley[];
  /** This turn's moves whose replies are held back. */
  pending: string[];
  /** The other players' moves as this one saw them, oldest first. */
  received: Received[];
  /** The weapons that can be used now, each with its uses left, or null for no limit. */
  weapons: {
    [k: string]: number | null;
  };
  /** Each `move` that is switched on and not used up, with its uses left, or null. */
  ship_moves: {
    [k: string]: number | null;
  };
  /** The abilities that can be used now, each with its uses left, or null for no limit. */
  abilities: {
    [k: string]: number | null;
  };
  /** The uses left of each weapon, `move` and ability that is switched on, at hand or not. */
  uses_left: {
    [k: string]: number | null;
  };
  /**
   * The game so far as the player knows it, oldest first. It grows only at its end.
   *
   * Turns that are missed between the last move and the end are left out.
   */
  log: LogEntry[];
  /** Short sentences on how things stand, such as the round and the player's variables. */
  state: string[];
  /** The other players' moves. A ship's move or an ability is just its name. */
  incoming: string[];
  /** All moves that the player may make now. Out of turn, there are none. */
  legal_moves: string[];
  /** The cells that have not been shot, in reading order. */
  untried: string[] | null;
  /** The cells at which a plain shot is allowed. It is empty if that sea is no target. */
  reach: string[] | null;
  /**
   * What the replies say outright, in rows of `?`, `.` and `#` that can serve as `given`.
   *
   * It starts afresh when the other player moves a ship.
   */
  known: string[] | null;
  against?: {
    [k: string]: SeaView;
  };
}

/** One way in which a board breaks a rule. */
export interface Violation {
  /** The rule that is broken: `"fleet"`, `"adjacency"`, `"board"` or a house rule's name. */
  rule: string;
  /**
   * A fixed word for the sort of fault, for programs. docs/boards.md explains each.
   * @default "rule"
   */
  code: "missing" | "extra" | "shape" | "overlap" | "touch" | "land" | "off_board" | "size" | "rule" | "no_room";
  /** The reason in words, for people. Its wording may change. */
  message: string;
  /** The cells at fault. */
  cells: string[];
  /** The file in which the rule is written. */
  file: string;
  /** The line at which the rule is written. */
  line: number;
}

/** Moves of `player` whose replies came together. */
export interface Volley {
  /** The player who made them. */
  player: number;
  /** The moves. What `on turn` says comes with no move. */
  moves: string[];
  /** The replies to them. */
  replies: Heard[];
}

/** A weapon. `cells` are its area, as rows and columns from the cell aimed at. */
export interface Weapon {
  if: string | null;
  name: string;
  text: string;
  uses: number | null;
  cells: number[][];
  scan: boolean;
  covers: string | null;
  aim: string | null;
}

/** A puzzle, with its `text` if a `format` was asked for. */
export interface WrittenPuzzle {
  /** The rows of its hints, with `?` for an unknown cell. */
  grid: string[];
  /** The number of ship cells in each row. */
  rows: number[];
  /** The number of ship cells in each column. */
  columns: number[];
  /** The ships' lengths. It is null unless those say all that the rules do. */
  fleet?: number[] | null;
  solution: Layout;
  /** The name of its ruleset. */
  ruleset: string;
  /**
   * Its grade. It is null if none was asked for and the time ran out before it was
   * known.
   */
  difficulty?: ("easy" | "medium" | "hard" | "fiendish") | null;
  text?: string;
}

/** A suite of tests. `texts` has each file that the command writes, by its name. */
export interface WrittenSuite {
  /** The boards, in a shuffled order. `--json` prints them one to a line. */
  cases: Case[];
  /** The sorts of near miss for which the suite had too few boards. */
  left_out: string[];
  texts: {
    [k: string]: string;
  };
}
