// Shows Markdown as it grows. The gateway renders and sanitises it; blocks that are settled are sent once.

import { call } from "./api.js";
import { h } from "./dom.js";
import { copy } from "./handing.js";
import { coalesced } from "./pacing.js";
import { tool } from "./widgets.js";

const policy = window.trustedTypes?.createPolicy("rendered", { createHTML: (html) => html });

function blocks(html) {
  const template = document.createElement("template");
  template.innerHTML = policy ? policy.createHTML(html) : html;
  const { content } = template;
  for (const pre of content.querySelectorAll("pre")) {
    const language = pre.firstElementChild.className.replace("language-", "");
    const button = tool("copy", "Copy code", () => copy(pre.textContent));
    const frame = h("div.code", h("div.caption", h("span", language), button));
    pre.replaceWith(frame);
    frame.append(pre);
  }
  for (const link of content.querySelectorAll("a")) link.title = link.href;
  return [...content.childNodes];
}

export class Prose {
  element = h("div.prose", { dir: "auto" });
  #wanted = { text: "", sources: 0, growing: false };
  #settled = "";
  #unsettled = [];

  show(markdown, { sources = 0, growing = false } = {}) {
    const text = markdown.replace(/\r\n?/g, "\n");
    if (text === this.#wanted.text && growing === this.#wanted.growing) return this;
    this.#wanted = { text, sources, growing };
    if (text) this.#render();
    return this;
  }

  // A slow gateway is asked less often.
  #render = coalesced(
    () => this.#draw(this.#wanted),
    (took) => Math.min(1000, Math.max(60, 2 * took)),
  );

  async #draw({ text, sources, growing }) {
    const kept = growing && text.startsWith(this.#settled) ? this.#settled : "";
    const fresh = text.slice(kept.length);
    const reply = await call("POST", "page/render", { text: fresh, sources, growing }).catch(() => null);
    if (kept) this.#unsettled.forEach((node) => node.remove());
    else this.element.replaceChildren();
    this.#unsettled = reply ? blocks(reply.rest) : [h("p.verbatim", fresh)];
    this.element.append(...blocks(reply?.settled ?? ""), ...this.#unsettled);
    const lines = fresh.split("\n", reply?.lines ?? 0);
    this.#settled = kept + lines.map((line) => `${line}\n`).join("");
  }
}
