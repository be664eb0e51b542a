"""Each model: whether it answers, and what it supports."""

import json
import time
from dataclasses import dataclass, replace

from moot.doctor import context
from moot.doctor.findings import Check, Finding, fail, ok, warn
from moot_contracts.values import Sampling
from moot_runtime.errors import ModelError, ModelUnavailable, OutOfTime
from moot_runtime.local import weights
from moot_runtime.local.server import LocalServer
from moot_runtime.models.seam import Model, Prompt, Reply, user
from moot_runtime.models.served import ServedModel
from moot_runtime.settings import ModelSettings, Settings

_GREETING = Prompt([user("Say hello.")], logprobs=True)
# The prompt does not mention the schema, so only a back end that enforces it can meet it.
_SCHEMA = {
    "type": "object",
    "properties": {"colour": {"type": "string", "enum": ["teal"]}},
    "required": ["colour"],
    "additionalProperties": False,
}

_FIND_IT = "Set `name` (MOOT_MODEL) to the path of a GGUF file, or leave it unset for the default model."


@dataclass
class _Caller:
    model: Model
    until: float
    most: int | None = 24

    async def __call__(self, prompt: Prompt) -> Reply:
        """Keeps replies short, unless the model turns out to reason before it answers."""
        channels: set[object] = set()

        async def listen(channel: object, _: str) -> None:
            channels.add(channel)

        short = replace(prompt, sampling=Sampling(max_tokens=self.most))
        try:
            return await self.model.complete(short, until=self.until, listener=listen)
        except ModelError:
            if not self.most or channels != {"reasoning"}:
                raise
        self.most = None
        return await self(prompt)


async def check(settings: Settings, wanted: ModelSettings, seconds: float, *, measure: bool) -> Check:
    local = None
    if source := wanted.local_source:
        if weights.needs_download(source):
            yield warn("It has not been downloaded, so it was not tried.", "`moot serve` fetches it once.")
            return
        if weights.is_missing(source):
            yield fail(weights.absence(source), _FIND_IT)
            return
        slots = settings.back_ends()[wanted.back_end]
        local = LocalServer(source, wanted.assumed_context, slots, settings.data_dir)
    model = ServedModel(wanted, None, local)
    ask = _Caller(model, time.time() + seconds)
    try:
        assumed = await model.room(1) + 1
        started, reply = time.monotonic(), await ask(_GREETING)
        yield ok(f"It answered in {time.monotonic() - started:.1f} s")
        yield _logprobs(reply)
        yield await _schemas(ask)
        yield await context.check(wanted, local, assumed, ask, measure=measure)
    except (ModelError, OutOfTime) as error:
        yield fail(error, _fix(wanted, error))
    finally:
        if local:
            await local.stop()


def _logprobs(reply: Reply) -> Finding:
    if reply.confidence:
        return ok("It gives log-probabilities")
    return warn(
        "It gives no log-probabilities, so its confidence is its own word, which costs a call.",
        "None is needed. llama.cpp and vLLM give them.",
    )


async def _schemas(ask: _Caller) -> Finding:
    reply = await ask(Prompt(_GREETING.turns, schema=_SCHEMA))
    try:
        if json.loads(reply.text) == {"colour": "teal"}:
            return ok("It keeps to a JSON schema")
    except ValueError:
        pass
    return warn(
        "It does not enforce a JSON schema, so more of a small model's plans and choices are unusable.",
        "For `roles.judge`, prefer a back end with structured output.",
    )


def _fix(model: ModelSettings, error: Exception) -> str:
    if isinstance(error, OutOfTime):
        return "See whether its server is stuck. If it is only slow or busy, raise --timeout."
    if model.local_source:
        return "Name a whole GGUF file that fits in memory. Its log is llama-*.log in the data directory."
    if isinstance(error, ModelUnavailable):
        return "Start its server, or correct `api_base` (MOOT_API_BASE)."
    if "key" in str(error).lower():
        return (
            f"Put a valid key in {model.api_key_env or 'the variable of its provider, or set `api_key_env`'}."
        )
    return "Correct `name` (MOOT_MODEL) or `api_base` (MOOT_API_BASE)."
