// Why a result ranks where it does: its score by signal, and what matched.

import { firstOf } from "./controls.js";
import { html, joined } from "./dom.js";
import { percent, shortName } from "./format.js";
import { link } from "./router.js";

const WORDS_SHOWN = 8;
const WISHES_SHOWN = 3; // for each attribute
const ENDING = /^(e?[sd]?|ing)$/;

/** A bar as long as the score, divided by each signal's share of it. */
export function scoreBar({ score, explanation }) {
  const signals = Object.entries(explanation?.signals ?? {}).sort((a, b) => b[1] - a[1]);
  const parts = (signals.length ? signals : [["", 1]]).map(([name, share]) =>
    html("i", { "data-signal": name, "--size": score * Math.max(share, 0) }),
  );
  const legend = signals.map(([name, share]) =>
    html("li", { "data-signal": name }, `${name} `, html("span", percent(share))),
  );
  return html("div.score", html("b", score.toFixed(2)), html("div.bar", parts), html("ul", legend));
}

export function reasons({ words, wishes, operations, pattern }, level) {
  const rows = [
    ["Words", joined(words.slice(0, WORDS_SHOWN), ", ")],
    ...[...Map.groupBy(wishes, ({ attribute }) => attribute)].map(([name, group]) => [
      name,
      fit(group),
    ]),
    [
      "Calls",
      joined(
        operations.map(({ id, name }) => itemLink(id, name)),
        " · ",
      ),
    ],
    [
      "Topics",
      joined(
        pattern.map((topic) => topicLink(topic, level)),
        " · ",
      ),
    ],
  ];
  return definitions("dl.reasons", rows);
}

/** A list of `[term, nodes]`, without the rows that have no nodes. */
export function definitions(selector, rows) {
  const filled = rows.filter(([, nodes]) => nodes.length);
  return html(
    selector,
    filled.map(([term, nodes]) => [html("dt", term), html("dd", nodes)]),
  );
}

export const itemLink = (id, name) => html("a", { href: link("item", { id }), title: id }, name);

export function topicLink({ id, words }, level) {
  const href = link("topics", { level, topic: id });
  return html("a", { href, title: words.join(" ") }, words.slice(0, 2).join(" "));
}

/** `text` with the matched words marked. A word's last letters may differ, as its stem's would. */
export function marked(text, words = []) {
  const stems = words.map((word) => word.toLowerCase().replace(/(?<=.{3})(es|e|s)$/, ""));
  return text.split(/(\p{Lu}?[\p{Ll}\p{N}]+|\p{Lu}+(?!\p{Ll}))/u).map((piece) => {
    const word = piece.toLowerCase();
    const matches = stems.some(
      (stem) => word.startsWith(stem) && ENDING.test(word.slice(stem.length)),
    );
    return matches ? html("mark", piece) : piece;
  });
}

/** The best-met wishes, and a button for the rest. */
function fit(wishes) {
  const sorted = wishes.toSorted((a, b) => b.closeness - a.closeness);
  return firstOf(sorted.map(wish), WISHES_SHOWN, " ");
}

function wish({ wanted, found, closeness }) {
  const title = `Closeness ${closeness.toFixed(2)}`;
  const name = shortName(wanted);
  if (closeness === 1) return html("span.wish.met", { title }, `✓ ${name}`);
  if (!found) return html("span.wish.unmet", { title }, `✗ ${name}`);
  return html(
    "span.wish",
    { title },
    found === wanted ? `≈ ${name}` : `${name} ≈ ${shortName(found)}`,
  );
}
