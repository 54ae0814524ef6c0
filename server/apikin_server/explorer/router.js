// The address is the page's state: `#/VIEW?PARAMETERS`. A fragment never reaches a server's log.

import { focusKey, keyOf } from "./focus.js";

const TYPING_PAUSE_MS = 1500; // keystrokes closer than this make one step of the history

const scrolls = new Map(); // by address
const focused = new Map();
let render;
let typedAt = -Infinity;

export function current() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { view: view || "search", params: new URLSearchParams(query) };
}

export const link = (view, params = {}) => amended(view, new URLSearchParams(), params);

/** The current address with some parameters replaced. Arrays repeat; empty values are removed. */
export function linkWith(changes) {
  const { view, params } = current();
  return amended(view, params, changes);
}

export function go(href, { typing = false } = {}) {
  scrolls.set(location.hash, scrollY);
  focused.set(location.hash, keyOf(document.activeElement));
  const continues = typing && performance.now() - typedAt < TYPING_PAUSE_MS;
  typedAt = typing ? performance.now() : -Infinity;
  history[continues || href === location.hash ? "replaceState" : "pushState"](null, "", href);
  render(current());
}

/** `onRoute(route)` draws a route, and resolves once it is drawn. */
export function startRouter(onRoute) {
  render = onRoute;
  history.scrollRestoration = "manual"; // the browser would restore before the content arrives
  addEventListener("scroll", () => scrolls.set(location.hash, scrollY));
  addEventListener("popstate", async () => {
    const { hash } = location;
    const top = scrolls.get(hash);
    typedAt = -Infinity;
    await render(current());
    if (hash !== location.hash) return;
    focusKey(focused.get(hash));
    if (top !== undefined) scrollTo(0, top);
  });
  addEventListener("click", (event) => {
    const href = event.target.closest("a")?.getAttribute("href");
    if (!href?.startsWith("#/") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(href);
  });
  render(current());
}

function amended(view, params, changes) {
  for (const [name, values] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [values].flat()) if (value || value === 0) params.append(name, value);
  }
  return params.size ? `#/${view}?${params}` : `#/${view}`;
}
