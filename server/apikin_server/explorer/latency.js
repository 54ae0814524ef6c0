// The daemon's own measurements, refreshed every second.

import { get } from "./api.js";
import { heading } from "./controls.js";
import { fill, html } from "./dom.js";
import { count, duration, number } from "./format.js";
import { failure, notice } from "./states.js";

const PERIOD_MS = 1000;
const KEPT_SAMPLES = 60;
const LABEL_EVERY = 4; // buckets

export function latencyView() {
  const region = html("div");
  const samples = [];

  async function refresh(signal) {
    try {
      const metrics = await get("metrics", {}, signal);
      // This view's own calls would drown the others.
      const series = metrics.latencies.filter(({ method }) => method !== "GetMetrics");
      const calls = series.reduce((sum, each) => sum + Number(each.count), 0);
      samples.push({ calls, at: performance.now() / 1000 });
      samples.splice(0, samples.length - KEPT_SAMPLES - 1);
      fill(region, overview(metrics, samples), distributions(series));
    } catch (error) {
      if (!signal.aborted) fill(region, failure(error));
    }
  }

  function poll(signal) {
    setTimeout(async () => {
      if (signal.aborted) return;
      if (!document.hidden) await refresh(signal);
      poll(signal);
    }, PERIOD_MS);
  }

  return {
    element: [
      heading(
        "Latency",
        "The daemon’s own time for each call since it started, without transport. Run ",
        html("code", "apikin bench"),
        " and watch.",
      ),
      region,
    ],
    show: (_, signal) => refresh(signal).then(() => poll(signal)),
  };
}

function overview({ uptime, workers, index_age, reloads, errors }, samples) {
  // A restarted daemon counts from zero again, hence the floor.
  const rates = samples
    .slice(1)
    .map(
      ({ calls, at }, last) => Math.max(0, calls - samples[last].calls) / (at - samples[last].at),
    );
  const failed = Object.entries(errors).map(([code, calls]) => `${number(calls)} ${code}`);
  const facts = [
    `Up ${duration(uptime)}`,
    count(workers, "worker"),
    `index ${duration(index_age)} old`,
    count(reloads, "reload"),
    failed.length ? `errors: ${failed.join(", ")}` : "no errors",
  ];
  const minute = [...Array(KEPT_SAMPLES - rates.length).fill(0), ...rates];
  return [
    html(
      "div.series",
      html(
        "div",
        html("h3", "Calls a second"),
        html(
          "dl.numbers",
          figure("now", number(Math.round(minute.at(-1)))),
          figure("peak", number(Math.round(Math.max(...minute)))),
        ),
      ),
      bars(minute, (place) => ({ label: place % 15 ? "" : `${KEPT_SAMPLES - place} s ago` })),
    ),
    html(
      "p.status",
      facts.map((fact) => html("span", fact)),
    ),
  ];
}

function distributions(series) {
  if (!series.length) return notice("No calls yet", "Search for something, and come back.");
  const ranks = ({ strategy }) => Number(Boolean(strategy));
  return series.sort((a, b) => ranks(b) - ranks(a)).map(distribution);
}

function distribution(latency) {
  const { method, strategy, buckets } = latency;
  const describe = (place) => {
    const { upper_bound: bound, count: calls } = buckets[place];
    const title = `${count(calls, "call")} ${bound ? `up to ${duration(bound)}` : "above that"}`;
    return { title, label: bound && place % LABEL_EVERY === 2 ? `≤ ${duration(bound)}` : "" };
  };
  return html(
    "div.series",
    html(
      "div",
      html(
        "h3",
        method,
        html("span.origin", [strategy, count(latency.count, "call")].filter(Boolean).join(" · ")),
      ),
      html(
        "dl.numbers",
        ["p50", "p90", "p99"].map((name) => figure(name, duration(latency[name]))),
      ),
    ),
    bars(
      buckets.map((bucket) => Number(bucket.count)),
      describe,
    ),
  );
}

const figure = (name, value) => html("div", html("dt", name), html("dd", value));

function bars(values, describe) {
  const tallest = Math.max(...values) || 1;
  const columns = values.map((value, place) => {
    const { title, label } = describe(place);
    const size = value && Math.max(value / tallest, 0.04); // one slow call must still show
    return html("i", { title, "data-label": label, "--size": size });
  });
  return html("div.histogram", { "aria-hidden": "true" }, columns);
}
