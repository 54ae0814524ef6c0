// One service or operation: what it is, what it offers, and what is like it.

import { get } from "./api.js";
import { firstOf, strategyMenu } from "./controls.js";
import { fill, html, joined } from "./dom.js";
import { definitions, itemLink, topicLink } from "./explanation.js";
import { count, enumName, shortName } from "./format.js";
import { lattice } from "./lattice.js";
import { callOf, ranking } from "./results.js";
import { load } from "./states.js";

const FIRST_OPERATIONS = 8;
const FIRST_NEIGHBOURS = 5;
const MORE_OPERATIONS = 100;
const LONG_DESCRIPTION = 420; // characters
const ADVICE = "This strategy finds nothing like it. Try another.";

export function itemView(index) {
  const element = html("div");
  const neighbours = html("div");
  const strategies = strategyMenu(index.strategies);
  let drawnId;

  async function page(id, signal) {
    const item = await get("item", { id }, signal);
    const { topics } = index.collections.find(({ level }) => level === item.level);
    const diagram = html("div");
    load(diagram, null, () => lattice(item));
    drawnId = id;
    return [
      title(item),
      html(
        "div.columns",
        html("aside", details(item, topics), item.operation_count && operations(item)),
        html(
          "section",
          html("header.rule", html("h2", "Akin to it"), strategies.element),
          neighbours,
        ),
      ),
      html("section", html("header.rule", html("h2", "The lattice around it")), diagram),
    ];
  }

  return {
    element,
    show(params, signal) {
      const id = params.get("id") ?? "";
      const request = { ids: [id], strategy: strategies.set(params) };
      const isNew = id !== drawnId;
      if (isNew) {
        drawnId = null;
        fill(element);
        fill(neighbours);
        scrollTo(0, 0);
      }
      return Promise.all([
        isNew && load(element, signal, () => page(id, signal)),
        load(neighbours, signal, () =>
          ranking(request, params, signal, { advice: ADVICE, first: FIRST_NEIGHBOURS }),
        ),
      ]);
    },
  };
}

function title(item) {
  const { service, name, id, description, summary } = item;
  const origin = service
    ? ["Operation of ", itemLink(service, service), " ", callOf(item)]
    : ["Service ", html("code", id)];
  const text = description || summary;
  const opening = text.slice(0, text.lastIndexOf(" ", LONG_DESCRIPTION) + 1);
  const prose = html("p", text);
  if (text.length > LONG_DESCRIPTION) {
    fill(
      prose,
      opening,
      "… ",
      html("button.plain", { onclick: () => fill(prose, text) }, "Read on"),
    );
  }
  return html("header.heading", html("div.origin", origin), html("h1", name || id), prose);
}

function details(item, topics) {
  const level = enumName(item.level);
  const named = item.topics.map((id) => topics[id]).filter(Boolean);
  const attributes = Object.entries(item.attributes)
    .filter(([name]) => !["inputs", "outputs", "tags"].includes(name))
    .sort(([a], [b]) => a.localeCompare(b));
  return [
    html("header.rule", html("h2", "Details")),
    definitions("dl.details", [
      ["takes", firstOf(item.inputs.map(parameter))],
      ["returns", firstOf(item.outputs.map(parameter))],
      ["tags", firstOf(item.tags)],
      ...attributes.map(([name, { values }]) => [name, firstOf(values.map(shortName))]),
      [
        "topics",
        joined(
          named.map((topic) => topicLink(topic, level)),
          " · ",
        ),
      ],
    ]),
  ];
}

function parameter({ name, description, fields, concepts }) {
  const title = [description, fields.join(", "), ...concepts].filter(Boolean).join("\n");
  return html("code", { title }, name);
}

function operations({ id, operation_count }) {
  return [
    html("header.rule", html("h2", count(operation_count, "operation"))),
    operationPage({ level: "LEVEL_OPERATION", service: id, page_size: FIRST_OPERATIONS }),
  ];
}

function operationPage(query) {
  const region = html("div");
  load(region, null, async () => {
    const { items, next_page_token: page_token } = await get("items", query);
    const next = { ...query, page_token, page_size: MORE_OPERATIONS };
    const onclick = ({ target }) => target.replaceWith(operationPage(next));
    const rows = items.map((item) =>
      html(
        "li",
        itemLink(item.id, item.summary || item.name),
        callOf({ ...item, name: item.summary || item.name }),
      ),
    );
    return [
      html("ul.operations", rows),
      page_token && html("button.more", { onclick }, "Show more"),
    ];
  });
  return region;
}
