// Reads from a run's state who has been asked, and who is at work.

/** Each assignment with its finding, if it has one, and a status. */
export function branches(state) {
  const found = new Map(state.worker_results?.map((finding) => [finding.assignment.id, finding]));
  const running = state.status === "running";
  return (state.plan?.assignments ?? []).map((assignment) => {
    const finding = found.get(assignment.id);
    const before = found.get(assignment.after);
    const calledOn = !assignment.after || (before && before.status !== "answered");
    const idle = running && !before ? "standing by" : "not needed";
    return { assignment, finding, status: finding?.status ?? (calledOn ? (running ? "working" : "stopped") : idle) };
  });
}

/** `{node, start}` for each. The log records a step when it ends, so the start is when it could begin. */
export function atWork(state) {
  if (state.status !== "running") return [];
  const after = (counts) => Math.max(state.created_at, ...state.agent_history.filter(counts).map(({ end }) => end));
  const working = branches(state).filter(({ status }) => status === "working");
  if (!working.length) return state.current_agent ? [{ node: state.current_agent, start: after(() => true) }] : [];
  return working.map(({ assignment }) => ({
    node: assignment.branch,
    start: after(({ node }) => assignment.after || node === "planner" || node === assignment.branch),
  }));
}
