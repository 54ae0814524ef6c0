// The topics of a collection: their map, and the chosen one in detail.

import { recommend } from "./api.js";
import { collectionOf, heading, levelSwitch } from "./controls.js";
import { correlates } from "./correlations.js";
import { fill, html, joined } from "./dom.js";
import { itemLink, topicLink } from "./explanation.js";
import { count, enumName, number, percent, signed } from "./format.js";
import { link } from "./router.js";
import { load } from "./states.js";
import { topicMap } from "./topic-map.js";

const LISTED = 5;

export function topicsView(index) {
  const levels = levelSwitch(index, { topic: null });
  const [tally, figure, panel] = [html("span.muted"), html("div"), html("aside.panel")];
  let map;
  return {
    element: [
      heading(
        "Topics",
        "Themes learned from the catalogue. A dot’s area is its topic’s share, and lines go to its two highest correlations, dashed where even those are negative.",
      ),
      html("header.rule", levels.element, tally),
      html("div.figure", figure, panel),
    ],
    show(params, signal) {
      const collection = collectionOf(index, params);
      const { topics, level, pattern_count } = collection;
      levels.set(level);
      if (map?.level !== level) {
        map = { level, ...topicMap(topics) };
        fill(figure, map.element);
        fill(tally, `${count(topics.length, "topic")} · ${count(pattern_count, "pattern")}`);
      }
      const topic = topics[params.get("topic")];
      map.select(topic);
      panel.classList.toggle("chosen", Boolean(topic));
      return load(panel, signal, () =>
        topic ? detail(topic, collection, signal) : overview(collection),
      );
    },
  };
}

function overview(collection) {
  return [
    html("p.status", "Pick a topic to see what goes with it."),
    patternList("Largest patterns", collection.patterns, collection),
  ];
}

async function detail(topic, collection, signal) {
  const level = enumName(collection.level);
  const text = topic.words.slice(0, 6).join(" ");
  const { results } = await recommend({ text, level: collection.level, limit: LISTED }, signal);
  const nearest = correlates(topic).map(({ id, correlation }) => [
    topicLink(collection.topics[id], level),
    signed(correlation),
  ]);
  return [
    html("h2", topic.words.slice(0, 3).join(" ")),
    html("p.muted", topic.words.slice(3).join(" ")),
    html(
      "p.status",
      html("span", `Share ${percent(topic.share)}`),
      html("a", { href: link("search", { q: text, level }) }, "Search"),
      html("a", { href: link("topics", { level }) }, "Close"),
    ),
    table("Highest correlations", nearest),
    table(
      "Best matches for its words",
      results.map(({ id, name, score }) => [itemLink(id, name), score.toFixed(2)]),
    ),
    patternList(
      "In patterns",
      collection.patterns.filter(({ topics }) => topics.includes(topic.id)),
      collection,
    ),
  ];
}

function patternList(title, patterns, { topics, level }) {
  const name = (id) => topicLink({ id, words: topics[id].words.slice(0, 1) }, enumName(level));
  return table(
    title,
    patterns
      .slice(0, LISTED)
      .map((pattern) => [joined(pattern.topics.map(name), " · "), number(pattern.item_count)]),
  );
}

function table(title, rows) {
  const lines = rows
    .slice(0, LISTED)
    .map(([name, figure]) => html("li", html("span", name), html("small", figure)));
  return rows.length && [html("h3", title), html("ul.figures", lines)];
}
