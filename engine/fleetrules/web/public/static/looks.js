// How the cells of a game's seas look, from what the engine's charts say of them.

import { VITAL, hulls, kindsOf } from "./board.js";
import { plural } from "./dom.js";
import { replyLabels, scanLabels } from "./labels.js";

// By a cell's `status`. The last three are the page's own.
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
const BLANK = { classes: [], sign: "" };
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

const quoted = (say) => `“${say}”`;
const isNaming = (say, kind) => Boolean(say && kind) && say.toLowerCase().includes(kind.name.toLowerCase());
const distinctOf = (items) => [...new Set(items)].sort();

/** What a side knows of the cells of one player's sea, by their names. */
export function knownCells({ player, charts }, sea) {
  return sea === player ? charts.own_cells : (charts.against?.[sea] ?? charts).target_cells;
}

/**
 * The looks of all cells in one position of a game. Each is what `Board.paint` takes, and also has the
 * cell's `status`, and `keys`: the lines that it needs in the legend.
 */
export class Looks {
  #outline;
  #side;
  #kinds;
  #kindLabels;
  #replyLabels;
  #scanLabels;
  #places;

  constructor(outline, side) {
    [this.#outline, this.#side] = [outline, side];
    const { fired, overheard } = side.view;
    const cells = side.names.flatMap((_, sea) => Object.values(knownCells(side, sea)));
    const onCells = new Set(cells.map(({ say }) => say));
    const replies = [...fired, ...overheard].flatMap((volley) => volley.replies).filter(({ say }) => onCells.has(say));
    this.#kinds = kindsOf(outline);
    // In another's sea, a kind is also labelled once a reply has named it.
    const isHeardOf = (kind) => [...onCells].some((say) => isNaming(say, kind));
    const lettered = [...this.#kinds.values()].filter((kind) => kind.letter || isHeardOf(kind));
    this.#kindLabels = new Map(lettered.map(({ kind, label }) => [kind, label]));
    this.#replyLabels = replyLabels(replies, this.#kindLabels.values());
    this.#scanLabels = scanLabels(distinctOf(cells.flatMap(({ scans }) => scans)));
    this.#places = distinctOf(cells.flatMap(({ places }) => places));
  }

  /** Returns `look(r, c, name)` for a player's sea. `pending` has the cells there whose replies are held back. */
  of(sea, pending) {
    const { player, view, fleets, seas } = this.#side;
    const [isOwn, known, land] = [sea === player, knownCells(this.#side, sea), new Set(this.#outline.board.land)];
    // At the end, what the owner knew of their ships takes the place of what could be told from outside.
    const truth = !isOwn && seas?.[sea].own_cells;
    const hullAt = hulls(this.#outline, isOwn ? view.own : fleets?.[sea]);
    const ships = new Map();
    const shipOf = (number) => ships.get(number) ?? ships.set(number, {}).get(number);

    return (r, c, name) => {
      const [cell, hull] = [{ ...NOTHING_KNOWN, ...known[name] }, hullAt(r, c)];
      if (truth && (truth[name]?.status || cell.status !== "water")) {
        const { status = null, hits = 0 } = truth[name] ?? {};
        Object.assign(cell, { status: status === "ship" ? "not_found" : status, hits });
      }
      if (pending.has(name) && !LOOKS[cell.status]?.isShip) cell.status = "pending";
      if (land.has(name) && [null, "water"].includes(cell.status)) cell.status = "land";
      const look = this.#withPlaces(cell.status ? this.#marked(cell, hull, isOwn) : this.#unmarked(cell), cell);
      // A cell that is not known to be of one ship with others is a hull of its own.
      const ship = hull?.ship ?? (cell.ship === null ? name : shipOf(cell.ship));
      const meaning = this.#inWords(cell, isOwn);
      return { ...look, status: cell.status, meaning, ship: look.isShip ? ship : undefined };
    };
  }

  /** Where a ship takes hits by the cell, they are there to be seen, and so are not counted. */
  #hitsToTell({ status, hits }) {
    return this.#outline.shots.repeat === "damage" && LOOKS[status]?.isShip ? hits : 0;
  }

  #marked(cell, hull, isOwn) {
    const { status, say } = cell;
    const { meaning, isShip, classes, sign } = LOOKS[status];
    const kind = hull?.kind ?? this.#kinds.get(cell.kind);
    const ofKind = isOwn ? kind?.letter : this.#kindLabels.get(kind?.kind);
    const ofReply = isNaming(say, kind) || hull || status === "pending" ? "" : this.#replyLabels.get(say);
    const label = ofReply || (hull?.vital ? VITAL : ofKind);
    const hits = status === "sunk" ? 0 : this.#hitsToTell(cell);
    const lettered = label ? [...classes, "lettered"] : classes;

    // A wreck has the replies to all the hits that sank it, which would only crowd the legend.
    const isByReply = ofReply || (!label && ["miss", "hit", "unknown"].includes(status));
    const keys = [
      { isShip, classes: ofReply ? lettered : classes, text: ofReply || sign, meaning, say: isByReply && say },
    ];
    if (label && !ofReply)
      keys.push({ isShip: true, classes: [], text: label, meaning: hull?.vital ? "vital cell" : kind.name });
    // A label leaves a hit's sign to the corner, so that it is never told by its colour alone. A wreck has stripes.
    const corner = hits ? `${LOOKS.hit.sign}${hits}` : label && ["hit", "was_hit"].includes(status) ? sign : "";
    return { isShip, classes: lettered, text: label || sign, corner, kind, vital: hull?.vital, keys };
  }

  #unmarked({ scans, reading }) {
    if (!scans.length) return { ...BLANK, text: "", corner: "", keys: [] };
    const answer = reading ?? scans.at(-1);
    const text = this.#scanLabels.get(answer);
    const classes = ["scanned", `tint-${[...this.#scanLabels.keys()].indexOf(answer) % SCAN_TINTS}`];
    const keys = [{ classes, text, meaning: `in a scan that said ${quoted(answer)}` }];
    return { classes: reading === null ? [...classes, "covered"] : classes, text, corner: "", keys };
  }

  #withPlaces(look, { places }) {
    if (!places.length) return look;
    const sign = (place) => PLACE_SIGNS[this.#places.indexOf(place) % PLACE_SIGNS.length];
    const keys = [...look.keys, ...places.map((place) => ({ classes: ["place"], text: sign(place), meaning: place }))];
    const signs = places.map(sign).join("");
    if (look.text || look.isShip) return { ...look, keys, corner: look.corner + signs };
    return { ...look, keys, text: signs, classes: [...look.classes, "place"] };
  }

  #inWords(cell, isOwn) {
    const { status, say, scans, places } = cell;
    const hits = this.#hitsToTell(cell);
    const words = [
      LOOKS[status]?.meaning ?? (isOwn ? "water" : "not shot"),
      say && quoted(say),
      hits && `${isOwn || this.#side.seas ? "" : "at least "}${plural(hits, "hit")}`,
      scans.length && `in a scan that said ${scans.map(quoted).join(", then in one that said ")}`,
      ...places,
    ];
    return words.filter(Boolean).join(", ");
  }
}
