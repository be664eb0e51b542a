// The list of past runs.

import { call } from "./api.js";
import { confirmed, reporting } from "./dialogs.js";
import { byId, h, say, sync } from "./dom.js";
import { markCurrent } from "./frame.js";
import { coalesced, poll } from "./pacing.js";
import { tool } from "./widgets.js";
import { moment } from "./words.js";

const PAGE = 30;
let pages = 1;
let unsettled = false;
let erased;

export const whenErased = (listener) => (erased = listener);

export const refresh = coalesced(async () => {
  try {
    const { runs, more } = await newest();
    unsettled = runs.some(({ status }) => status === "running");
    const brief = ({ id, query, status, created_at }) => [id, { id, query, status, created_at }, row];
    sync(byId("runs"), runs.map(brief));
    say(byId("no-runs"), !runs.length && "Your questions will be listed here.");
    byId("older").hidden = !more;
    markCurrent();
  } catch (error) {
    unsettled = true;
    say(byId("no-runs"), error.message);
  }
});

async function newest() {
  const runs = [];
  let after = null;
  do {
    const page = await call("GET", `runs?limit=${PAGE}${after ? `&after=${after}` : ""}`);
    runs.push(...page.data);
    after = page.next;
  } while (after && runs.length < pages * PAGE);
  return { runs, more: Boolean(after) };
}

function row({ id, query, status, created_at }) {
  const erase = reporting(async () => {
    if (!(await confirmed("Erase", "run", query))) return;
    await call("DELETE", `runs/${id}`);
    erased(id);
    refresh();
  });
  const mark = status !== "completed" && h(`span.dot.${status}`, { role: "img", "aria-label": status });
  const title = `${query}\n${moment(created_at)}, ${status}`;
  const link = h("a", { href: `#/runs/${id}`, title }, h("span", { dir: "auto" }, query), mark);
  return h("li", link, tool("trash", "Erase", erase));
}

byId("older").addEventListener("click", () => {
  pages += 1;
  refresh();
});
addEventListener("focus", refresh);
poll(refresh, 5000, () => unsettled);
