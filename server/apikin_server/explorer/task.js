// A task's toolset: an operation for each step, after those that supply its inputs.

import { recommend } from "./api.js";
import { heading } from "./controls.js";
import { html, prose } from "./dom.js";
import { definitions, itemLink } from "./explanation.js";
import { finder } from "./finder.js";
import { count, enumName } from "./format.js";
import { limitOf, moreLink, MOST, poorFit, reading, resultList } from "./results.js";
import { SCALES, scoreKey } from "./scores.js";
import { notice } from "./states.js";

const FIRST_RUNNERS_UP = 5;
const ROOM_FOR_THE_SET = 50; // results asked for beyond the runners-up

export function taskView(index) {
  if (!index.strategies.includes("toolset")) {
    const advice = prose("This index is too old to plan a task. Run `apikin build` again.");
    return { element: heading("Plan a task", advice) };
  }
  return finder(index, {
    title: "Plan a task",
    placeholder: "Do this, then do that",
    strategy: () => "toolset",
    draw: ({ request, params, signal }) =>
      request.text
        ? toolset(request, limitOf(params, FIRST_RUNNERS_UP), signal)
        : notice(
            "Describe a whole task",
            "For example, “find a hotel, then send a text message”. ",
            "Each step gets an operation, after any that must be called first for its inputs.",
          ),
  });
}

async function toolset(request, runnersUp, signal) {
  const limit = Math.min(runnersUp + ROOM_FOR_THE_SET, MOST);
  const reply = await recommend({ ...request, limit }, signal);
  const { results } = reply;
  if (!results.length) {
    return [reading(reply), notice("Nothing matches", "Try other words, or fewer filters.")];
  }
  const level = enumName(reply.level);
  const [set, others] = [results.filter((r) => r.step), results.filter((r) => !r.step)];
  const place = (step) => request.text.toLowerCase().indexOf(step.toLowerCase());
  const steps = [...Map.groupBy(set, ({ step }) => step)].sort(([a], [b]) => place(a) - place(b));
  const list = (rows) => resultList(rows, level, (row) => supplied(row, results), SCALES.step);
  const size = `${count(set.length, level)} for ${count(steps.length, "step")}. `;
  return [
    html(
      "p.status",
      { role: "status" },
      set.length && size,
      "A step is left out if nothing comes near it, or if another step’s result does it too.",
    ),
    reading(reply),
    !set.length && poorFit({ score: 0 }, "No step has a likely result. Try other words."),
    scoreKey(SCALES.step, results),
    steps.map(([step, members], at) => stepSection(`Step ${at + 1}: ${step}`, members, list)),
    others.length &&
      html(
        "section.runners-up",
        html("h2", "Runners-up"),
        html("p.muted", "Not part of the set. Look here if a step’s result is wrong."),
        list(others.slice(0, runnersUp)),
        others.length > runnersUp && moreLink(runnersUp),
      ),
  ];
}

function stepSection(title, members, list) {
  const feeds = (supplier, consumer) => supplier.supplies.some(({ id }) => id === consumer.id);
  const main = members.find((each) => !members.some((other) => feeds(each, other))) ?? members[0];
  const [seen, ordered] = [new Set(), []];
  const visit = (member) => {
    if (seen.has(member)) return;
    seen.add(member);
    members.filter((other) => feeds(other, member)).forEach(visit);
    ordered.push(member);
  };
  [main, ...members].forEach(visit);
  const before = ordered.filter((each) => each !== main);
  return html(
    "section.step",
    html("h2", title),
    poorFit(main, "This is only the nearest for this step."),
    before.length && [
      html("p.role", "Call first, unless you already have what they supply"),
      html("div.prerequisites", list(before)),
      html("p.role", "Then call"),
    ],
    list([main]),
  );
}

/** What a result gives to the others. */
function supplied({ supplies }, results) {
  const lines = supplies.map(({ id, input }) => {
    const name = results.find((each) => each.id === id)?.name || id;
    return html("div", input ? html("code", input) : "something needed", " to ", itemLink(id, name));
  });
  return definitions("dl.reasons.supplies", [["Supplies", lines]]);
}
