// What Search and Task share: a box that is sent as one types, the level, and the filters.

import { collectionOf, levelSwitch } from "./controls.js";
import { fill, html } from "./dom.js";
import { facets } from "./facets.js";
import { chips, conditions, FILTERS, filtersOf, without } from "./filters.js";
import { go, linkWith } from "./router.js";
import { load } from "./states.js";

const DEBOUNCE_MS = 40;
const COUNTING_PAUSE_MS = 200; // counting takes several calls, so it waits for a pause in typing
const WIDE = "(min-width: 861px)";

/**
 * A view. `draw({collection, request, params, signal, otherLevel})` resolves to its results, where
 * `otherLevel` clears the parameters that hold at one level only. `strategy(params)`
 * names the strategy, and `control` goes beside the level.
 */
export function finder(index, { title, placeholder, control, strategy, draw }) {
  // Operations come first, so they are the default: a need is met by a call.
  const levels = { collections: index.collections.toReversed() };
  const everywhere = (name) => index.collections.every((each) => filtersOf(each).includes(name));
  const ofOneLevel = FILTERS.filter((name) => name === "topic" || !everywhere(name));
  const otherLevel = without([...ofOneLevel, "n"]);
  const level = levelSwitch(levels, otherLevel);
  const box = queryBox(placeholder);
  const [chosen, counts, results] = [html("div.chips"), html("div"), html("div")];
  const panel = html(
    "details.filters",
    { open: matchMedia(WIDE).matches },
    html("summary", { id: "filters" }, "Filters"),
    counts,
  );
  const [searches, serviceNames] = [new Map(), new Map()];
  let lastText;
  return {
    element: [
      html(
        "search.finder",
        html("h1", html("label", { for: "query" }, title)),
        box,
        html("div.toolbar", level.element, control),
        chosen,
      ),
      html("div.found", panel, html("div", html("h2.unseen", "Results"), results)),
    ],
    show(params, signal) {
      const collection = collectionOf(levels, params);
      const typed = params.get("q") ?? "";
      if (box.value !== typed) box.value = typed;
      level.set(collection.level);
      const onChip = chosen.contains(document.activeElement);
      fill(chosen, chips(collection, params, serviceNames));
      if (onChip) document.getElementById("filters").focus();

      const text = typed.trim();
      const query = { text, level: collection.level, strategy: strategy(params) };
      const request = { ...query, filters: conditions(params) };
      const pause = text === (lastText ?? text) ? 0 : COUNTING_PAUSE_MS;
      lastText = text;
      return Promise.all([
        load(results, signal, () => draw({ collection, request, params, signal, otherLevel })),
        load(counts, signal, async () => {
          await new Promise((resume) => setTimeout(resume, pause));
          return facets(collection, text && query, params, searches, signal).catch((error) =>
            html("p.caption-of-counts", `There are no counts. ${error.message.replaceAll("`", "")}`),
          );
        }),
      ]);
    },
  };
}

function queryBox(placeholder) {
  let timer;
  const send = () => box.isConnected && go(linkWith({ q: box.value, n: null }), { typing: true });
  const box = html("input", {
    id: "query",
    type: "search",
    "data-focus": "",
    autocomplete: "off",
    spellcheck: "false",
    placeholder,
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(send, DEBOUNCE_MS);
    },
  });
  return box;
}
