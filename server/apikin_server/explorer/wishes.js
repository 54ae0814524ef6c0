// Ranks by a profile. Wishes that a level does not know stay in the address, for the other level.

import { post } from "./api.js";
import { collectionOf, heading, levelSwitch, strategyMenu } from "./controls.js";
import { html } from "./dom.js";
import { enumName } from "./format.js";
import { ranking } from "./results.js";
import { load, notice } from "./states.js";
import { profileOf, wishesIn, wishList, written } from "./wish-list.js";
import { wishPicker } from "./wish-picker.js";

const PROFILE_STRATEGIES = ["hybrid", "damask"];
const INVALID_ARGUMENT = 3;
const ADVICE = "Remove a wish, or rank another way.";
const CLUSTERS_ONLY =
  "This ranking looks only in the groups of similar items that lie nearest to your wishes. " +
  "Values that you did not ask for count against an item.";

export function wishesView(index) {
  const levels = levelSwitch(index, { n: null });
  const strategies = strategyMenu(
    index.strategies.filter((name) => PROFILE_STRATEGIES.includes(name)),
  );
  const picker = wishPicker();
  const region = html("div");
  const knownAt = new Map(index.collections.map(({ level }) => [level, new Map()]));

  async function answer({ level, attributes }, strategy, params, signal) {
    const wishes = wishesIn(params);
    if (!attributes.length) return notice("Nothing to wish for", "These items have no attributes.");
    if (!wishes.length)
      return notice("No wishes yet", "Tick a value, then add as many as you like.");
    const isKnown = knownAt.get(level);
    await check(wishes, level, isKnown, signal);
    const { true: known = [], false: unknown = [] } = Object.groupBy(wishes, (wish) =>
      isKnown.get(written(wish)),
    );
    const request = { level, strategy, ...profileOf(known, params) };
    return [
      html("h2", "Your wishes"),
      wishList(known, unknown, attributes, enumName(level), params),
      known.length
        ? [
            html("h2", "Best matches"),
            strategy === "damask" && html("p.explained", CLUSTERS_ONLY),
            await ranking(request, params, signal, { advice: ADVICE }),
          ]
        : notice("No wish applies here", "Add another, or go back to the other level."),
    ];
  }

  return {
    element: [
      heading(
        "Wishes",
        "Pick what a result should take, return or be. A near value counts for part of a wish.",
      ),
      html("div.rule", levels.element, strategies.element),
      html("div.columns.wishes", picker.element, region),
    ],
    show(params, signal) {
      const collection = collectionOf(index, params);
      levels.set(collection.level);
      const strategy = strategies.set(params);
      return Promise.all([
        picker.show(collection, params, signal),
        load(region, signal, () => answer(collection, strategy, params, signal)),
      ]);
    },
  };
}

/** Adds new wishes to `isKnown`. Each is asked alone, since one unknown wish fails a whole query. */
async function check(wishes, level, isKnown, signal) {
  const fresh = wishes.filter((wish) => !isKnown.has(written(wish)));
  if (!fresh.length) return;
  const requests = fresh.map(({ attribute, value }) => ({
    level,
    limit: 1,
    profile: { [attribute]: { values: [value] } },
  }));
  const { outcomes } = await post("recommend:batch", { requests }, signal);
  outcomes.forEach(({ error }, place) =>
    isKnown.set(written(fresh[place]), error?.code !== INVALID_ARGUMENT),
  );
}
