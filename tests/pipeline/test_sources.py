"""Branches that bid, those that stand by for them, and answers written from sources."""

import pytest

from moot_contracts.hints import Bid, Offer
from moot_contracts.values import Source
from moot_runtime.errors import Unreachable
from moot_runtime.node import branch
from moot_runtime.text.markup import is_active
from tests.support.deployment import chunks, text_of
from tests.support.model_server import Say

QUESTION = "How tall is the Vell Tower?"
TOWER = Source(
    kind="web",
    title="Vell Tower",
    url="https://example.org/tower",
    text="The Vell Tower is 412 m tall. It opened in May 1998.",
)
CITY = Source(kind="document", title="Guide", file="guide.pdf", page=3, text="Orm has 90,000 inhabitants.")


def knowing(name="shelf", strength=0.9, sources=(TOWER, CITY), fault=None):
    """A branch that hands in those sources, or declines without any."""

    async def bid(enquiry):
        if fault:
            raise fault
        return Bid(strength=strength if enquiry.owner == "local" else 0)

    async def look_up(task, step):
        if fault:
            raise fault
        if not sources:
            return task.declined("Nothing here.")
        notes = "\n".join(f"- {source.text} [{number}]" for number, source in enumerate(sources, 1))
        return task.answered(notes, sources=sources, raw=True)

    offer = Offer(description="A shelf", bids=True, by_claim=True)
    return branch(name, look_up, lambda: offer, slots=4, bid=bid)


async def ask(moot, *branches, **fields):
    await moot.start()
    await moot.start_own(*(branches or [knowing()]))
    return await moot.ask(QUESTION, **fields)


def asked(state):
    return [finding["assignment"]["branch"] for finding in state["worker_results"]]


def verdicts(state):
    return [(claim["verdict"], claim["by"]) for claim in state["critique"]["claims"]]


async def test_a_quoted_answer_is_cited_and_checked_with_one_model_call(moot, model):
    model.script["merger"] = "The Vell Tower is 412 m tall."
    state = await ask(moot)
    assert (asked(state), model.roles) == (["shelf"], ["merger"])
    assert state["final_answer"] == (
        "The Vell Tower is 412 m tall [1].\n\nSources:\n- [1] [Vell Tower](https://example.org/tower)"
    )
    assert (state["critique"]["verdict"], verdicts(state)) == ("supported", [("supported", "code")])
    assert [(source["title"], source["cited"]) for source in state["sources"]] == [
        ("Vell Tower", True),
        ("Guide", False),
    ]


async def test_the_callers_instructions_come_after_the_sources(moot, model):
    await moot.start()
    await moot.start_own(knowing())
    await moot.ask(
        messages=[{"role": "system", "content": "Be brief."}, {"role": "user", "content": QUESTION}]
    )
    assert model.of("merger")[0].last.endswith(f"{QUESTION}\n\nBe brief.")


async def test_a_branch_that_bids_nothing_is_not_asked(moot, model):
    assert asked(await ask(moot, knowing(strength=0))) == ["expert.general"]


async def test_bidders_are_tried_strongest_first_and_then_an_expert_streams(moot, model):
    await moot.start()
    await moot.start_own(knowing("weak", 0.2, ()), knowing("strong", 0.8, ()))
    async with moot.chat_stream(QUESTION) as response:
        events = [event async for event in chunks(response)]
    state = await moot.state(response.headers["x-moot-run-id"])
    assert (asked(state), state["status"]) == (["strong", "weak", "expert.general"], "completed")
    assert [text_of([event]) for event in events if text_of([event])] == ["A", " scripted", " answer."]


async def test_a_store_that_is_down_is_named_and_an_expert_answers(moot, model):
    state = await ask(moot, knowing(fault=Unreachable("its database is down")))
    assert (state["status"], state["missing"]) == ("partial", ["shelf"])
    assert state["final_answer"] == "A scripted answer.\n\n[Missing: shelf (its database is down).]"


async def test_the_citations_of_two_branches_do_not_collide(moot, model):
    model.script["merger"] = "Orm has 90,000 inhabitants [2]. The Vell Tower is 412 m tall [1]."
    state = await ask(moot, knowing("a", 0.9, (TOWER,)), knowing("b", 0.8, (CITY,)), mode="deep")
    assert "[2] Guide: Orm has" in model.of("merger")[0].last
    assert state["final_answer"].startswith(
        "Orm has 90,000 inhabitants [1]. The Vell Tower is 412 m tall [2].\n\nSources:\n"
        "- [1] Guide (`guide.pdf`, page 3)\n- [2] [Vell Tower]"
    )


async def test_a_wrong_figure_is_corrected_and_a_false_citation_goes(moot, model):
    model.script["merger"] = "The tower is 530 m tall [1]. It opened in May 1998 [7]."
    model.script["corrector"] = "The tower is 412 m tall."
    state = await ask(moot)
    assert state["final_answer"].startswith("The tower is 412 m tall [1]. It opened in May 1998 [1].\n")
    assert "530 is not in the source" in model.of("corrector")[0].last
    assert (state["critique"]["verdict"], state["critique"]["revised"]) == ("supported", True)


@pytest.mark.parametrize(
    ("false", "reason"),
    [
        ("The tower is 530 m tall.", "530"),
        ("The tower opened in June 1998.", "June"),
        ("The tower was built by Harlow Steel.", "Harlow Steel"),
        ("Two towers make 412 + 412 = 842 metres.", "824"),
    ],
)
async def test_what_code_still_finds_wrong_is_removed(moot, model, false, reason):
    model.script |= {"merger": f"{false} Orm has 90,000 inhabitants.", "corrector": false}
    state = await ask(moot)
    assert model.roles == ["merger", "corrector"]
    assert state["final_answer"].startswith("Orm has 90,000 inhabitants [1].\n\nSources:\n- [1] Guide")
    assert state["final_answer"].endswith("[What the sources did not support was removed or marked.]")
    assert reason in state["critique"]["claims"][0]["reason"]
    assert (state["critique"]["verdict"], state["confidence"] < 0.5) == ("disputed", True)


async def test_what_only_the_judge_doubts_is_marked(moot, model):
    model.script |= {"merger": "The tower is made of glass. Orm has 90,000 inhabitants.", "verifier": "No"}
    state = await ask(moot)
    assert state["final_answer"].startswith(
        "The tower is made of glass. *(not supported by the sources)* Orm"
    )
    assert verdicts(state) == [("unsupported", "judge"), ("supported", "code")]
    [check] = model.of("verifier")
    assert "412" in check.last
    assert "Orm" not in check.last


@pytest.mark.parametrize("judge", ["Yes", Say("gone", status=404)])
async def test_an_invented_second_half_is_marked_though_the_judge_lets_it_pass(moot, model, judge):
    invented = "The tower is 412 m tall, a height chosen to honour its founder's late mother"
    model.script |= {"merger": f"{invented} [1]. Orm has 90,000 inhabitants.", "verifier": judge}
    state = await ask(moot)
    assert verdicts(state) == [("unchecked", "code"), ("supported", "code")]
    assert state["final_answer"].startswith(
        f"{invented} [1]. *(not all of this was found in the sources)* Orm has 90,000 inhabitants [2].\n"
    )


async def test_a_hesitant_yes_proves_nothing(moot, model):
    model.script |= {"merger": "The tower is very high.", "verifier": Say("Yes", logprob=-0.8)}
    assert verdicts(await ask(moot)) == [("unchecked", "judge")]


async def test_a_judge_that_reasons_first_is_given_room(moot, model):
    model.script["merger"] = "The tower is very high."
    model.script["verifier"] = lambda call: Say("" if call.body.get("max_tokens") == 1 else "Yes", "Well")
    assert verdicts(await ask(moot)) == [("supported", "judge")]


async def test_a_judge_that_is_down_leaves_a_claim_unchecked(moot, model):
    model.script |= {"merger": "The tower is very high.", "verifier": Say("gone", status=404)}
    state = await ask(moot)
    assert (state["critique"]["verdict"], state["confidence"]) == ("unchecked", 0.5)
    assert state["final_answer"].startswith("The tower is very high")


async def test_with_no_model_the_sources_own_words_are_the_answer(moot, model):
    model.script["merger"] = Say("gone", status=404)
    assert (await ask(moot))["final_answer"].startswith(f"- {TOWER.text} [1]")


async def test_only_the_checked_text_is_content_and_no_link_of_a_page_is_in_it(moot, model):
    model.script["merger"] = (
        "The tower is 530 m tall. The Vell Tower is 412 m tall [1] ![x](http://evil.test/a.png) "
        "<img src=//evil.test/b> [more](http://evil.test/c) www.evil.test"
    )
    await moot.start()
    await moot.start_own(knowing())
    async with moot.chat_stream(QUESTION) as response:
        events = [event async for event in chunks(response)]
    body, _, listed = text_of(events).partition("Sources:")
    assert text_of(events) == (await moot.state(response.headers["x-moot-run-id"]))["final_answer"]
    assert "530" in text_of(events, "reasoning_content")
    assert ("530" in body, "412" in body, is_active(body)) == (False, True, False)
    assert "(https://example.org/tower)" in listed


async def test_a_slip_in_a_merged_calculation_is_sent_back(moot, model):
    model.script["expert"] = "So 12 * 13 = 146."
    model.script["merger"] = lambda call: "12 * 13 = 156." if "rejected" in call.last else "12 * 13 = 146."
    await moot.start()
    state = await moot.ask("How many eggs were there in the story?", mode="deep")
    assert (state["final_answer"], state["critique"]["verdict"]) == ("12 * 13 = 156.", "unchecked")
