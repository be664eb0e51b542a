"""Puts the tools on the SDK's server."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from importlib.metadata import version
from typing import Annotated, Any

from mcp import MCPError
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp_types import (
    INVALID_PARAMS,
    CallToolRequestParams,
    CallToolResult,
    ListToolsResult,
    TextContent,
    Tool,
    ToolAnnotations,
)
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from moot_contracts.values import Mode
from moot_runtime.errors import MootError, describe
from moot_runtime.settings.tools import BUILT_IN
from moot_services.tools.catalog import ASKS_MOOT
from moot_services.tools.server import clocks, dates, finance, networks, probability, stats, texts, units
from moot_services.tools.server.values import Outcome

Asker = Callable[[str, Mode, str], Awaitable[str]]
"""Puts a query to Moot in a mode with the caller's API key, which is empty if there is none."""

_FUNCTIONS: tuple[Any, ...] = (
    units.convert_units,
    *(dates.weekday, dates.date_add, dates.date_difference, dates.calendar_fact),
    *(clocks.convert_time, clocks.current_time, clocks.zone_difference),
    *(clocks.time_add, clocks.time_difference, clocks.from_unix_time, clocks.to_unix_time),
    *(stats.describe_numbers, stats.percentile),
    *(probability.binomial_probability, probability.dice_probability),
    *(probability.draw_probability, probability.shared_birthday_probability),
    *(finance.future_value, finance.present_value, finance.loan_payment),
    *(finance.growth_rate, finance.effective_rate, finance.net_present_value),
    *(networks.subnet_facts, networks.subnet_contains, networks.subnet_count),
    *(texts.hash_text, texts.encode_text, texts.decode_text, texts.count_text, texts.count_occurrences),
    *(texts.to_roman, texts.from_roman, texts.regex_extract, texts.json_query, texts.json_validate),
)
_ADAPTERS: dict[str, TypeAdapter[Any]] = {function.__name__: TypeAdapter(function) for function in _FUNCTIONS}


class Question(BaseModel, extra="forbid"):
    query: Annotated[str, Field(min_length=1)]
    mode: Mode = "auto"


_ASK = Tool(
    name="ask",
    description="Put a question to Moot, which consults its experts, SymPy and tools, and checks the answer.",
    input_schema=Question.model_json_schema(),
    _meta={ASKS_MOOT: True},
)


def compute(name: str, arguments: dict[str, Any]) -> Outcome:
    """Raises ValueError, with a message for the caller, when the arguments are bad."""
    try:
        outcome: Outcome = _ADAPTERS[name].validate_python(arguments)
    except ValidationError as error:
        raise ValueError(describe(error)) from None
    except ArithmeticError:
        raise ValueError("The result is undefined or out of range") from None
    except RecursionError:
        raise ValueError("The input is nested too deeply") from None
    return outcome


def create(ask: Asker | None = None, stdio_key: str = "") -> Server[Any]:
    """Without `ask`, the server does not offer that tool."""
    tools = [_described(function) for function in _FUNCTIONS] + ([_ASK] if ask else [])

    async def list_tools(context: ServerRequestContext[Any], params: object) -> ListToolsResult:
        return ListToolsResult(tools=tools)

    async def call_tool(context: ServerRequestContext[Any], params: CallToolRequestParams) -> CallToolResult:
        try:
            if ask and params.name == _ASK.name:
                question = Question.model_validate(params.arguments or {})
                key = stdio_key if context.request is None else _bearer(context.request.headers)
                return _result(await ask(question.query, question.mode, key))
            if params.name not in _ADAPTERS:
                raise MCPError(INVALID_PARAMS, f"Unknown tool {params.name!r}")
            outcome = await asyncio.to_thread(compute, params.name, params.arguments or {})
        except (ValueError, MootError) as error:
            return _result(
                describe(error) if isinstance(error, ValidationError) else str(error), is_error=True
            )
        text = "\n".join([*outcome.notes, f"{outcome.reading} = {outcome.result}"])
        return _result(text, structured_content=asdict(outcome))

    return Server(BUILT_IN, version=version("moot"), on_list_tools=list_tools, on_call_tool=call_tool)


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _described(function: Callable[..., Outcome]) -> Tool:
    return Tool(
        name=function.__name__,
        description=inspect.getdoc(function),
        input_schema=_ADAPTERS[function.__name__].json_schema(),
        annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False),
    )


def _bearer(headers: Any) -> str:
    scheme, _, token = str(headers.get("authorization", "")).partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _result(text: str, **fields: Any) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=text)], **fields)
