// Loading, empty and failed: the same three states in every part of the page.

import { fill, html } from "./dom.js";

export function notice(title, ...advice) {
  return html("div.notice", html("h3", title), html("p", advice));
}

/** Fills `region` with what `draw` resolves to. The old content stays until then: no flicker. */
export async function load(region, signal, draw) {
  region.setAttribute("aria-busy", "true");
  let content;
  try {
    content = await draw();
  } catch (error) {
    content = failure(error, () => load(region, signal, draw));
  }
  if (signal?.aborted) return;
  region.removeAttribute("aria-busy");
  fill(region, content);
}

export function failure(error, retry) {
  return html(
    "div.notice.failure",
    { role: "alert" },
    html("h3", "That did not work"),
    html("p", error.message),
    retry && html("button", { onclick: retry }, "Try again"),
  );
}
