// The catalogue's own duplicates: in all, by pair of APIs, by pair of owners, and job by job.

import { overlaps } from "./api.js";
import { heading } from "./controls.js";
import { html, joined, prose } from "./dom.js";
import { itemLink } from "./explanation.js";
import { count, number } from "./format.js";
import { finding, matchList, paged, tabs } from "./overlap-list.js";
import { callOf } from "./results.js";
import { link } from "./router.js";
import { SCALES, scoreKey } from "./scores.js";
import { load, notice } from "./states.js";

const MOST = 100; // groups of each kind; the daemon gives as many pairs
const APIS_NAMED = 3;
const WAITING =
  "Comparing every operation with those of the other APIs. A large catalogue takes several seconds, or minutes on a busy machine. The work goes on if you open another view.";

const groupsOf = (wanted) => (found) => found.filter(({ kind }) => kind === wanted);

// The first is the default.
const PARTS = [
  {
    name: "jobs",
    label: "Jobs",
    meaning:
      "Each job is done by several APIs. Distinctive jobs that several owners have built come first.",
    rows: groupsOf("KIND_DUPLICATE"),
    draw: group,
  },
  {
    name: "apis",
    label: "Pairs of APIs",
    meaning: "APIs that do the same jobs. A distinctive job counts for more in the order.",
    rows: ([first]) => first.totals.api_pairs,
    draw: apiPair,
  },
  {
    name: "owners",
    label: "Pairs of owners",
    meaning:
      "Owners whose APIs do the same jobs. An API without an `owner` counts under its `provider`, and one with neither is not counted.",
    rows: ([first]) => first.totals.owner_pairs,
    draw: ownerPair,
  },
  {
    name: "versions",
    label: "Versions",
    meaning:
      "Operations that are repeated in versions or mirrors of one API. They are no duplicates.",
    rows: groupsOf("KIND_VERSION"),
    draw: group,
  },
  {
    name: "boilerplate",
    label: "Boilerplate",
    meaning: "Jobs that nearly any API has, such as a health check. They are no duplicates.",
    rows: groupsOf("KIND_BOILERPLATE"),
    draw: group,
  },
];

let kept; // `{generation, found, memory}`. An index never changes, so neither does its report.

function reportOf(generation) {
  if (kept?.generation !== generation) {
    // Without a signal, so that leaving the view does not throw the work away.
    const report = { generation, found: overlaps({ limit: MOST }), memory: new Map() };
    report.found.catch(() => kept === report && (kept = undefined));
    kept = report;
  }
  return kept;
}

export function duplicatesView({ generation }) {
  const region = html("div");
  async function draw(params) {
    const { found, memory } = reportOf(generation);
    return report(await found, params.get("part"), memory);
  }
  return {
    element: [
      heading("What is built twice?", "The jobs that more than one of the catalogue’s APIs do."),
      region,
    ],
    show: (params, signal) => load(region, signal, () => draw(params), WAITING),
  };
}

function report(found, name, memory) {
  if (!found.length) return notice("No duplicates", "No two APIs seem to do the same job.");
  const { group_count: jobs, operation_count: operations } = found[0].totals;
  const part = PARTS.find((each) => each.name === name) ?? PARTS[0];
  const rows = part.rows(found);
  const choices = PARTS.map((each, place) => {
    const size = each.rows(found).length;
    return {
      href: link("duplicates", { part: place ? each.name : null }),
      label: each.label,
      size: size < MOST ? number(size) : `top ${MOST}`,
      chosen: each === part,
    };
  });
  const compared = rows.flatMap(({ matches }) => matches ?? []);
  const draw = (row) => part.draw(row, memory);
  return [
    html(
      "div.tally",
      { role: "status" },
      html("b", `${count(jobs, "job")} built more than once`),
      html("p.muted", `In ${count(operations, "operation")}, counting an API’s versions once.`),
    ),
    tabs("Parts of the report", choices),
    html("h2.part", part.label),
    html("p.meaning", prose(part.meaning)),
    compared.length && scoreKey(SCALES.sameJob, compared),
    rows.length
      ? paged(html("ol.findings"), rows, draw, memory, part.name)
      : html("p.meaning", "This catalogue has none."),
    rows.length === MOST &&
      part.draw === group &&
      html("p.meaning", prose("For all of them, run `apikin overlap --format csv --limit 0`.")),
  ];
}

function group({ operation, matches, kind }, memory) {
  const { id, name, summary, service, service_name } = operation;
  const members = [operation, ...matches];
  const apis = new Map(
    members.map((each) => [each.service || each.id, each.service_name || each.name]),
  );
  const names = [...new Set(apis.values())];
  const rest = names.length - APIS_NAMED;
  const line = [
    html("span.size", count(apis.size, kind === "KIND_VERSION" ? "version" : "API")),
    html(
      "span.what",
      html("b", prose(summary || name)),
      html("small", names.slice(0, APIS_NAMED).join(", "), rest > 0 && " and others"),
    ),
  ];
  const leader = [
    itemLink(id, name),
    service && ["in ", itemLink(service, service_name)],
    service && callOf(operation),
  ];
  const key = `${kind} ${id}`;
  const body = () => [
    html("p.muted", "Each is compared with ", joined(leader, " ")),
    matchList(matches, memory, key),
  ];
  return finding(line, body, memory, key);
}

function apiPair({ one, other, one_name, other_name, ...shares }) {
  const side = (id, name) => [
    itemLink(id, name),
    one_name === other_name && [" ", html("code", id)],
  ];
  return pair([side(one, one_name), " and ", side(other, other_name)], shares);
}

function ownerPair({ one, other, ...shares }) {
  const sides = one === other ? ", among its own APIs" : [" and ", html("b", other)];
  return pair([html("b", one), sides], shares);
}

function pair(sides, { shared, examples }) {
  return html(
    "li.finding",
    html(
      "div.line",
      html("span.size", count(shared, "job")),
      html(
        "span.what",
        html("span", sides),
        html(
          "small",
          "Such as: ",
          joined(
            examples.map((each) => prose(each)),
            " · ",
          ),
        ),
      ),
    ),
  );
}
