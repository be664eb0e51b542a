"""What the critic makes of one claim, when its judge always says No."""

from types import SimpleNamespace

import pytest

from moot_contracts.values import Source
from moot_runtime.models.seam import Reply
from moot_runtime.observing.secrecy import scrubbed
from moot_runtime.text.claims import attributed, claims_in
from moot_services.critic.checking import Checker

BY_CODE, TO_THE_JUDGE, PROVEN = ("unsupported", "code"), "judge", ("supported", "code")


async def no(*_):
    return Reply("No")


@pytest.mark.parametrize(
    ("claim", "source", "expected"),
    [
        ("Vaccines cause autism.", "It is a myth that vaccines cause autism.", TO_THE_JUDGE),
        ("The fee is 50%.", "The fee is $50.", TO_THE_JUDGE),
        ("It was -5 degrees.", "It was 5 degrees.", TO_THE_JUDGE),
        ("Personal information is not encrypted.", "Personal information is encrypted.", TO_THE_JUDGE),
        ("Notice is 35 days.", "Give thirty-five days of notice.", TO_THE_JUDGE),
        ("It cost 2,500,000.", "The cost was 2.5 million.", TO_THE_JUDGE),
        ("About 2.1 million live there.", "2,102,650 people live there.", TO_THE_JUDGE),
        ("It opens at 9:00 and shuts at 17:00 on Monday.", "It opens Mon-Fri, 9 am to 5 pm.", TO_THE_JUDGE),
        ("It opened on 5 March 2021.", "It opened on 2021-03-05.", TO_THE_JUDGE),
        ("It is a French firm in the United States.", "A firm from France, based in the US.", TO_THE_JUDGE),
        ("The mine is not in Spain.", "The mine is in Peru.", TO_THE_JUDGE),
        ("Long Night at Orm came out in 2017.", "Shot in a week, the film came out in 2017.", TO_THE_JUDGE),
        ("Quill Steel built the mine.", "Harlow Partners built the mine.", BY_CODE),
        ("Orm is in Spain.", "Orm is the capital of Peru.", BY_CODE),
        ("According to Source 1, staff get 25 days.", "Staff get 25 days.", PROVEN),
        ("**Annual Leave**: staff get 25 days.", "Staff get 25 days.", PROVEN),
        ("Waimea Bay", "He surfed at Waimea Bay in 1960.", PROVEN),
        ("The warranty lasts 5 years.", "The warranty lasts 2 years. Repairs take 3 days.", BY_CODE),
        ("About 3 million live there.", "2,102,650 people live there.", BY_CODE),
        ("It opened in June.", "It opened in July.", BY_CODE),
        ("She died aged 36.", "She was born in 1815 and died in 1852.", ("unchecked", "code")),
    ],
)
async def test_a_claim_is_settled_by_code_only_when_code_can_be_sure(claim, source, expected):
    sources = {1: Source(kind="document", title="Notes", text=source)}
    checked = await Checker(0, "", sources, "default", SimpleNamespace(try_ask=no)).check(f"{claim} [1]")
    assert expected in (checked.by, (checked.verdict, checked.by))


def test_a_heading_or_lead_in_is_a_claim_only_if_it_has_a_figure():
    text = "## Height: 530 m\n\n**Key Findings**\n\nIt has 3 parts:\n\nIt is 530 m tall, with:\n- A lift."
    assert claims_in(text) == ["Height: 530 m", "It is 530 m tall, with:", "A lift."]


def test_code_under_a_list_item_and_an_index_are_left_alone():
    text = "- Use items[0] first.\n  ```\n  x = a[1]\n  ```"
    assert attributed(text, {1: Source(kind="web", title="Other")}) == text


@pytest.mark.parametrize("login", ["user:p@ssw0rd!", "u:ab/cd+ef", "token"])
def test_any_password_is_taken_out_of_a_url(login):
    assert scrubbed(f"no reply from nats://{login}@bus:4222 today") == "no reply from nats://bus:4222 today"
