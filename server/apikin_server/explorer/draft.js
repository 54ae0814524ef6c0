// Checks a description that is not in the index against those that are.

import { overlaps } from "./api.js";
import { heading, removable } from "./controls.js";
import { fill, html } from "./dom.js";
import { count, number } from "./format.js";
import { ranking, resultList } from "./results.js";
import { current, go, link, linkWith } from "./router.js";
import { load } from "./states.js";

const MOST_MEBIBYTES = 60; // the daemon's limit
const OPEN_OVERLAPS = 5;
const VERDICTS = {
  KIND_DUPLICATE: "Already offered",
  KIND_VERSION: "In another version",
  KIND_BOILERPLATE: "Boilerplate",
  KIND_UNCHANGED: "Unchanged",
  KIND_UNSPECIFIED: "New",
};

let draft; // a File, which outlives the view so that Back returns to its report

export function takeDroppedDrafts() {
  const carriesFile = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    check(event.dataTransfer.files[0]);
  });
}

function check(file) {
  draft = file;
  go(current().view === "draft" ? linkWith({ n: null }) : link("draft"));
}

export function draftView() {
  const picker = html("input", {
    type: "file",
    onchange() {
      check(picker.files[0]);
      picker.value = ""; // so that the same file can be picked again once edited
    },
  });
  const prompt = html("span");
  const zone = html("label.dropzone", picker, prompt);
  const report = html("div");
  return {
    element: [
      heading(
        "Does it exist already?",
        "See which of a draft’s operations the catalogue offers. The draft goes only to this daemon, which does not keep it.",
      ),
      zone,
      report,
    ],
    show(params, signal) {
      zone.classList.toggle("holding", Boolean(draft));
      if (!draft)
        return fill(
          prompt,
          html("b", "Drop a description here"),
          "or pick a file, in any format that the builder reads",
        );
      fill(prompt, html("b", draft.name), "Drop or pick another");
      return load(report, signal, () => findings(params, signal));
    },
  };
}

async function findings(params, signal) {
  const exclude = params.getAll("exclude");
  const request = { file: { name: draft.name, content: await base64(draft) }, exclude };
  const action = ({ id, collapsed }) =>
    html(
      "a.action",
      { href: linkWith({ exclude: [...exclude, id, ...collapsed] }) },
      "Leave out, as my earlier version",
    );
  const advice = "No service shares the draft’s words.";
  const similar = await ranking(request, params, signal, { advice, action });
  const operations = html("div");
  await load(operations, signal, async () => verdicts(await overlaps(request, signal)));
  const chips = exclude.map((id) =>
    removable(linkWith({ exclude: exclude.filter((other) => other !== id) }), id),
  );
  return [
    chips.length && html("p.chips", "Left out", chips),
    html("section", html("header.rule", html("h2", "Its operations")), operations),
    html("section", html("header.rule", html("h2", "Similar services")), similar),
  ];
}

function verdicts(found) {
  const duplicates = found.filter(({ kind }) => kind === "KIND_DUPLICATE");
  const opened = duplicates.slice(0, OPEN_OVERLAPS);
  const tally = `Already offered by other APIs: ${number(duplicates.length)} of ${count(found.length, "operation")}`;
  return [
    html("p.status", { role: "status" }, tally),
    found[0].warnings.map((warning) => html("p.muted", `Warning: ${warning}`)),
    found.map((overlap) => verdict(overlap, opened.includes(overlap))),
  ];
}

function verdict({ operation, matches, kind }, open) {
  const line = [
    html("span.verdict", { "data-kind": kind }, VERDICTS[kind]),
    html("b", operation.name),
    operation.summary !== operation.name && html("span.muted", operation.summary),
  ];
  if (!matches.length) return html("div.overlap", html("div", line));
  return html("details.overlap", { open }, html("summary", line), resultList(matches, "operation"));
}

function base64(file) {
  if (file.size > MOST_MEBIBYTES << 20)
    throw new Error(`A draft may have at most ${MOST_MEBIBYTES} MiB.`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () =>
      reject(new Error(`${file.name} is a folder, or has changed. Pick the file again.`));
    reader.readAsDataURL(file);
  });
}
