// The list of the user's documents and fact files.

import { call } from "./api.js";
import { confirmed, reporting } from "./dialogs.js";
import { byId, h, sync } from "./dom.js";
import { icon } from "./icons.js";
import { coalesced, poll } from "./pacing.js";
import { acceptFiles } from "./uploads.js";
import { badge, notice, tool } from "./widgets.js";
import { bytes, count, number } from "./words.js";

const MOST_SHOWN = 200;
const WORTH_FILTERING = 8;
const STATUSES = { ready: ["good", "Ready"], pending: ["busy", "In progress"], failed: ["bad", "Failed"] };
let sources = [];
let unsettled = false;

export const refresh = coalesced(
  async () => {
    try {
      sources = await everything();
      unsettled = sources.some(({ status }) => status === "pending");
      draw();
    } catch (error) {
      unsettled = true;
      sync(byId("sources"), [["error", error.message, (message) => notice("bad", message)]]);
    }
  },
  (took) => 3 * took,
);

/** Those that need attention first, then by name. */
async function everything() {
  const found = new Map();
  for (let after = "0"; after; ) {
    const page = await call("GET", `sources?limit=1000&after=${after}`);
    page.data.forEach((source) => found.set(source.id, source));
    after = page.next;
  }
  const ready = ({ status }) => Number(status === "ready");
  return [...found.values()].sort((a, b) => ready(a) - ready(b) || a.name.localeCompare(b.name));
}

function draw() {
  const wanted = byId("filter").value.trim().toLowerCase();
  const matching = sources.filter(({ name }) => name.toLowerCase().includes(wanted));
  const pending = sources.filter(({ status }) => status === "pending").length;
  byId("source-count").textContent = count(sources.length, "file") + (pending ? `, ${number(pending)} in progress` : "");
  byId("filter").hidden = sources.length < WORTH_FILTERING && !wanted;
  const more = matching.length - MOST_SHOWN;
  const none = wanted ? "No file has that in its name." : "Nothing yet. Add a file, then ask about it.";
  const remark = more > 0 ? `${number(more)} more. Filter by name to find them.` : !matching.length && none;
  sync(byId("sources"), [
    ...matching.slice(0, MOST_SHOWN).map((source) => [source.id, source, row]),
    remark && ["remark", remark, () => h("p.hint", { role: "listitem" }, remark)],
  ]);
}

function row({ id, name, status, error, kind, bytes: size, passages, facts }) {
  const remove = reporting(async () => {
    if (!(await confirmed("Remove", "file", name))) return;
    await call("DELETE", `sources/${id}?wait=false`);
    refresh();
  });
  const held = [passages && count(passages, "passage"), facts && count(facts, "fact"), size && bytes(size)];
  return h(
    "div.row",
    { role: "listitem" },
    icon(kind === "facts" ? "graph" : "file"),
    h("div", h("b", { dir: "auto" }, name), h("p.hint", error ?? held.filter(Boolean).join(" · "))),
    badge(...STATUSES[status]),
    tool("trash", `Remove ${name}`, remove),
  );
}

byId("filter").addEventListener("input", draw);
acceptFiles(refresh);
poll(refresh, 500, () => unsettled && !byId("documents").hidden);
