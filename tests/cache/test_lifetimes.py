"""How long an answer is kept, by what it was made from."""

import pytest

from moot_contracts.messages import Ended
from moot_contracts.values import Assignment, Critique, Evidence, Finding, Plan, Run
from moot_runtime.settings import Settings
from moot_services.cache.policy import lifetime

SETTINGS = Settings.model_validate(
    {
        "experts": {"general": {"description": "Anything", "prompt": ""}},
        "tools": {"servers": {"shop": {"command": ["shop"], "allow": ["*"], "read_only": ["stock"]}}},
        "graph": {"existing": {"url_env": "THEIR_NEO4J", "owners": ["ann"]}},
    }
)
LONG, BRIEF = SETTINGS.cache.keep, SETTINGS.cache.keep_briefly


def kept_for(branch, detail, owner="bob", status="answered", **ending):
    assignment = Assignment(id="t1", branch=branch)
    finding = Finding(assignment=assignment, status=status, detail=detail)
    run = Run(id="r", owner=owner, mode="auto", accepted_at=0, deadline=1)
    evidence = Evidence(plan=Plan(assignments=[assignment], route="claim"), findings=[finding])
    return lifetime(Ended(run=run, status="completed", answer="Yes.", **ending), evidence, SETTINGS)


@pytest.mark.parametrize(
    ("branch", "detail", "more", "seconds"),
    [
        ("expert.general", {}, {}, LONG),
        ("expert.general", {}, {"critique": Critique(verdict="disputed")}, 0),
        ("research", {"cacheable": True, "on_the_web": False}, {}, LONG),
        ("research", {"cacheable": True, "on_the_web": True}, {"status": "declined"}, BRIEF),
        ("research", {"cacheable": False}, {}, 0),
        ("tools", {"server": "shop", "tool": "stock", "volatile": True}, {}, BRIEF),
        ("tools", {"server": "shop", "tool": "order", "volatile": True}, {}, 0),
        ("tools", {}, {"status": "declined"}, BRIEF),
        ("graph", {}, {}, LONG),
        ("graph", {}, {"owner": "ann"}, BRIEF),
    ],
)
def test_lifetime(branch, detail, more, seconds):
    assert kept_for(branch, detail, **more) == seconds
