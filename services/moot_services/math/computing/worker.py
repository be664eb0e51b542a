"""The worker process: one problem a line in, one reply a line out. The pool keeps the time."""

import json
import sys

from sympy.core.evalf import PrecisionExhausted
from sympy.core.function import PoleError
from sympy.polys.polyerrors import BasePolynomialError

from moot_runtime.system.killable import begin
from moot_services.math.computing.build import build
from moot_services.math.computing.outcomes import TooLarge, Undefined, Unsure
from moot_services.math.computing.report import report
from moot_services.math.computing.scope import Scope
from moot_services.math.tree import Problem, from_json

# How SymPy says that it has no method, or that an argument is of the wrong kind, as a matrix may be.
_REFUSALS = (
    *(NotImplementedError, ValueError, TypeError, AttributeError, ArithmeticError, RecursionError),
    *(BasePolynomialError, PoleError, PrecisionExhausted),
)


def reply(problem: Problem, answer_chars: int) -> dict[str, object]:
    try:
        if problem.steps[0].op == "fraction":
            return _fraction(problem)
        answer = report(problem)
    except (Unsure, Undefined) as reason:
        return {"declined": str(reason)}
    except TooLarge as reason:
        return {"limit": str(reason)}
    except MemoryError:
        return {"limit": "The calculation was stopped at the memory limit (math.memory_mb)."}
    except _REFUSALS as error:
        return {"declined": f"SymPy cannot work that out ({type(error).__name__})."}
    if len(str(answer["text"])) > answer_chars:
        return {"limit": f"The answer is over the limit of {answer_chars:,} characters (math.answer_chars)."}
    return answer


def _fraction(problem: Problem) -> dict[str, object]:
    """In hexadecimal, which Python reads back at any length."""
    value = build(Scope().settled(problem.steps[0].args[0]))
    return {"ratio": [hex(value.p), hex(value.q)] if value.is_Rational else None}


def main(memory_mb: int, answer_chars: int) -> None:
    sys.set_int_max_str_digits(0)
    begin(memory_mb)
    for line in sys.stdin:
        problem = Problem(*(tuple(map(from_json, steps)) for steps in json.loads(line)))
        print(json.dumps(reply(problem, answer_chars)), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
