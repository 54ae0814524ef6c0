// Ranks by a profile. The address holds each wish as `want=ATTRIBUTE=VALUE`, like the command line.

import { collectionOf, heading, levelSwitch, removable, strategyMenu } from "./controls.js";
import { fill, html } from "./dom.js";
import { enumName, shortName } from "./format.js";
import { ranking } from "./results.js";
import { current, go, linkWith } from "./router.js";
import { load, notice } from "./states.js";
import { valuePicker } from "./taxonomy.js";

const PROFILE_STRATEGIES = ["hybrid", "damask"];
const KINDS = ["semantic", "categorical", "numeric"];
const ADVICE = "Remove a wish, or try the other strategy.";

export function wishesView(index) {
  const levels = levelSwitch(index, { want: null, attribute: null });
  const strategies = strategyMenu(
    index.strategies.filter((name) => PROFILE_STRATEGIES.includes(name)),
  );
  const menu = html("select", { onchange: () => go(linkWith({ attribute: menu.value })) });
  const [values, chips, region] = [html("div"), html("p.chips"), html("div")];
  let picker;
  return {
    element: [
      heading(
        "Wish for a service",
        "Pick what it should take, return or be. A near value counts for part of a wish.",
      ),
      html(
        "div.columns",
        html("aside", html("header.rule", html("label.menu", "Attribute", menu)), values),
        html("section", html("header.rule", levels.element, strategies.element), chips, region),
      ),
    ],
    show(params, signal) {
      const { level, attributes } = collectionOf(index, params);
      const usable = KINDS.flatMap((kind) =>
        attributes.filter((each) => enumName(each.kind) === kind),
      );
      const attribute = usable.find(({ name }) => name === params.get("attribute")) ?? usable[0];
      const wants = params.getAll("want");
      levels.set(level);
      const request = { level, profile: profileOf(wants), strategy: strategies.set(params) };
      if (!attribute)
        return fill(region, notice("Nothing to wish for", "These items have no attributes."));
      if (picker?.attribute !== attribute) {
        picker = {
          attribute,
          ...valuePicker(level, attribute, (value) => toggle(`${attribute.name}=${value}`)),
        };
        fill(values, picker.element);
        fill(menu, options(usable)).value = attribute.name;
      }
      picker.set(request.profile[attribute.name]?.values ?? []);
      fill(chips, wants.map(chip));
      return load(region, signal, () =>
        wants.length
          ? ranking(request, params, signal, { advice: ADVICE })
          : notice("No wishes yet", "Tick a value, then add others from any attribute."),
      );
    },
  };
}

function options(attributes) {
  return [...Map.groupBy(attributes, ({ kind }) => enumName(kind))].map(([label, group]) =>
    html(
      "optgroup",
      { label },
      group.map(({ name }) => html("option", { value: name }, name)),
    ),
  );
}

function parts(want) {
  const [attribute, ...rest] = want.split("=");
  return { attribute, value: rest.join("=") };
}

function profileOf(wants) {
  const groups = [...Map.groupBy(wants.map(parts), ({ attribute }) => attribute)];
  return Object.fromEntries(
    groups.map(([name, group]) => [name, { values: group.map(({ value }) => value) }]),
  );
}

function toggled(want) {
  const wants = current().params.getAll("want");
  return linkWith({
    want: wants.includes(want) ? wants.filter((other) => other !== want) : [...wants, want],
  });
}

const toggle = (want) => go(toggled(want));

function chip(want) {
  const { attribute, value } = parts(want);
  return removable(toggled(want), `${attribute}: ${shortName(value)}`);
}
