// Starts the page. A view is a function from the index's description to
// `{element, show(params, signal)}`; `show` runs for each address, and `signal` aborts at the next.

import { get } from "./api.js";
import { fill, html } from "./dom.js";
import { draftView, takeDroppedDrafts } from "./draft.js";
import { count, enumName } from "./format.js";
import { itemView } from "./item.js";
import { startKeys } from "./keys.js";
import { latencyView } from "./latency.js";
import { link, startRouter } from "./router.js";
import { searchView } from "./search.js";
import { failure, notice } from "./states.js";
import { startTheme } from "./theme.js";
import { topicsView } from "./topics.js";
import { wishesView } from "./wishes.js";

const VIEWS = new Map([
  ["search", searchView],
  ["item", itemView],
  ["draft", draftView],
  ["wishes", wishesView],
  ["topics", topicsView],
  ["latency", latencyView],
]);
const PATTERNS = 1000; // the most that the daemon returns

const main = document.querySelector("main");
let index;
let shown = {};
let controller;

function render({ view: name, params }) {
  controller?.abort();
  controller = new AbortController();
  document.title = `${params.get("q") ?? params.get("id") ?? name} · apikin`;
  if (name !== shown.name) mount(name);
  return shown.show?.(params, controller.signal);
}

function mount(name) {
  shown = { name, ...(VIEWS.get(name) ?? missingView)(index) };
  for (const tab of document.querySelectorAll(".masthead nav a")) {
    tab.ariaCurrent = tab.hash === link(name) ? "page" : null;
  }
  fill(main, shown.element);
  (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function missingView() {
  const advice = html("a", { href: link("search") }, "Go to the search.");
  return { element: notice("There is no such page", advice) };
}

function describeBuild({ collections, create_time, generation }) {
  const sizes = collections.map((each) => count(each.item_count, enumName(each.level)));
  const built = `built ${new Date(create_time).toLocaleDateString("en", { dateStyle: "medium" })}`;
  const text = html("span", { title: `Generation ${generation}` }, [...sizes, built].join(" · "));
  fill(document.getElementById("build"), text);
}

async function readIndex() {
  index = await get("index", { pattern_limit: PATTERNS });
  describeBuild(index);
}

async function start() {
  fill(main).ariaBusy = "true";
  try {
    await readIndex();
  } catch (error) {
    fill(main, failure(error, start));
    return;
  } finally {
    main.ariaBusy = null;
  }
  // The daemon may switch to a new index file. The next view to open then has its topics.
  addEventListener("generation", ({ detail }) => detail !== index.generation && readIndex());
  startKeys();
  takeDroppedDrafts();
  startRouter(render);
}

startTheme();
start();
