"""The tools branch: code reads the question if it can, and otherwise the model points."""

import asyncio
from dataclasses import dataclass
from typing import Any

from moot_contracts.messages import Began, Result, Task
from moot_contracts.values import Confidence, Failure
from moot_runtime.models.seam import query_of
from moot_runtime.settings.tools import BUILT_IN
from moot_runtime.step import Step
from moot_services.tools import arguments, confined, pointing, wording
from moot_services.tools.catalog import Tool, ToolFailed, ToolReply
from moot_services.tools.consent import may_act
from moot_services.tools.markdown import code
from moot_services.tools.reading.leftover import asks_several_things
from moot_services.tools.reading.mentions import Mentions, mentions
from moot_services.tools.reading.question import LONGEST_QUESTION, Reading, read
from moot_services.tools.shortlist import Shortlist
from moot_services.tools.toolbox import Toolbox, first_started

_NO_TOOL = "No tool fits the question."
_UNKNOWN = "The outcome is unknown: the call may have taken effect, and Moot will not repeat it."
_INTERRUPTED = Failure(code="outcome_unknown", message=f"Work on a tool call was interrupted. {_UNKNOWN}")
_CERTAIN = Confidence(value=1, basis="exact")


@dataclass
class _Job:
    task: Task
    step: Step
    question: str
    confidence: Confidence | None = None


@dataclass(frozen=True)
class Answerer:
    toolbox: Toolbox
    shortlist: Shortlist
    model: str

    async def handle(self, task: Task, step: Step) -> Result:
        job = _Job(task, step, task.question or query_of(await step.turns(task.conversation)))
        if len(job.question) > LONGEST_QUESTION:
            return task.declined(f"Tools read questions of up to {LONGEST_QUESTION:,} characters.")
        readings = await asyncio.to_thread(read, job.question)
        if readings and readings[0].exact:
            job.confidence = _CERTAIN
            return _of_reading(job, readings[0], await self._try(readings[0]))
        # On a second delivery the model might pick another tool or none, and so hide the first call.
        if self.toolbox.outside and await step.log.get(Began, task.run.id, task.name):
            return task.failed(_INTERRUPTED)
        return await self._with_model(job, readings)

    async def _with_model(self, job: _Job, readings: list[Reading]) -> Result:
        tried = [(reading, await self._try(reading)) for reading in reversed(readings)]
        ready = {reading.call.tool: (reading, reply) for reading, reply in tried if not reply.is_error}
        said = await asyncio.to_thread(mentions, job.question)
        refused: set[str] = set()
        # A server that is still starting is waited for only when no tool at hand will do.
        while True:
            starting = self.toolbox.starting()
            tools = await self._candidates(said, with_own=not readings)
            options = {name: str(reply.structured["reading"]) for name, (_, reply) in ready.items()}
            options |= {label: tool.summary for label, tool in tools.items()}
            if set(options) - refused:
                name, job.confidence = await pointing.pick(job.step, self.model, job.question, options)
                if name:
                    return (
                        _of_reading(job, *ready[name])
                        if name in ready
                        else await self._use(job, tools[name], said)
                    )
                refused |= set(options)
            if not starting:
                problems = [connection.problem for connection in self.toolbox.outside if connection.problem]
                job.step.notes += problems
                return job.task.declined(" ".join([_NO_TOOL, *problems]))
            await first_started(starting)

    async def _try(self, reading: Reading) -> ToolReply:
        return await self.toolbox.own.call(reading.call.tool, reading.call.arguments)

    async def _candidates(self, said: Mentions, *, with_own: bool) -> dict[str, Tool]:
        if asks_several_things(said.wording):
            return {}
        own = await self.toolbox.own_tools() if with_own and said.has_values else []
        usable = [tool for tool in own if arguments.form(tool, said, {})] + self.toolbox.outside_tools()
        return {
            tool.label: tool
            for tool in await self.shortlist.nearest(said.question, usable)
            if not self._changes(tool) or may_act(tool, said.wording)
        }

    def _changes(self, tool: Tool) -> bool:
        return self.toolbox.connections[tool.server].server.may_change(tool.name)

    async def _use(self, job: _Job, tool: Tool, said: Mentions) -> Result:
        connection = self.toolbox.connections[tool.server]
        changes = self._changes(tool)
        try:
            filled = await self._arguments(job, tool, said, changes=changes)
        except ValueError as error:
            reason = f"{tool.label} was not called: {error}."
            # Declined, an order to act would go to a model, which might say that it was done.
            return (
                job.task.failed(Failure(code="bad_tool_input", message=reason))
                if changes
                else job.task.declined(reason)
            )
        if not tool.built_in:
            await connection.refresh()
        if changes and not await job.step.first_time():
            return job.task.failed(_INTERRUPTED)
        try:
            reply = await connection.call(tool.name, self._fixed(tool) | filled)
        except ToolFailed as error:
            if not changes:
                raise
            return job.task.failed(Failure(code=_INTERRUPTED.code, message=f"{error} {_UNKNOWN}"))
        return _of_pointing(job, tool, filled, said, reply)

    async def _arguments(self, job: _Job, tool: Tool, said: Mentions, *, changes: bool) -> dict[str, Any]:
        """Raises ValueError unless they come from the question and follow the tool's schema."""
        fixed = self._fixed(tool)
        form = arguments.form(tool, said, fixed)
        filled = await pointing.fill(job.step, self.model, job.question, tool, form) if form else None
        if filled is None:
            needed = [name for name in tool.schema.get("required", ()) if name not in fixed]
            raise ValueError(f"it needs {', '.join(needed)}, which the question must give")
        if (changes or tool.built_in) and (left := arguments.unused(filled, said)):
            raise ValueError(f"it has no place for {', '.join(left)}")
        if tool.built_in and filled.get("from_unit", 0) == filled.get("to_unit"):
            raise ValueError("the question names only one unit")
        if faults := await asyncio.to_thread(confined.run, confined.violations, tool.schema, fixed | filled):
            raise ValueError(f"the arguments do not follow its schema ({'; '.join(faults)})")
        return filled

    def _fixed(self, tool: Tool) -> dict[str, Any]:
        given = self.toolbox.connections[tool.server].server.arguments
        return {name: value for name, value in given.items() if name in tool.schema.get("properties", {})}


def _of_reading(job: _Job, reading: Reading, reply: ToolReply) -> Result:
    call = reading.call
    if reply.is_error:
        return job.task.failed(Failure(code="bad_tool_input", message=reply.text))
    notes = [*([] if reading.exact else [wording.read_as(call.tool, call.arguments)]), *reading.notes]
    detail = {
        "server": BUILT_IN,
        "tool": call.tool,
        "arguments": call.arguments,
        "volatile": reading.volatile,
    }
    return _answered(job, wording.of_own_tool(reply, notes), reply, detail, exact=reading.exact)


def _of_pointing(job: _Job, tool: Tool, filled: dict[str, Any], said: Mentions, reply: ToolReply) -> Result:
    if reply.is_error:
        reason = f"{tool.label} reported an error: {reply.text[:500]}"
        failure = Failure(code=ToolFailed.code, message=reason)
        return job.task.declined(reason) if tool.built_in else job.task.failed(failure)
    notes = [wording.read_as(tool.label, filled), *said.notes]
    if left := arguments.unused(filled, said):
        notes.append(f"Not used: {', '.join(map(code, left))}.")
    volatile = said.volatile or bool(said.zones) or not tool.built_in
    detail = {"server": tool.server, "tool": tool.name, "arguments": filled, "volatile": volatile}
    write = wording.of_own_tool if tool.built_in else wording.of_outside_tool
    return _answered(job, write(reply, notes), reply, detail, exact=False)


def _answered(job: _Job, text: str, reply: ToolReply, detail: dict[str, Any], *, exact: bool) -> Result:
    result = (
        reply.structured["result"] if detail["server"] == BUILT_IN else reply.text[: wording.LONGEST_RESULT]
    )
    detail = detail | {"result": result, "read_by": "code" if exact else "model"}
    return job.task.answered(text, exact=exact, confidence=job.confidence, deliberated=True, detail=detail)
