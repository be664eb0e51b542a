// One run, kept up to date. The gateway folds its state; only the text being written is put together here.

import { call, events, pause } from "./api.js";
import { coalesced } from "./pacing.js";

const LONGEST_RETRY = 5000;

export class Run extends EventTarget {
  /** The answer so far. */
  content = "";
  /** Progress and unchecked text, by the end of their writer's subject, such as `result.t0`. */
  drafts = new Map();
  offline = false;
  gone = false;
  #attempts = new Map();

  constructor(state) {
    super();
    this.state = state;
    this.id = state.id;
  }

  static async start(messages, mode, { fresh }) {
    const headers = fresh ? { "Cache-Control": "no-cache" } : {};
    return new Run(await call("POST", "runs", { messages, mode, wait: false }, headers));
  }

  static async open(id) {
    return new Run(await call("GET", `runs/${id}`));
  }

  get running() {
    return this.state.status === "running" && !this.gone;
  }

  get answer() {
    return this.state.final_answer ?? this.content;
  }

  /** The messages that it was asked with, as far as they are text. */
  get messages() {
    const spoken = this.state.messages.filter(({ content, once }) => content && !once);
    return spoken.map(({ role, content }) => ({ role, content }));
  }

  /** False if another client sent it images, tools or a format, which the page cannot send again. */
  get repeatable() {
    return this.state.messages.every((message) => Object.keys(message).length === 2);
  }

  async stop() {
    this.#take(await call("POST", `runs/${this.id}/cancel`));
  }

  /** Until the run ends or `signal` is aborted, connecting again as often as it takes. */
  async follow(signal) {
    for (let wait = 250; this.running && !signal.aborted; wait = Math.min(2 * wait, LONGEST_RETRY)) {
      try {
        this.drafts.clear(); // They are about to be replayed.
        for await (const each of events(`runs/${this.id}/events?replay=true`, signal)) this.#hear(each);
      } catch (error) {
        this.gone = error.status === 404;
      }
      this.offline = this.running;
      this.#changed();
      if (this.running) await pause(wait);
    }
  }

  #hear({ event, data }) {
    this.offline = false;
    if (event === "chunk") this.#write(data);
    else if (event === "ended") this.#take(data.state);
    else if (event) this.#refresh();
  }

  #write({ channel, writer, attempt, offset, text, call: toolCall }) {
    if (toolCall) return;
    if (channel === "content") {
      const name = `${writer} ${attempt}`;
      const before = this.#attempts.get(name) ?? { text: "", reached: 0 };
      if (offset !== before.reached) return; // A repeat, or beyond a gap that the stored answer will fill.
      const after = { text: before.text + text, reached: offset + [...text].length };
      this.#attempts.set(name, after);
      if (!this.content.startsWith(after.text)) this.content = after.text;
    } else {
      const name = writer.split(".").slice(4).join(".");
      const before = this.drafts.get(name);
      const goesOn = before?.attempt === attempt && before.writer === writer;
      this.drafts.delete(name); // The one that spoke last comes last.
      this.drafts.set(name, { attempt, writer, text: (goesOn ? before.text : "") + text });
    }
    this.#changed();
  }

  #refresh = coalesced(async () => {
    // A failure here breaks the stream of events too, and that is retried.
    const state = this.running && (await call("GET", `runs/${this.id}`).catch(() => null));
    if (state) this.#take(state);
  });

  #take(state) {
    if (!this.running) return;
    if (state) this.state = state;
    else this.gone = true;
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
