"""With no exporter there are no spans, and a run still has a trace ID for its log lines."""

import re

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


async def test_a_run_joins_a_sound_trace_of_the_callers_and_otherwise_has_its_own(moot):
    await moot.start()
    parents = [f"00-{TRACE}-00f067aa0ba902b7-01", f"00-{TRACE}-nonsense", None]
    joined, *own = [(await moot.ask("Hi", headers=p and {"traceparent": p}))["trace_id"] for p in parents]
    assert joined == TRACE
    assert len({joined, *own}) == 3 and all(re.fullmatch("[0-9a-f]{32}", each) for each in own)
