// A ranking, as every view shows it.

import { recommend } from "./api.js";
import { html, joined } from "./dom.js";
import { itemLink, marked, reasons, scoreBar } from "./explanation.js";
import { count, duration, enumName } from "./format.js";
import { linkWith } from "./router.js";
import { notice } from "./states.js";

const PAGE = 10;
const MOST = 1000; // the daemon's limit

/** Asks for as many results as the address's `n`. `advice` is shown if there are none. */
export async function ranking(request, params, signal, { advice, action, first = PAGE }) {
  const limit = Math.min(Number(params.get("n")) || first, MOST);
  const started = performance.now();
  const reply = await recommend({ ...request, limit }, signal);
  const roundTrip = (performance.now() - started) / 1000;
  const { results, unknown_terms: unknown } = reply;
  const level = enumName(reply.level);
  const more = results.length === limit && limit < MOST;
  return [
    html(
      "p.status",
      { role: "status" },
      html("span", more && "The first ", count(results.length, level)),
      html("span", html("b", duration(reply.server_time)), " in the daemon"),
      html("span", `${duration(roundTrip)} round trip`),
      unknown.length &&
        request.text &&
        html(
          "span.unknown",
          "Not in the index: ",
          joined(
            unknown.map((term) => html("s", term)),
            " ",
          ),
        ),
    ),
    results.length ? resultList(results, level, action) : notice("Nothing matches", advice),
    more && html("a.more", { href: linkWith({ n: limit * 2 }) }, "Show more"),
  ];
}

/** `action(result)` may add a link to each. */
export function resultList(results, level, action) {
  return html(
    "ol.results",
    results.map((result) => resultRow(result, level, action)),
  );
}

export function resultRow(result, level, action) {
  const { id, name, summary, service, service_name, explanation, collapsed } = result;
  const title = itemLink(id, marked(name || id, explanation?.words));
  title.classList.add("name");
  const origin = service
    ? [itemLink(service, service_name), " ", callOf(result)]
    : html("code", id);
  return html(
    "li.result",
    html(
      "div",
      html("h3", title, " ", html("span.origin", origin)),
      summary && summary !== name && html("p.summary", marked(summary, explanation?.words)),
      explanation && reasons(explanation, level),
      collapsed.length && versions(collapsed),
      action?.(result),
    ),
    scoreBar(result),
  );
}

/** What follows the service in an operation's id, such as `GET /pets`, unless it is the name. */
export function callOf({ id, service, name }) {
  const call = id.slice(service.length + 1);
  return call !== name && html("code", call);
}

function versions(ids) {
  return html(
    "details.versions",
    html("summary", count(ids.length, "other version")),
    html(
      "ul",
      ids.map((id) => html("li", itemLink(id, html("code", id)))),
    ),
  );
}
