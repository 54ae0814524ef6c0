// The daemon's JSON API. Paths are relative, so the page also works under a proxy's prefix.

import { askForToken, storedToken } from "./token.js";

export async function get(path, query, signal) {
  return (await call(`v1/${path}?${new URLSearchParams(query)}`, { signal })).json();
}

/** Also announces the build that answered, as a `generation` event on the window. */
export async function recommend(request, signal) {
  const reply = await (await post("v1/recommend", { ...request, explain: true }, signal)).json();
  dispatchEvent(new CustomEvent("generation", { detail: reply.generation }));
  return reply;
}

export async function overlaps(request, signal) {
  const text = await (await post("v1/overlaps", request, signal)).text();
  const lines = text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const failure = lines.find((line) => line.error);
  if (failure) throw new Error(failure.error.message);
  return lines;
}

function post(url, request, signal) {
  const headers = { "Content-Type": "application/json" };
  return call(url, { method: "POST", headers, body: JSON.stringify(request), signal });
}

async function call(url, options) {
  const token = storedToken();
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new Error("The daemon did not answer. Check that `apikin serve` is still running.");
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForToken(token))) return call(url, options);
  const body = await response.json().catch(() => null); // a proxy's errors are not JSON
  throw new Error(body?.error?.message ?? `The daemon answered with HTTP ${response.status}.`);
}
