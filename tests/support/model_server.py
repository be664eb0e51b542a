"""A scripted model server that speaks OpenAI's protocol over real HTTP."""

import asyncio
import json
import re
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web

FOR_EVER = 3600

_ROLES = {
    "You assign each numbered request": "judge",
    "You write the final answer": "merger",
    "You check a draft": "critic",
    "Work the question out step by step": "thinking",
    "Say how likely": "rating",
    "You check a claim": "verifier",
    "You say whether facts show": "weigher",
    "You say whether a passage": "second opinion",
    "You pick the field of a record": "pointer",
    "You correct a statement": "corrector",
    "You rewrite a follow-up": "rewriter",
    "You write web search queries": "searcher",
    "You write a research report": "reporter",
}


@dataclass
class Say:
    """What the model does with one call."""

    text: str = ""
    reasoning: str = ""
    wait: float = 0  # before the first token
    pace: float = 0  # between tokens
    stall_after: int | None = None  # tokens, after which it falls silent
    resume: threading.Event | None = None  # ends that silence
    drop_after: int | None = None  # tokens, after which the connection breaks
    logprob: float | None = -0.05
    finish: str = "stop"
    status: int = 200  # otherwise `text` is the error's message
    calls: tuple = ()  # of tools, after the text: (name, arguments)

    async def before_token(self, count):
        if count != self.stall_after:
            await asyncio.sleep(self.pace)
        while count == self.stall_after and not (self.resume and self.resume.is_set()):
            await asyncio.sleep(0.01 if self.resume else FOR_EVER)


@dataclass
class Call:
    body: dict
    headers: dict
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None
    abandoned: bool = False

    @property
    def system(self):
        return next((m["content"] for m in self.body["messages"] if m["role"] == "system"), "")

    @property
    def last(self):
        return self.body["messages"][-1]["content"]

    @property
    def role(self):
        return next((role for start, role in _ROLES.items() if self.system.startswith(start)), "expert")


class ModelServer:
    """Set `script[role]` to a text, a Say, or a function from the Call to either."""

    def __init__(self):
        self.calls = []
        self.script = {
            "expert": "A scripted answer.",
            "judge": '{"1": ["general"]}',
            "merger": "A merged answer.",
            "critic": '{"supported": true}',
            "thinking": "A reasoned answer.",
            "rating": "90",
            "verifier": "Yes",
            "weigher": "Yes",
            "second opinion": "No",
            "corrector": "The source does not say.",
            "searcher": '{"queries": []}',
        }
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def of(self, role):
        return [call for call in self.calls if call.role == role]

    @property
    def roles(self):
        return [call.role for call in self.calls]

    async def _start(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/v1/chat/completions", self._complete)
        app.router.add_post("/api/chat", self._as_ollama)
        app.router.add_post("/api/show", self._as_ollama_shows)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _as_ollama_shows(self, request):
        return web.json_response({"capabilities": ["completion"]})

    async def _as_ollama(self, request):
        """Ollama's own protocol, for a script that is plain text."""
        self.calls.append(call := Call(await request.json(), dict(request.headers)))
        message = {"role": "assistant", "content": self.script[call.role]}
        return web.Response(text=json.dumps({"model": "scripted", "message": message, "done": True}) + "\n")

    async def _complete(self, request):
        call = Call(await request.json(), dict(request.headers))
        self.calls.append(call)
        say = self.script[call.role]
        say = say(call) if callable(say) else say
        try:
            return await self._reply(request, call, Say(say) if isinstance(say, str) else say)
        except ConnectionError:
            call.abandoned = True
            return web.Response()
        except asyncio.CancelledError:
            call.abandoned = True
            raise
        finally:
            call.ended = time.monotonic()

    async def _reply(self, request, call, say):
        await asyncio.sleep(say.wait)
        if say.status != 200:
            return web.json_response({"error": {"message": say.text}}, status=say.status)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)

        async def send(*choices, **more):
            chunk = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
            await response.write(f"data: {json.dumps(chunk | {'choices': choices} | more)}\n\n".encode())

        if say.reasoning:
            await send({"index": 0, "delta": {"reasoning_content": say.reasoning}})
        tokens = re.findall(r"\s*\S+|\s+", say.text)
        for count, token in enumerate(tokens):
            await say.before_token(count)
            if count == say.drop_after:
                request.transport.close()
                return response
            choice = {"index": 0, "delta": {"content": token}}
            if call.body.get("logprobs") and say.logprob is not None:
                choice["logprobs"] = {
                    "content": [{"token": token, "logprob": say.logprob, "top_logprobs": []}]
                }
            await send(choice)
        for index, (name, arguments) in enumerate(say.calls):
            head = {"id": f"call_{len(self.calls)}_{index}", "type": "function", "function": {"name": name}}
            rest = [{"function": {"arguments": piece}} for piece in re.findall(r"\s*\S+", arguments)]
            for count, piece in enumerate([head, *rest], len(tokens)):
                await say.before_token(count)
                if count == say.drop_after:
                    request.transport.close()
                    return response
                await send({"index": 0, "delta": {"tool_calls": [{"index": index, **piece}]}})
        await send({"index": 0, "delta": {}, "finish_reason": say.finish})
        if call.body.get("stream_options"):
            await send(
                usage={
                    "prompt_tokens": 10,
                    "completion_tokens": len(tokens),
                    "total_tokens": 10 + len(tokens),
                }
            )
        await response.write(b"data: [DONE]\n\n")
        return response
