/** Whether `fleetrules serve` has sent this page. `fleetrules site` writes this file with `false`. */
export const HAS_SERVER = Boolean(true);
