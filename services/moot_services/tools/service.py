"""The tools branch as a service."""

from functools import partial

from moot_contracts.hints import Offer
from moot_runtime.node import Resources, Service, branch
from moot_services.tools.answering import Answerer
from moot_services.tools.shortlist import Shortlist
from moot_services.tools.toolbox import Toolbox

_DESCRIPTION = "Converts units and time zones; computes dates, statistics, odds, interest, subnets, hashes"
_EXAMPLES = (
    "Convert 12 kilometres to miles",
    "How many days are there between 3 March 2021 and 9 June 2021?",
    "What is 4 pm London time in Tokyo?",
    "What is the median of 4, 8, 15 and 16?",
    "What is the monthly payment on a loan of 9000 at 4% over 3 years?",
    "What will 2000 grow to in 8 years at 3% interest?",
    "What is the broadcast address of 10.2.0.0/20?",
)
_TOOLS_NAMED = 6
_MOST_EXAMPLES = 500


def _offer(toolbox: Toolbox) -> Offer:
    """The judge reads the description, so only the examples grow with the number of tools."""
    description, examples = _DESCRIPTION, list(_EXAMPLES)
    for connection in toolbox.outside:
        names = ", ".join(tool.name for tool in connection.tools[:_TOOLS_NAMED])
        description += f"; uses {connection.name}" + (f" ({names[:120]})" if names else "")
        examples += connection.server.examples
    examples += [tool.summary for tool in toolbox.outside_tools()]
    return Offer(description=description, examples=tuple(examples[:_MOST_EXAMPLES]))


def build(name: str, resources: Resources) -> Service:
    settings = resources.settings.tools
    toolbox = Toolbox(settings)
    answerer = Answerer(toolbox, Shortlist(resources.embedder, settings.shortlist), settings.model)
    offer = partial(_offer, toolbox)
    return branch(name, answerer.handle, offer, slots=16, models=[settings.model], lifespan=toolbox.open)
