// The panel that shows how a run is being answered: its totals, its timeline and its stages.

import { now } from "./api.js";
import { byId, h, sync } from "./dom.js";
import { poll } from "./pacing.js";
import { stages } from "./stages.js";
import { atWork } from "./steps.js";
import { badge, hue, notice } from "./widgets.js";
import { capital, duration, moment, nodeName, number, percent } from "./words.js";

const TONES = { running: "busy", completed: "good", partial: "doubt", failed: "bad" };
const ROOM_FOR_A_STAGE = 160;
const work = byId("work");
const list = h("ol.stages");
let shown = null;
let followed = null;

export function show(run) {
  if (run !== shown) {
    sync(list, []);
    work.scrollTo(0, 0);
  }
  shown = run;
  document.body.classList.toggle("with-run", Boolean(run));
  if (!run) return sync(work, []);
  const { state } = run;
  const { id, mode, created_at, trace_id, usage, confidence, notes } = state;
  const status = run.gone ? "erased" : state.status;
  sync(byId("run-status"), [["", status, () => badge(TONES[status] ?? "quiet", capital(status))]]);
  sync(list, stages(run));
  sync(work, [
    ["totals", { usage, confidence }, totals],
    state.error && ["error", state.error, ({ code, message }) => notice("bad", h("code", code), " ", message)],
    ["timeline", { id, done: state.agent_history, open: atWork(state) }, (data) => timeline(created_at, data)],
    ["stages", 0, () => list],
    notes.length && ["notes", notes, () => h("div", notes.map((each) => notice("doubt", each)))],
    ["about", { id, mode, created_at, trace_id }, about],
  ]);
  for (const draft of list.querySelectorAll("[data-draft]")) {
    draft.textContent = run.drafts.get(draft.dataset.draft)?.text.slice(-400).trim() ?? "";
  }
  tick();
  keepInView(list.querySelector("[data-status=working]"));
}

/** Once for each stage, and not while the user is reading the panel. */
function keepInView(stage) {
  if (stage && stage !== followed && !work.matches(":hover, :focus-within")) {
    const below = stage.getBoundingClientRect().top + ROOM_FOR_A_STAGE - work.getBoundingClientRect().bottom;
    work.scrollBy(0, Math.max(0, below));
  }
  followed = stage;
}

function tick() {
  const { created_at, ended_at, agent_history } = shown.state;
  const elapsed = Math.max(ended_at ?? now(), ...agent_history.map(({ end }) => end)) - created_at;
  work.style.setProperty("--elapsed", Math.max(elapsed, 0.001));
  work.querySelector(".elapsed").textContent = duration(elapsed);
}

function totals({ usage, confidence }) {
  const tile = (name, value, title) => h("div", { title }, h("dt", name), value);
  const { prompt_tokens: read, completion_tokens: written } = usage;
  return h(
    "dl.totals",
    tile("Time", h("dd.elapsed")),
    tile("Model calls", h("dd", number(usage.model_calls))),
    tile("Tokens", h("dd", number(read + written)), `${number(read)} read, ${number(written)} written`),
    tile("Confidence", h("dd", confidence === null ? "–" : percent(confidence)), "A signal, not a probability"),
  );
}

function timeline(zero, { done, open }) {
  const rows = [...Map.groupBy([...done, ...open], ({ node }) => node)].map(([node, visits]) => {
    const bars = visits.map(({ start, end, outcome }) =>
      h("i", { "--start": start - zero, "--end": end ? end - zero : "var(--elapsed)", "data-outcome": outcome ?? "open" }),
    );
    const spent = visits.reduce((sum, { start, end }) => sum + (end - start), 0);
    const time = h("span.hint", Number.isNaN(spent) ? "…" : duration(spent));
    return h("li", hue(node), h("span", nodeName(node)), h("span.track", bars), time);
  });
  return h("ul.timeline", { "aria-label": "Timeline" }, rows);
}

function about({ id, mode, created_at, trace_id }) {
  const lines = [`${capital(mode)} mode · ${moment(created_at)}`, `Run ${id}`, trace_id && `Trace ${trace_id}`];
  return h("footer.hint", lines.map((line) => line && h("p", line)));
}

poll(tick, 100, () => shown?.running);
