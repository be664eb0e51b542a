// One question and its answer.

import { call } from "./api.js";
import { cited, openPassage, sourceCards, unlisted } from "./citations.js";
import { reporting, toast } from "./dialogs.js";
import { h, say, sync } from "./dom.js";
import { copy, download } from "./handing.js";
import { icon } from "./icons.js";
import { Prose } from "./prose.js";
import { atWork } from "./steps.js";
import { note, noted } from "./storage.js";
import { badge, emblem, notice, tool, verdict } from "./widgets.js";
import { nodeName } from "./words.js";

const DRAFT_SHOWN = 600;
const DOING = {
  cache: "Looking in the cache",
  planner: "Choosing experts",
  aggregator: "Gathering the results",
  thinking: "Thinking it through",
  merger: "Writing the answer",
  critic: "Checking the answer",
};

const asked = (text) => h("div.asked", { dir: "auto" }, text);

/** A message from before a run, of which only the text is known. */
export function earlier({ role, content }) {
  if (role === "system") return h("details.system", h("summary", "Instructions"), h("p.verbatim", content));
  return h("div.earlier", role === "user" ? asked(content) : new Prose().show(content).element);
}

export class Turn {
  #prose = new Prose();
  #status = h("div");
  #draft = h("p.draft", { dir: "auto", hidden: true });
  #below = h("div");

  /** `on` has what the conversation does for its turns: `inspect(turn)` and `regenerate()`. */
  constructor(run, on) {
    this.run = run;
    this.on = on;
    const parts = [asked(run.state.query), this.#status, this.#draft, this.#prose.element, this.#below];
    this.element = h("article.turn", parts);
    this.#prose.element.addEventListener("click", ({ target }) => {
      const number = Number(target.closest("[data-source]")?.dataset.source);
      if (number) openPassage(run.state.sources[number - 1], number);
    });
  }

  draw() {
    const { state, running, answer, drafts, offline, gone } = this.run;
    this.element.setAttribute("aria-busy", running);
    const nodes = running ? atWork(state).map(({ node }) => node) : consulted(state);
    const { critique, cache_hit: cached } = state;
    sync(this.#status, [["", { nodes, running, offline, critique, cached }, (data) => this.#summary(data)]]);
    const [writer, draft] = [...drafts].at(-1) ?? [];
    const handedIn = state.worker_results?.some(({ assignment }) => writer === `result.${assignment.id}`);
    say(this.#draft, running && !answer && !handedIn && draft?.text.slice(-DRAFT_SHOWN).trim());
    this.#prose.show(unlisted(answer, state), { sources: cited(state).length, growing: running });
    sync(this.#below, [
      gone && ["gone", 0, () => notice("bad", "This run has been erased.")],
      state.error && ["error", state.error, (error) => notice("bad", h("b", "No answer. "), error.message)],
      state.status === "cancelled" && ["stopped", 0, () => notice("quiet", "Stopped.")],
      state.finish === "length" && ["cut", 0, () => notice("doubt", "The model reached its length limit.")],
      state.tool_calls && ["calls", state.tool_calls, toolCalls],
      state.sources.length && ["sources", state.sources, sourceCards],
      !running && !gone && ["actions", 0, () => this.#actions()],
    ]);
  }

  #summary({ nodes, running, offline, critique, cached }) {
    const names = [...new Set(nodes)];
    const listed = names.map(nodeName).join(", ");
    const doing = offline ? "Connection lost. Trying again" : (DOING[names[0]] ?? `Asking: ${listed}`);
    return h(
      "button.summary",
      { onclick: () => this.on.inspect(this), title: "Show the pipeline" },
      h("span.emblems", names.length ? names.map(emblem) : icon("fork")),
      running ? h("span.doing", names.length || offline ? `${doing}…` : "Working…") : h("span", listed || "Pipeline"),
      cached && badge("busy", "Answered before"),
      critique && verdict(critique),
    );
  }

  #actions() {
    const { id, answer, state } = this.run;
    const thumbs = [true, false].map((good) => {
      const rate = reporting(async () => {
        await call("POST", `runs/${id}/feedback`, { good });
        note(id, { good });
        thumbs.forEach((thumb) => thumb.setAttribute("aria-pressed", thumb === thumbs[good ? 0 : 1]));
        toast(good ? "Marked as good" : "Marked as bad. It will not be given from the cache again.");
      });
      const pressed = { "aria-pressed": `${noted(id).good === good}` };
      return tool(good ? "good" : "bad", good ? "Good answer" : "Bad answer", rate, pressed);
    });
    const again = tool("redo", "Regenerate", this.on.regenerate);
    again.classList.add("again");
    return h(
      "div.actions",
      answer && tool("copy", "Copy answer", () => copy(answer)),
      answer && tool("download", "Download as Markdown", () => download(state.query, answer)),
      tool("link", "Copy link", () => copy(new URL(`#/runs/${id}`, location).href)),
      state.final_answer !== null && thumbs,
      this.run.repeatable && again,
    );
  }
}

function toolCalls(calls) {
  const listed = calls.map((each) => h("p", h("code", `${each.name}(${each.arguments})`)));
  return notice("quiet", "The model asked its client to call:", listed);
}

function consulted(state) {
  const findings = (state.worker_results ?? []).filter(({ status }) => status === "answered");
  return state.cache_hit ? ["cache"] : findings.map(({ assignment }) => assignment.branch);
}
