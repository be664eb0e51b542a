from hypothesis import given
from hypothesis import strategies as st

from moot_contracts.sources import Change, Revision, SourceRecord
from moot_runtime.sources import records

CHANGE = Change(name="a.txt")


@given(st.lists(st.sampled_from(["add", "fail", "remove"]), min_size=1, max_size=5), st.data())
def test_jobs_in_any_order_and_repeated_end_as_they_would_in_turn(actions, data):
    outcomes = {
        ticket: {"add": Revision(ticket=ticket, kind="document", digest="", size=0), "fail": "bad"}.get(
            action
        )
        for ticket, action in enumerate(actions, 1)
    }
    turns = [*outcomes, *data.draw(st.lists(st.sampled_from(list(outcomes)), max_size=3))]
    steps = data.draw(st.permutations([*(("ask", t) for t in outcomes), *(("work", t) for t in turns * 2)]))
    record, stored, erasing = SourceRecord(id="a"), set(), {}
    for step, ticket in steps:
        if step == "ask":
            record = records.asked(record, CHANGE, ticket)
        elif ticket not in erasing:
            stored.add(ticket)
            record = records.decided(record, CHANGE, ticket, outcomes[ticket])
            erasing[ticket] = record.stale
        else:
            stored -= set(erasing[ticket])
            record = records.finished(record, CHANGE, ticket, erasing.pop(ticket))
        assert not record.held or record.held.ticket in stored
    held = next((outcome for outcome in reversed(outcomes.values()) if outcome != "bad"), None)
    assert (record.held, record.stale, stored) == (held, (), {held.ticket} if held else set())
    assert records.status(record) == {"add": "ready", "fail": "failed", "remove": "removed"}[actions[-1]]
    assert record.name == ("" if actions[-1] == "remove" else "a.txt")
