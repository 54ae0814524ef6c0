// Picks the values of one attribute: from its taxonomy, from a list, or as a number.

import { get } from "./api.js";
import { html } from "./dom.js";
import { number } from "./format.js";
import { load, notice } from "./states.js";

const PAGE_SIZE = 400;
const OPEN_ROOTS = 3; // with more roots than this, the tree starts folded

/** `onToggle(value)` reports a choice; `set(values)` says which are now chosen. */
export function valuePicker(level, attribute, onToggle) {
  if (attribute.kind === "KIND_NUMERIC")
    return { element: numberForm(attribute, onToggle), set() {} };
  const region = html("div.taxonomy", { onchange: ({ target }) => onToggle(target.value) });
  const oninput = () => list(box.value.trim());
  const box = html("input", {
    type: "search",
    placeholder: "Find a value",
    "aria-label": "Find a value",
    oninput,
  });
  let chosen = [];
  let controller;

  async function list(search) {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    const query = { level, attribute: attribute.name, search, page_size: PAGE_SIZE };
    await load(region, signal, async () =>
      tree(await get("values", query, signal), search, chosen),
    );
  }

  list("");
  return {
    element: [box, region],
    set(values) {
      chosen = values;
      for (const tick of region.querySelectorAll("input"))
        tick.checked = chosen.includes(tick.value);
    },
  };
}

function tree({ values, total_size }, search, chosen) {
  if (!values.length) return notice("No such value", "Try fewer letters.");
  const listed = new Set(values.map(({ value }) => value));
  const below = Map.groupBy(values, ({ parent }) => (listed.has(parent) ? parent : null));
  const holdsChoice = ({ value }) =>
    below.get(value)?.some((each) => chosen.includes(each.value) || holdsChoice(each));

  function branch(entry, unfolded) {
    const { value, label, item_count } = entry;
    const tick = html("input", { type: "checkbox", value, checked: chosen.includes(value) });
    const row = html(
      "label",
      { title: value },
      tick,
      html("span", label),
      html("small", number(item_count)),
    );
    if (!below.has(value)) return html("li", row);
    const open = Boolean(search || unfolded || holdsChoice(entry));
    const children = html(
      "ul",
      below.get(value).map((child) => branch(child, false)),
    );
    return html(
      "li",
      row,
      html("details", { open }, html("summary", { "aria-label": `Kinds of ${label}` }), children),
    );
  }

  const roots = below.get(null) ?? [];
  const rest = total_size - values.length;
  return [
    html(
      "ul",
      roots.map((root) => branch(root, roots.length <= OPEN_ROOTS)),
    ),
    rest && html("p.status", `Search to reach ${number(rest)} rarer values.`),
  ];
}

function numberForm({ name, examples }, onToggle) {
  const placeholder = `Such as ${examples.slice(0, 3).join(", ")}`;
  const box = html("input", {
    type: "number",
    step: "any",
    required: true,
    placeholder,
    "aria-label": name,
  });
  function onsubmit(event) {
    event.preventDefault();
    onToggle(box.value);
    box.value = "";
  }
  return html("form.toolbar", { onsubmit }, box, html("button", "Wish"));
}
