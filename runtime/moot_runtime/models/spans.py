"""A model call as a span, by OpenTelemetry's GenAI conventions, and in the metrics."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import urlsplit

from opentelemetry.trace import SpanKind
from opentelemetry.util.types import AttributeValue

from moot_contracts.values import Turn, Usage
from moot_runtime.errors import MootError
from moot_runtime.models.seam import Prompt, Reply, assistant
from moot_runtime.observing import metrics, telemetry
from moot_runtime.settings import ModelSettings


@contextmanager
def chat(model: ModelSettings, provider: str, prompt: Prompt) -> Iterator[Callable[[Reply], None]]:
    """Yields the function that records the reply."""
    sampling = prompt.sampling.model_dump(exclude_none=True, exclude={"stop"})
    attributes: dict[str, AttributeValue] = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "llama.cpp" if model.local_source else provider,
        "gen_ai.request.model": model.name,
        "gen_ai.output.type": "json" if prompt.schema else "text",
        **{f"gen_ai.request.{name}": value for name, value in sampling.items()},
    }
    if host := urlsplit(model.api_base or "").hostname:
        attributes["server.address"] = host
    outcome = "cancelled"
    usage: Usage | None = None
    with telemetry.span(f"chat {model.name}", SpanKind.CLIENT, attributes) as span:

        def record(reply: Reply) -> None:
            nonlocal outcome, usage
            outcome, usage = reply.finish, reply.usage
            span.set_attribute("gen_ai.response.finish_reasons", [reply.finish])
            span.set_attribute("gen_ai.usage.input_tokens", reply.usage.prompt_tokens)
            span.set_attribute("gen_ai.usage.output_tokens", reply.usage.completion_tokens)
            if telemetry.captures_content():
                span.set_attribute("gen_ai.input.messages", _messages(prompt.turns))
                span.set_attribute("gen_ai.output.messages", _messages([assistant(reply.text)]))

        try:
            yield record
        except MootError as error:
            outcome = error.code
            raise
        finally:
            metrics.called(model.name, outcome, usage)


def _messages(turns: Sequence[Turn]) -> str:
    return json.dumps([{"role": t.role, "parts": [{"type": "text", "content": t.content}]} for t in turns])
