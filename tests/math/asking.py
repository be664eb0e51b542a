"""The reading and computing layers, joined without a worker process between them."""

from moot_contracts.values import Turn
from moot_services.math.computing.worker import reply
from moot_services.math.reading.problem import read


def turns(*questions):
    pairs = ((Turn(role="user", content=text), Turn(role="assistant", content="…")) for text in questions)
    return [turn for pair in pairs for turn in pair]


def ask(*conversation):
    """The reply to the last question; None if it is not read."""
    problem = read(conversation[-1], turns(*conversation[:-1]))
    return problem and reply(problem, 10_000)


def result(*conversation):
    """The result, found where the reply's text promises it."""
    answer = ask(*conversation)
    assert answer and "text" in answer, answer
    assert "*" not in answer["text"]
    *before, last = answer["text"].splitlines()
    assert last.startswith("Answer: ") or not before
    return last.removeprefix("Answer: ") if before else last.rpartition(" = ")[2]


def table(text):
    """Rows of `question => result`; `>>` separates turns."""
    rows = (line.strip().split(" => ") for line in text.strip().splitlines())
    return [(question.split(" >> "), expected) for question, expected in rows]
