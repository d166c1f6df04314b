// How the cells of a game's seas look, from what the engine's charts say of them.

import { VITAL, hulls, kindsOf } from "./board.js";
import { plural } from "./dom.js";
import { replyLabels, scanLabels } from "./labels.js";

/** @import { Kind, KnownCell, Outline } from "../fleetrules.js" */
/** @import { Hull, Look } from "./board.js" */
/** @import { PlayedSide } from "./match.js" */

/** @typedef {NonNullable<KnownCell["status"]> | "pending" | "not_found" | "land"} Status The last three are ours. */
/** @typedef {Omit<KnownCell, "status" | "sunk"> & {status: Status | null}} Cell */

/**
 * A line that a cell needs in the legend.
 * @typedef {{isShip?: boolean, classes: string[], text: string, meaning: string, say?: string | null}} Key
 */

/** @typedef {Look & {isShip?: boolean, classes: string[], text: string, corner: string, keys: Key[]}} Marks */
/** @typedef {Marks & {status: Status | null, meaning: string}} CellLook What `Board.paint` takes, and more. */

/** @type {Record<Status, {meaning: string, isShip?: boolean, classes: string[], sign: string}>} */
const LOOKS = {
  ship: { meaning: "ship", isShip: true, classes: [], sign: "" },
  hit: { meaning: "hit", isShip: true, classes: ["hit"], sign: "✕" },
  sunk: { meaning: "sunk", isShip: true, classes: ["sunk"], sign: "✕" },
  was_hit: { meaning: "a ship was hit here", classes: ["was-hit"], sign: "✕" },
  miss: { meaning: "miss", classes: ["miss"], sign: "●" },
  water: { meaning: "seen water", classes: ["seen"], sign: "~" },
  unknown: { meaning: "shot, result unknown", classes: ["unsure"], sign: "?" },
  pending: { meaning: "shot, reply to come", classes: ["unsure", "pending"], sign: "…" },
  not_found: { meaning: "ship, not hit", isShip: true, classes: ["ghost"], sign: "" },
  land: { meaning: "land", classes: ["land"], sign: "" },
};
/** @type {Cell} */
const NOTHING_KNOWN = {
  status: null,
  say: null,
  kind: null,
  hits: 0,
  ship: null,
  scans: [],
  reading: null,
  places: [],
};
const PLACE_SIGNS = ["⚑", "★", "✚", "◎"];
const SCAN_TINTS = 3;

/** @param {string} say */
const quoted = (say) => `“${say}”`;
/** @type {(say: string | null, kind?: Kind) => boolean} */
const isNaming = (say, kind) => Boolean(say && kind && say.toLowerCase().includes(kind.name.toLowerCase()));
/** @param {Cell} cell */
const isShipAt = ({ status }) => Boolean(status && LOOKS[status].isShip);
/** @param {string[]} items */
const distinctOf = (items) => [...new Set(items)].sort();

/**
 * What a side knows of the cells of one player's sea, by their names.
 * @type {(side: PlayedSide, sea: number) => Record<string, KnownCell>}
 */
export function knownCells({ player, charts }, sea) {
  return sea === player ? charts.own_cells : ((charts.against?.[sea] ?? charts).target_cells ?? {});
}

/** The looks of all cells in one position of a game. */
export class Looks {
  #outline;
  #side;
  #kinds;
  #kindLabels;
  #replyLabels;
  #scanLabels;
  #places;

  /**
   * @param {Outline} outline
   * @param {PlayedSide} side
   */
  constructor(outline, side) {
    this.#outline = outline;
    this.#side = side;
    const { fired, overheard } = side.view;
    const cells = side.names.flatMap((_, sea) => Object.values(knownCells(side, sea)));
    const onCells = new Set(cells.map(({ say }) => say));
    const replies = [...fired, ...overheard].flatMap((volley) => volley.replies).filter(({ say }) => onCells.has(say));
    this.#kinds = kindsOf(outline);
    // In another's sea, a kind is also labelled once a reply has named it.
    /** @param {Kind} kind */
    const isHeardOf = (kind) => [...onCells].some((say) => isNaming(say, kind));
    const lettered = [...this.#kinds.values()].filter((kind) => kind.letter || isHeardOf(kind));
    this.#kindLabels = new Map(lettered.map(({ kind, label }) => [kind, label]));
    this.#replyLabels = replyLabels(replies, this.#kindLabels.values());
    this.#scanLabels = scanLabels(distinctOf(cells.flatMap(({ scans }) => scans)));
    this.#places = distinctOf(cells.flatMap(({ places }) => places));
  }

  /**
   * The looks of a player's sea. `pending` has the cells there whose replies are held back.
   * @type {(sea: number, pending: Set<string | undefined>) => (r: number, c: number, name: string) => CellLook}
   */
  of(sea, pending) {
    const { player, view, fleets, seas } = this.#side;
    const isOwn = sea === player;
    const known = knownCells(this.#side, sea);
    const land = new Set(this.#outline.board.land);
    // At the end, what the owner knew of their ships takes the place of what could be told from outside.
    const truth = !isOwn && seas?.[sea].own_cells;
    const hullAt = hulls(this.#outline, isOwn ? view.own : fleets?.[sea]);
    // The board ties together the cells whose `ship` is the same object.
    const ships = new Map(Object.values(known).map(({ ship }) => [ship, {}]));

    return (r, c, name) => {
      /** @type {Cell} */
      const cell = { ...NOTHING_KNOWN, ...known[name] };
      const hull = hullAt(r, c);
      if (truth && (truth[name]?.status || cell.status !== "water")) {
        const { status, hits } = truth[name] ?? NOTHING_KNOWN;
        cell.status = status === "ship" ? "not_found" : status;
        cell.hits = hits;
      }
      if (pending.has(name) && !isShipAt(cell)) cell.status = "pending";
      if (land.has(name) && (cell.status === null || cell.status === "water")) cell.status = "land";
      const marks = cell.status ? this.#marked(cell, cell.status, hull, isOwn) : this.#unmarked(cell);
      const look = this.#withPlaces(marks, cell);
      // A cell that is not known to be of one ship with others is a hull of its own.
      const ship = hull?.ship ?? (cell.ship === null ? name : ships.get(cell.ship));
      const meaning = this.#inWords(cell, isOwn);
      return { ...look, status: cell.status, meaning, ship: look.isShip ? ship : undefined };
    };
  }

  /**
   * Where a ship takes hits by the cell, they are there to be seen, and so are not counted.
   * @param {Cell} cell
   */
  #hitsToTell(cell) {
    return this.#outline.shots.repeat === "damage" && isShipAt(cell) ? cell.hits : 0;
  }

  /** @type {(cell: Cell, status: Status, hull: Hull | undefined, isOwn: boolean) => Marks} */
  #marked(cell, status, hull, isOwn) {
    const { say } = cell;
    const { meaning, isShip, classes, sign } = LOOKS[status];
    const kind = hull?.kind ?? (cell.kind ? this.#kinds.get(cell.kind) : undefined);
    const ofKind = kind && (isOwn ? kind.letter : this.#kindLabels.get(kind.kind));
    const ofReply =
      say === null || isNaming(say, kind) || hull || status === "pending" ? "" : this.#replyLabels.get(say);
    const label = ofReply || (hull?.vital ? VITAL : ofKind);
    const hits = status === "sunk" ? 0 : this.#hitsToTell(cell);
    const lettered = label ? [...classes, "lettered"] : classes;

    // A wreck has the replies to all the hits that sank it, which would only crowd the legend.
    const isByReply = ofReply || (!label && ["miss", "hit", "unknown"].includes(status));
    /** @type {Key[]} */
    const keys = [
      { isShip, classes: ofReply ? lettered : classes, text: ofReply || sign, meaning, say: isByReply ? say : null },
    ];
    if (label && !ofReply && kind)
      keys.push({ isShip: true, classes: [], text: label, meaning: hull?.vital ? "vital cell" : kind.name });
    // A label leaves a hit's sign to the corner, so that it is never told by its colour alone. A wreck has stripes.
    const cornerSign = label && ["hit", "was_hit"].includes(status) ? sign : "";
    const corner = hits ? `${LOOKS.hit.sign}${hits}` : cornerSign;
    return { isShip, classes: lettered, text: label || sign, corner, kind, vital: hull?.vital, keys };
  }

  /** @type {(cell: Cell) => Marks} */
  #unmarked({ scans, reading }) {
    const answer = reading ?? scans.at(-1);
    if (answer === undefined) return { classes: [], text: "", corner: "", keys: [] };
    const text = this.#scanLabels.get(answer) ?? "";
    const classes = ["scanned", `tint-${[...this.#scanLabels.keys()].indexOf(answer) % SCAN_TINTS}`];
    const keys = [{ classes, text, meaning: `in a scan that said ${quoted(answer)}` }];
    return { classes: reading === null ? [...classes, "covered"] : classes, text, corner: "", keys };
  }

  /** @type {(look: Marks, cell: Cell) => Marks} */
  #withPlaces(look, { places }) {
    if (!places.length) return look;
    /** @param {string} place */
    const sign = (place) => PLACE_SIGNS[this.#places.indexOf(place) % PLACE_SIGNS.length];
    const keys = [...look.keys, ...places.map((place) => ({ classes: ["place"], text: sign(place), meaning: place }))];
    const signs = places.map(sign).join("");
    if (look.text || look.isShip) return { ...look, keys, corner: look.corner + signs };
    return { ...look, keys, text: signs, classes: [...look.classes, "place"] };
  }

  /** @type {(cell: Cell, isOwn: boolean) => string} */
  #inWords(cell, isOwn) {
    const { status, say, scans, places } = cell;
    const hits = this.#hitsToTell(cell);
    const words = [
      (status && LOOKS[status].meaning) ?? (isOwn ? "water" : "not shot"),
      say && quoted(say),
      hits && `${isOwn || this.#side.seas ? "" : "at least "}${plural(hits, "hit")}`,
      scans.length && `in a scan that said ${scans.map(quoted).join(", then in one that said ")}`,
      ...places,
    ];
    return words.filter(Boolean).join(", ");
  }
}
