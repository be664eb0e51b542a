// The sources under an answer, and the passage behind each.

import { byId, h, outward } from "./dom.js";
import { icon } from "./icons.js";
import { folded } from "./widgets.js";
import { capital, count, place } from "./words.js";

const SHOWN = 6;
const LISTED = /\n\nSources:(?:\n- \[\d+\] .*)+(?![^]*\n\nSources:\n- \[1\] )/;
const ICONS = { web: "globe", fact: "graph" };

export const cited = (state) => state.sources.filter((source) => source.cited);

/** The answer without its closing list of sources, which the cards stand in for. */
export const unlisted = (answer, state) => (cited(state).length ? answer.replace(LISTED, "") : answer);

export function openPassage(source, number) {
  const dialog = byId("passage");
  const kind = capital(source.kind) + (number ? ` · source ${number}` : " · not cited");
  const where = source.url ? outward(source.url, source.url) : place(source);
  const passage = source.text ? h("blockquote", { dir: "auto", tabindex: 0 }, source.text) : "";
  const title = h("h2", { dir: "auto" }, source.title || place(source));
  dialog.querySelector("div").replaceChildren(h("p.label", kind), title, h("p.where", where), passage);
  dialog.showModal();
}

export function sourceCards(sources) {
  const cards = sources.map((source, at) => card(source, source.cited && at + 1));
  const first = cards.splice(0, Math.min(SHOWN, cited({ sources }).length));
  const rest = cards.length && folded(count(cards.length, "other source"), h("div.cards", cards));
  return h("div.sources", first.length && [h("h3.label", "Sources"), h("div.cards", first)], rest);
}

function card(source, number) {
  return h(
    "button.card",
    { onclick: () => openPassage(source, number) },
    h("b", { dir: "auto" }, source.title || place(source)),
    h("span.hint", icon(ICONS[source.kind] ?? "file"), h("span", place(source)), number && h("i", `${number}`)),
  );
}
