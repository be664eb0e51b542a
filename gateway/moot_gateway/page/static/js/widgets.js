// Small pieces that several views show.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { percent } from "./words.js";

/** `tone` is good, doubt, bad, busy or quiet. */
export const badge = (tone, text, title) => h(`span.badge.${tone}`, { title }, text);

export const notice = (tone, ...content) => h(`div.notice.${tone}`, icon("alert"), h("div", content));

export function tool(name, label, onclick, attributes = {}) {
  return h("button.tool", { "aria-label": label, title: label, onclick, ...attributes }, icon(name));
}

export function meter({ value, basis }) {
  const bar = h("span.meter", { "--value": value });
  return h("p.confidence", bar, `${percent(value)} confidence`, h("span.hint", basis.replaceAll("+", " + ")));
}

export const folded = (summary, ...content) => h("details", h("summary", summary), content);

const NODES = {
  cache: ["bolt", 215],
  planner: ["fork", 275],
  research: ["search", 240],
  math: ["sigma", 170],
  tools: ["tool", 70],
  graph: ["graph", 320],
  aggregator: ["merge", 260],
  thinking: ["thought", 95],
  merger: ["merge", 205],
  critic: ["shield", 150],
  gateway: ["globe", 260],
  ingest: ["upload", 240],
};

/** A service has the same icon and hue wherever it is shown. */
function look(node) {
  const spread = [...node].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % 5;
  return Object.hasOwn(NODES, node) ? NODES[node] : ["spark", 340 + 18 * spread];
}

export const hue = (node) => ({ "--hue": look(node)[1] });

export const emblem = (node) => h("span.emblem", hue(node), icon(look(node)[0]));

const VERDICTS = {
  exact: ["good", "Exact", "Code worked this out; no model wrote it"],
  supported: ["good", "Checked", "The critic found each claim in the sources"],
  disputed: ["bad", "Disputed", "The critic objected to some of it"],
  unchecked: ["quiet", "Unchecked", "Some or all of it was not checked against sources"],
};

export const verdict = (critique) => badge(...(VERDICTS[critique.verdict] ?? ["quiet", critique.verdict]));
