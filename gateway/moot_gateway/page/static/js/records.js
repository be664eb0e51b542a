// A branch's own record of its work: rounds of research, a path through the graph, a tool call.

import { h, outward } from "./dom.js";
import { icon } from "./icons.js";
import { folded, notice } from "./widgets.js";
import { count, place } from "./words.js";

const PATHS_SHOWN = 3;
const LONGEST_VALUE = 300;

/** Null for a branch that keeps none, or whose text says it all. */
export function record(branch, detail) {
  if (branch === "research" && detail?.search_queries) return research(detail);
  if (branch === "graph" && detail?.paths) return graph(detail);
  if (branch === "tools" && detail?.tool) return toolCall(detail);
  return null;
}

function research(detail) {
  const { search_queries: queries, search_results: results, search_summaries: summaries } = detail;
  const rounds = Array.from({ length: detail.iteration_count }, (_, at) => {
    const own = (each) => each.round === at + 1;
    return round(at + 1, results.filter(own), summaries.filter(own));
  });
  const searches = queries.map((query) => h("li", icon("search"), h("span", { dir: "auto" }, query)));
  const fallback = detail.used_fallback_search ? ", with the fallback engine" : "";
  const label = count(queries.length, "search phrase") + fallback;
  return [
    rounds,
    folded(label, h("ul.found", searches)),
    Object.entries(detail.search_failures ?? {}).map(([engine, { message }]) => notice("bad", `${engine}: ${message}`)),
  ];
}

function round(number, results, summaries) {
  const relevant = summaries.filter((each) => each.relevant).length;
  const tally = summaries.length ? `${relevant} of ${summaries.length} relevant` : "nothing new to read";
  const line = (mark, state, source, aside) =>
    h(
      "li",
      { "data-found": state, title: state },
      icon(mark),
      outward(source.url, source.title || place(source)),
      h("span.hint", aside),
    );
  return h(
    "div.round-of",
    h("p", h("b", `Round ${number}`), h("span.hint", tally)),
    h(
      "ul.found",
      summaries.map(({ source, relevant }) =>
        line(relevant ? "check" : "cross", relevant ? "relevant" : "not relevant", source, place(source)),
      ),
      results.filter(({ unread }) => unread).map((result) => line("alert", "not read", result, result.unread)),
    ),
  );
}

function graph({ paths, relations, answers, count: total }) {
  const walks = paths.slice(0, PATHS_SHOWN).map((facts, at) => walk(facts, relations, answers[at]));
  const more = total - walks.length;
  return [walks, more > 0 && h("p.hint", `and ${count(more, "other answer")}`)];
}

/** From the entity in the question to one answer. A relation may have been followed backwards. */
function walk(facts, relations, answer) {
  const steps = facts.flatMap(({ subject, relation, object }, at) => {
    const forward = relations[at]?.forward ?? true;
    const [from, to] = forward ? [subject, object] : [object, subject];
    const name = relation.replaceAll("_", " ");
    return [at === 0 && h("b", from), h("span.edge", forward ? `${name} →` : `← ${name}`), h("b", to)];
  });
  return h("p.path", steps.length ? steps : h("b", answer));
}

function toolCall({ server, tool, arguments: given, result }) {
  const brief = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? null)).slice(0, LONGEST_VALUE);
  const rows = [...Object.entries(given), ["result", result]];
  const call = h("dl.call", rows.map(([name, value]) => [h("dt", name), h("dd", brief(value))]));
  return [h("p", h("code", tool), " ", h("span.hint", `on ${server}`)), call];
}
