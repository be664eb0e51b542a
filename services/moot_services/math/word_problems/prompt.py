"""What the model is shown. Small models set up far better in short prose than in code or JSON."""

from collections.abc import Sequence

from moot_contracts.values import Turn
from moot_runtime.models.seam import assistant, instructed, user

STOP = "\nThe answer is"
"""It only repeats the line before, but it is the ending that small models were tuned on."""

_INSTRUCTIONS = "Solve the problem step by step."
_EXAMPLES = (
    user(
        "A baker makes 6 trays of 14 rolls. She keeps 4 rolls and sells the rest for $2 each. "
        "How much does she earn?"
    ),
    assistant(
        "The baker makes 6 trays of 14 rolls, so she makes 6 * 14 = 84 rolls.\n"
        "She keeps 4 rolls, so she sells 84 - 4 = 80 rolls.\n"
        "Each roll sells for $2, so she earns 80 * 2 = $160.\n"
        f"#### 160{STOP}: 160"
    ),
    user(
        "Omar has 40 stamps. Lena has 25% more than Omar, and Raj has 8 fewer than half as many as Lena. "
        "How many stamps do they have in all?"
    ),
    assistant(
        "Lena has 25% more than Omar, so she has 40 * 0.25 = 10 more stamps.\n"
        "So Lena has 40 + 10 = 50 stamps.\n"
        "Half as many as Lena is 50 / 2 = 25 stamps.\n"
        "Raj has 8 fewer than that, so he has 25 - 8 = 17 stamps.\n"
        "In all, they have 40 + 50 + 17 = 107 stamps.\n"
        f"#### 107{STOP}: 107"
    ),
)
_LEAD_INS = (_EXAMPLES[2:], (), _EXAMPLES[:2])
"""A model misreads a story in other ways after another example, and mistakes that differ lose the vote."""
WORDINGS = len(_LEAD_INS)


def worded(turns: Sequence[Turn], attempt: int) -> list[Turn]:
    """The example comes first, so back ends reuse it, and it is the first to go if room is short."""
    return instructed(_INSTRUCTIONS, [*_LEAD_INS[attempt % WORDINGS], *turns])
