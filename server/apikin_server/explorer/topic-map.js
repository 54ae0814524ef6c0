// Draws topics as dots, joined by their strongest correlations.

import { fill, html, onWidth, svg } from "./dom.js";
import { linkWith } from "./router.js";
import { layOut, strongestLinks } from "./topic-layout.js";

const LARGEST_RADIUS = 14;
const LABEL_LENGTH = 13; // characters that fit a cell
const BEND = 0.12; // keeps a long line off the dots between its ends

/** `select(topic)` tints every dot by its correlation with that topic. */
export function topicMap(topics) {
  const links = strongestLinks(topics);
  const largest = Math.max(...topics.map(({ share }) => share));
  const strongest = Math.max(...links.map(({ weight }) => weight));
  const paths = links.map(({ weight }) => svg("path", { "--weight": weight / strongest }));
  const nodes = topics.map((topic) => node(topic, largest));
  const drawing = svg("svg", { width: "100%", role: "group", "aria-label": "Map of topics" });
  const element = html("div.map", drawing);
  onWidth(element, (width) => {
    const { points, height } = layOut(topics.length, links, width);
    points.forEach(({ x, y }, id) => nodes[id].setAttribute("transform", `translate(${x} ${y})`));
    links.forEach(({ a, b }, place) => paths[place].setAttribute("d", arc(points[a], points[b])));
    fill(drawing, paths, nodes).setAttribute("height", height);
  });

  function select(chosen) {
    const peak = chosen && Math.max(...chosen.correlations.filter((_, id) => id !== chosen.id).map(Math.abs));
    nodes.forEach((each, id) => {
      const isChosen = id === chosen?.id;
      each.setAttribute("href", linkWith({ topic: isChosen ? null : id }));
      each.ariaCurrent = isChosen ? "true" : null;
      each.style.setProperty("--tint", chosen ? Math.max(0, chosen.correlations[id] / peak || 0) : 0.7);
    });
    links.forEach(({ a, b }, place) => paths[place].classList.toggle("lit", [a, b].includes(chosen?.id)));
  }

  return { element, select };
}

function node({ words, share }, largest) {
  const radius = Math.max(3, LARGEST_RADIUS * Math.sqrt(share / largest));
  const lines = words.slice(0, 2).map((word, line) =>
    svg("text", { y: radius + 13 * (line + 1) }, word.length > LABEL_LENGTH ? `${word.slice(0, LABEL_LENGTH - 1)}…` : word),
  );
  return svg("a", svg("title", words.join(" ")), svg("circle", { r: radius }), lines);
}

function arc(from, to) {
  const x = (from.x + to.x) / 2 + BEND * (to.y - from.y);
  const y = (from.y + to.y) / 2 - BEND * (to.x - from.x);
  return `M${from.x} ${from.y}Q${x} ${y} ${to.x} ${to.y}`;
}
