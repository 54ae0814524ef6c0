// Search as you type.

import { collectionOf, levelSwitch, strategyMenu } from "./controls.js";
import { html } from "./dom.js";
import { count, enumName } from "./format.js";
import { ranking } from "./results.js";
import { go, linkWith } from "./router.js";
import { load } from "./states.js";

const DEBOUNCE_MS = 40;
const TEXT_STRATEGIES = ["hybrid", "topic-mfi"];
const SUGGESTIONS = 9;
const ADVICE = "Try other words for the same job, or the other level.";

export function searchView(index) {
  let timer;
  const send = () => box.isConnected && go(linkWith({ q: box.value, n: null }), { typing: true });
  const box = html("input", {
    id: "query",
    type: "search",
    "aria-label": "Search",
    "data-focus": "",
    autocomplete: "off",
    spellcheck: "false",
    placeholder: "What should it do?",
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(send, DEBOUNCE_MS);
    },
  });
  const levels = levelSwitch(index);
  const strategies = strategyMenu(
    index.strategies.filter((name) => TEXT_STRATEGIES.includes(name)),
  );
  const region = html("div");
  const toolbar = html("div.toolbar", levels.element, strategies.element);
  return {
    element: [html("search", box, toolbar), region],
    show(params, signal) {
      const collection = collectionOf(index, params);
      const text = params.get("q") ?? "";
      if (box.value !== text) box.value = text;
      levels.set(collection.level);
      const request = { text, level: collection.level, strategy: strategies.set(params) };
      return load(region, signal, () =>
        text.trim()
          ? ranking(request, params, signal, { advice: ADVICE })
          : suggestions(collection),
      );
    },
  };
}

function suggestions({ topics, item_count, level }) {
  const largest = topics.toSorted((a, b) => b.share - a.share).slice(0, SUGGESTIONS);
  const links = largest.map(({ words }) => {
    const query = words.slice(0, 3).join(" ");
    const href = linkWith({ q: query });
    return html("a", { href }, html("b", query), html("span", words.slice(3, 8).join(" ")));
  });
  const size = count(item_count, enumName(level));
  return [
    html(
      "p.status",
      `Describe a job to search ${size}, or start from one of their largest topics.`,
    ),
    html("div.suggestions", links),
  ];
}
