// Which services are alive, and their backlog.

import { call } from "./api.js";
import { byId, h, say, sync } from "./dom.js";
import { coalesced, poll } from "./pacing.js";
import { badge, emblem } from "./widgets.js";
import { count, nodeName, number } from "./words.js";

/** In the order that a run meets them. Any other service is a branch, which describes itself. */
const STAGES = new Map([
  ["gateway", "Serves the API and this page"],
  ["cache", "Gives earlier answers again"],
  ["planner", "Chooses who is asked"],
  ["aggregator", "Gathers the results"],
  ["thinking", "Reasons again when confidence is low"],
  ["merger", "Writes one answer from several"],
  ["critic", "Checks the answer against its evidence"],
  ["ingest", "Reads documents and fact files"],
]);

export const refresh = coalesced(async () => {
  try {
    const { data } = await call("GET", "services");
    const stopped = data.filter(({ replicas }) => !replicas).map(({ name }) => name);
    const waiting = data.reduce((sum, service) => sum + service.waiting, 0);
    const health = stopped.length ? `Not running: ${stopped.join(", ")}.` : `All ${data.length} services are running.`;
    say(byId("health"), `${health} ${waiting ? `${count(waiting, "task")} waiting.` : "Nothing is waiting."}`);
    const stages = [...STAGES.keys()].flatMap((name) => data.filter((service) => service.name === name));
    sync(byId("roster"), [
      ["branches", data.filter(({ name }) => !STAGES.has(name)), (each) => table("Experts and branches", each)],
      ["stages", stages, (each) => table("Stages", each)],
    ]);
  } catch (error) {
    say(byId("health"), error.message);
    sync(byId("roster"), []);
  }
});

function table(title, services) {
  const headings = [title, "Status", "At work", "Waiting"].map((name) => h("th.label", { scope: "col" }, name));
  return h("table.services", h("thead", h("tr", headings)), h("tbody", services.map(row)));
}

function row({ name, description, replicas, working, waiting }) {
  const about = h("div", h("b", nodeName(name)), h("p.hint", description ?? STAGES.get(name)));
  const status = replicas ? badge("good", replicas > 1 ? count(replicas, "replica") : "Running") : badge("bad", "Stopped");
  const figures = [working, waiting].map((value) => h(value ? "td" : "td.hint", number(value)));
  return h("tr", h("th", { scope: "row", title: name }, h("div.named", emblem(name), about)), h("td", status), figures);
}

poll(refresh, 2000, () => !byId("services").hidden);
