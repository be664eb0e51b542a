// The conversation: which runs it is made of, and what asking, stopping and regenerating do to it.

import * as composer from "./composer.js";
import { reporting } from "./dialogs.js";
import { byId, h } from "./dom.js";
import { revealPipeline, setTitle } from "./frame.js";
import * as runs from "./history.js";
import { coalesced } from "./pacing.js";
import * as pipeline from "./pipeline.js";
import { Run } from "./run.js";
import { note, noted } from "./storage.js";
import { Turn, earlier } from "./turn.js";
import { notice } from "./widgets.js";

const MOST_TURNS_OPENED = 20;
const MOST_MESSAGES_SHOWN = 100;
const thread = byId("thread");
let turns = [];
let inspected = null;
let starting = false;
let opening = false;
/** Aborted when another conversation takes this one's place. */
let life = new AbortController();

/** Shows the conversation that ends with that run, or with no ID an empty one. */
export async function open(id) {
  if (id && id === turns.at(-1)?.run.id) return draw();
  life.abort();
  const { signal } = (life = new AbortController());
  turns = [];
  inspected = null;
  opening = Boolean(id);
  thread.replaceChildren(id ? h("p.hint", "Opening…") : "");
  draw();
  if (!id) return composer.focus();
  try {
    const found = await lineage(id);
    if (signal.aborted) return;
    const { messages } = found[0];
    const before = messages.slice(0, messages.findLastIndex(({ role }) => role === "user"));
    thread.replaceChildren(...before.slice(-MOST_MESSAGES_SHOWN).map(earlier));
    composer.setMode(found.at(-1).state.mode);
    found.forEach(add);
  } catch (error) {
    const retry = error.status !== 404 && h("button.link", { onclick: () => open(id) }, "Try again");
    if (!signal.aborted) thread.replaceChildren(notice("bad", error.message, " ", retry));
  }
  opening &&= signal.aborted;
  draw();
}

/** The run, after those that this browser knows it to follow up. */
async function lineage(id) {
  const ids = [id];
  while (ids.length < MOST_TURNS_OPENED && noted(ids[0]).parent) ids.unshift(noted(ids[0]).parent);
  const found = await Promise.all(ids.map((each) => (each === id ? Run.open(each) : Run.open(each).catch(() => null))));
  return found.slice(found.lastIndexOf(null) + 1);
}

function add(run) {
  const turn = new Turn(run, { inspect, regenerate });
  turns.push((inspected = turn));
  thread.append(turn.element);
  run.addEventListener("change", redraw, { signal: life.signal });
  draw();
  turn.element.scrollIntoView({ block: "start" });
  if (run.running) run.follow(life.signal).then(() => ended(run));
}

function ended(run) {
  if (!run.running) byId("announcement").textContent = `${run.state.status}: ${run.answer.slice(0, 300)}`;
  runs.refresh();
}

function inspect(turn) {
  inspected = turn;
  draw();
  revealPipeline();
}

function draw() {
  const last = turns.at(-1);
  byId("chat").classList.toggle("empty", !thread.children.length);
  last?.draw();
  composer.setState({ running: Boolean(last?.run.running), waiting: starting || opening, following: Boolean(last) });
  pipeline.show(inspected?.run);
  if (!byId("chat").hidden) setTitle(turns[0]?.run.state.query);
}

const redraw = coalesced(draw, () => 30);

/** An answer goes back exactly as it was given, since branches read their own earlier answers. */
function soFar() {
  const run = turns.at(-1)?.run;
  if (!run) return [];
  const { messages } = run;
  return run.answer ? [...messages, { role: "assistant", content: run.answer }] : messages.slice(0, -1);
}

/** Returns whether the gateway took the question. */
async function start(messages, { fresh }) {
  if (starting) return false;
  const { signal } = life;
  starting = true;
  composer.refuse(null);
  draw();
  try {
    const run = await Run.start(messages, composer.mode(), { fresh });
    if (!signal.aborted) join(run, fresh);
    runs.refresh();
    return true;
  } catch (error) {
    composer.refuse(error.message);
    return false;
  } finally {
    starting = false;
    draw();
  }
}

function join(run, replacing) {
  if (!turns.length) thread.replaceChildren();
  if (replacing) turns.pop().element.remove();
  note(run.id, { parent: turns.at(-1)?.run.id });
  if (!byId("chat").hidden) history.pushState(null, "", `#/runs/${run.id}`);
  add(run);
}

function regenerate() {
  start(turns.at(-1).run.messages, { fresh: true });
  composer.focus();
}

composer.listen({
  ask: (content) => start([...soFar(), { role: "user", content }], { fresh: false }),
  stop: reporting(() => turns.at(-1).run.stop()),
});

runs.whenErased((id) => {
  const at = turns.findIndex(({ run }) => run.id === id);
  if (at < 0) return;
  const last = turns.at(-1).run.id;
  const remaining = last === id ? turns[at - 1]?.run.id : last;
  turns = [];
  if (!byId("chat").hidden) history.replaceState(null, "", remaining ? `#/runs/${remaining}` : "#/");
  open(remaining);
});
