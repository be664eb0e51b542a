// One entry for each stage that a run has reached, from the cache to the critic.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { Prose } from "./prose.js";
import { record } from "./records.js";
import { atWork, branches } from "./steps.js";
import { badge, emblem, folded, meter, notice, verdict } from "./widgets.js";
import { capital, count, moment, nodeName } from "./words.js";

const TONES = { working: "busy", answered: "good", failed: "bad", missing: "bad", declined: "doubt" };
const ROUTES = {
  direct: "Straight to the model.",
  research: "Research was asked for.",
  claim: "Code recognised the task.",
  bid: "Your documents or facts bear on this.",
  embedding: "Chosen by likeness to each expert's field.",
  judge: "The judge model chose.",
  fallback: "The judge model did not decide, so the nearest expert was taken.",
};

/** Entries for `sync`. */
export function stages(run) {
  const { state } = run;
  const busy = new Set(run.running ? atWork(state).map(({ node }) => node) : []);
  const entry = (node, data, body) => {
    const visits = state.agent_history.filter((visit) => visit.node === node);
    const failed = visits.some(({ outcome }) => outcome === "failed") || state.missing.includes(node);
    const status = busy.has(node) ? "working" : failed ? "failed" : null;
    const build = () => stage(node, status, body(data, status === "working"));
    return (visits.length || status || (node === "planner" && data)) && [node, [data, status], build];
  };
  return [
    (state.cache_match || busy.has("cache")) && entry("cache", state.cache_match, cache),
    entry("planner", state.plan, planner),
    ...branches(state).map((each) => {
      if (each.status === "not needed") return null;
      const live = each.assignment.branch === "research" && !each.finding ? state.research_result : null;
      const part = state.plan.parts.length ? each.assignment.part + 1 : null;
      return [each.assignment.id, { ...each, live, part }, branch];
    }),
    entry("thinking", state.thinking_result, thinking),
    entry("merger", state.critique?.revised ?? false, merger),
    entry("critic", state.critique, critic),
  ];
}

function stage(node, status, body, part) {
  const mark = status && badge(TONES[status] ?? (status === "exact" ? "good" : "quiet"), capital(status));
  const heading = h("h3", nodeName(node), part && h("span.hint", `part ${part}`), mark);
  return h("li.stage", { "data-node": node, "data-status": status }, emblem(node), h("div", heading, body));
}

const draft = (writer) => h("p.draft", { "data-draft": writer, dir: "auto" });

const prose = (text) => h("div.excerpt", { tabindex: 0 }, new Prose().show(text).element);

function cache(match) {
  if (!match) return null;
  const earlier = h("a", { href: `#/runs/${match.run}`, dir: "auto" }, match.question);
  return [h("p.hint", `Answered on ${moment(match.answered_at)}, as:`), h("p", earlier)];
}

function planner(plan) {
  const parts = plan?.parts.map((part) => h("li", { dir: "auto" }, part.slice(0, 300)));
  return plan && [h("p.hint", ROUTES[plan.route] ?? plan.route), parts.length && h("ol.parts", parts)];
}

function branch({ assignment, finding, status, live, part }) {
  const own = record(assignment.branch, finding?.detail ?? live);
  const body = [
    own,
    status === "working" && draft(`result.${assignment.id}`),
    !own && finding?.text && prose(finding.text),
    finding?.failure && notice(status === "declined" ? "quiet" : "bad", finding.failure.message),
    finding?.caveat && notice("doubt", finding.caveat),
    finding?.confidence && !finding.exact && meter(finding.confidence),
  ];
  return stage(assignment.branch, finding?.exact ? "exact" : status, body, part);
}

function thinking(thoughts, working) {
  const each = ({ text, confidence }) => [prose(text), confidence && meter(confidence)];
  return [h("p.hint", "No result was convincing, so it starts afresh."), working ? draft("merge._") : thoughts?.map(each)];
}

function merger(revised, working) {
  if (working) return draft("drafted._");
  return h("p.hint", revised ? "Revised its draft after the critic objected." : "Put the findings into one answer.");
}

function critic(critique) {
  if (!critique) return null;
  const { claims, objections } = critique;
  const upheld = claims.filter((claim) => claim.verdict === "supported").length;
  const tally = claims.length ? `${upheld} of ${count(claims.length, "claim")} supported` : "No sources to check it by";
  return [
    h("p.verdict", verdict(critique), h("span.hint", tally)),
    claims.length && h("ul.claims", claims.map(claim)),
    objections.map(({ reason }) => notice("bad", reason)),
  ];
}

function claim({ text, verdict, by, evidence, reason }) {
  const mark = icon({ supported: "check", unsupported: "cross" }[verdict] ?? "alert");
  const ruling = `${capital(verdict)}, by ${by === "judge" ? "the judge model" : by}${reason ? `: ${reason}` : ""}`;
  const grounds = evidence ? folded(ruling, h("blockquote", { dir: "auto" }, evidence)) : h("p.hint", ruling);
  return h("li", { "data-verdict": verdict }, mark, h("div", new Prose().show(text).element, grounds));
}
