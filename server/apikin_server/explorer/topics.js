// A collection's topics and patterns. The address opens one with `topic=ID` or `pattern=ID`.

import { collectionOf, heading, levelSwitch } from "./controls.js";
import { correlates } from "./correlations.js";
import { fill, html } from "./dom.js";
import { count, enumName, number } from "./format.js";
import { link } from "./router.js";
import { load, notice } from "./states.js";
import { topicMap } from "./topic-map.js";
import { fetchMembers, memberList } from "./topic-members.js";

const LISTED = 8;
const CORRELATES = 5;
const MOST_PATTERNS = 1000; // that the daemon describes
const SHARE = "is the part of an average item’s text that is about it.";
const CORRELATION =
  "A correlation runs from −1 to +1. Above 0, two topics tend to come together; " +
  "below 0, they tend to keep apart.";
const PATTERN = "A pattern is a set of topics that items have together. Its members have them all.";

const formatter = (options) => new Intl.NumberFormat("en", options).format;
const asShare = formatter({ style: "percent", minimumFractionDigits: 1 });
const asCorrelation = formatter({
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
  signDisplay: "exceptZero",
});
const unfolded = new Set(); // tables, by address and title, so that Back finds them open

export function topicsView(index) {
  const levels = levelSwitch(index, { topic: null, pattern: null, n: null });
  const [title, region, figure] = [html("div"), html("div"), html("div")];
  const legend = html("p.explained");
  const mapSection = html("section", html("h2", "Map of topics"), legend, figure);
  const page = html("div.topics", region, mapSection);
  let map, opened;

  return {
    element: [title, html("div.rule", levels.element), page],
    async show(params, signal) {
      const collection = collectionOf(index, params);
      const { topics, level } = collection;
      const kind = ["topic", "pattern"].find((name) => params.has(name));
      const id = params.get(kind);
      levels.set(level);
      if (map?.level !== level) {
        map = { level, ...topicMap(topics, (topic) => groupHref(level, "topic", topic)) };
        fill(figure, map.element);
      }
      let shown = { head: overviewHeading(collection) };
      await load(region, signal, async () => {
        if (!kind) return overview(collection);
        shown = await detail(collection, kind, id, params, signal);
        return shown.body;
      });
      if (signal.aborted) return;

      const topic = kind === "topic" ? withId(topics, id) : undefined;
      map.select(topic);
      fill(legend, mapLegend(topic));
      if (shown.label) document.title = `${shown.label} · apikin`;
      const place = { level, name: kind ? `${kind} ${id}` : "" };
      const moved = opened?.name !== place.name;
      if (moved || opened.level !== level) fill(title, shown.head);
      page.classList.toggle("opened", Boolean(kind));
      if (moved && opened?.level === level) {
        title.tabIndex = -1;
        title.focus({ preventScroll: true });
        scrollTo(0, 0);
      }
      opened = place;
    },
  };
}

const withId = (groups, id) => groups.find((group) => String(group.id) === id);
const groupHref = (level, kind, { id }) => link("topics", { level: enumName(level), [kind]: id });
const groupLink = (level, kind, group) =>
  html(
    "a",
    { href: groupHref(level, kind, group), "data-key": `${kind} ${group.id}` },
    group.label,
  );

function mapLegend(topic) {
  return [
    "Each dot is a topic, and its area is the topic’s share. ",
    "Lines join a topic to the two that it most often comes with, and are dashed if even those tend to keep apart. ",
    topic
      ? "The stronger a dot’s colour, the more it goes with the topic that is open."
      : "Open a topic to see its members.",
  ];
}

function overviewHeading({ topics, level, item_count }) {
  const source = count(item_count, enumName(level));
  return heading("Topics", `${count(topics.length, "theme")} learned from the words of ${source}.`);
}

function overview({ topics, patterns, level }) {
  const rows = topics
    .toSorted((a, b) => b.item_count - a.item_count)
    .map((topic) => topicRow(level, topic));
  return [
    figures(
      "Largest topics",
      `A topic’s members are the items that have it as a main theme. Its share ${SHARE}`,
      ["Topic", "Members", "Share"],
      rows,
    ),
    patternTable("Largest patterns", patterns, level),
  ];
}

/** Resolves to `{label, head, body}`. */
async function detail(collection, kind, id, params, signal) {
  const { level, topics, patterns } = collection;
  const back = html("a.back", { href: link("topics", { level: enumName(level) }) }, "All topics");
  const missing = {
    head: [back, overviewHeading(collection)],
    body: notice(`There is no such ${kind}`, "Each build of the index numbers its own."),
  };
  const listed = withId(kind === "topic" ? topics : patterns, id);
  // The index's description holds only the first patterns. A later one is read from a member.
  const mayBeLater = kind === "pattern" && patterns.length === MOST_PATTERNS && /^\d+$/.test(id);
  if (!listed && !mayBeLater) return missing;
  const members = await fetchMembers(level, kind, id, params, signal);
  const group = listed ?? withId(members.items[0]?.patterns ?? [], id);
  if (!group) return missing;
  const { lead, facts } = (kind === "topic" ? aboutTopic : aboutPattern)(group, collection);
  return {
    label: group.label,
    head: [back, heading(group.label, lead)],
    body: html("div.group", memberList(members, level), html("div", facts)),
  };
}

function aboutTopic(topic, { level, topics, patterns }) {
  const noun = enumName(level);
  const search = link("search", { level: noun, topic: topic.id });
  const nearest = correlates(topic)
    .slice(0, CORRELATES)
    .map(({ id, correlation }) => [
      groupLink(level, "topic", topics[id]),
      asCorrelation(correlation),
    ]);
  return {
    lead: [
      `This topic is a main theme of ${count(topic.item_count, noun)}, its members. `,
      `Its share is ${asShare(topic.share)}: that much of an average ${noun}’s text is about it.`,
    ],
    facts: [
      html("p.within", html("a", { href: search }, "Search among its members")),
      html("h2", "Its words"),
      html("p.explained", topic.words.join(", ")),
      figures("Goes with", CORRELATION, ["Topic", "Correlation"], nearest),
      patternTable(
        "In patterns",
        patterns.filter((pattern) => pattern.topics.includes(topic.id)),
        level,
      ),
    ],
  };
}

function aboutPattern(pattern, { level, topics }) {
  return {
    lead: `${PATTERN} This one has ${count(pattern.item_count, "member")}.`,
    facts: figures(
      "Its topics",
      `A topic’s share ${SHARE}`,
      ["Topic", "Members", "Share"],
      pattern.topics.map((id) => topicRow(level, topics[id])),
    ),
  };
}

function topicRow(level, topic) {
  return [groupLink(level, "topic", topic), number(topic.item_count), asShare(topic.share)];
}

function patternTable(title, patterns, level) {
  const rows = patterns.map((each) => [groupLink(level, "pattern", each), number(each.item_count)]);
  return figures(title, PATTERN, ["Pattern", "Members"], rows);
}

/** A table of the first rows, under the sentence that explains it. The others fold away. */
function figures(title, sentence, columns, rows) {
  const table = (part) =>
    html(
      "table.figures",
      html(
        "thead",
        html(
          "tr",
          columns.map((name) => html("th", { scope: "col" }, name)),
        ),
      ),
      html(
        "tbody",
        part.map((cells) =>
          html(
            "tr",
            cells.map((cell) => html("td", cell)),
          ),
        ),
      ),
    );
  const rest = rows.slice(LISTED);
  const key = `${location.hash} ${title}`;
  const ontoggle = ({ target }) => (target.open ? unfolded.add(key) : unfolded.delete(key));
  return (
    rows.length && [
      html("h2", title),
      html("p.explained", sentence),
      table(rows.slice(0, LISTED)),
      rest.length &&
        html(
          "details",
          { open: unfolded.has(key), ontoggle },
          html("summary", `${number(rest.length)} more`),
          table(rest),
        ),
    ]
  );
}
