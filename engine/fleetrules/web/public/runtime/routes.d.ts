// routes.js is made from the server's table of routes, by web/pages.py.

export const ROUTES: Record<string, import("./types.js").Route>;
