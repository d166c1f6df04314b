/** Whether `fleetrules serve` has sent this page. `fleetrules site` writes this file with `false`. */
export const HAS_SERVER = Boolean(true);

/** Whether the config may choose a ruleset. `fleetrules site` knows, and so a first visit need not wait to ask. */
export const MAY_HAVE_RULESET = Boolean(true);
