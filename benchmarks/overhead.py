"""What Moot adds to a model call: `make bench`. The two sides alternate, and each line is a ratio."""

import asyncio
import json
import statistics
import tempfile
import time
from pathlib import Path

import httpx

from moot.downloads import fetch_models
from tests.support.deployment import Deployment, chunks
from tests.support.model_server import ModelServer, Say

SUBJECTS = ["tides", "rainbows", "volcanoes", "bridges", "magnets", "glaciers", "kites", "radios"]


async def streamed(
    http: httpx.AsyncClient, model: str, messages: list[dict], **fields
) -> tuple[float, float, float]:
    """Seconds to the first token and to the end, and tokens a second in between."""
    start, arrivals = time.perf_counter(), []
    body = {"model": model, "messages": messages, "stream": True, **fields}
    async with http.stream("POST", "chat/completions", json=body) as response:
        async for event in chunks(response):
            if event.get("choices") and event["choices"][0]["delta"].get("content"):
                arrivals.append(time.perf_counter() - start)
    return arrivals[0], time.perf_counter() - start, (len(arrivals) - 1) / (arrivals[-1] - arrivals[0] or 1)


def report(label: str, bare: list[float], moot: list[float], unit: str = "s") -> None:
    ratios = sorted(ours / theirs for theirs, ours in zip(bare, moot, strict=True))
    print(
        f"{label:<44} {statistics.median(ratios):5.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        f"   bare {statistics.median(bare):.3f} {unit}, Moot {statistics.median(moot):.3f} {unit}",
        flush=True,
    )


async def real_model(moot: Deployment) -> None:
    moot.config = {}
    settings = moot.settings()
    fetch_models(settings)
    await moot.spawn("serve", "--port", "0")
    address = json.loads(next(settings.data_dir.glob("llama-*.json")).read_text())
    key = {"Authorization": f"Bearer {address['api_key']}"}
    async with (
        httpx.AsyncClient(base_url=address["api_base"], headers=key, timeout=120) as llama,
        httpx.AsyncClient(base_url=f"{moot.url}/v1", timeout=120) as gateway,
    ):
        results: dict[httpx.AsyncClient, list] = {llama: [], gateway: []}
        for turn, subject in enumerate(["clouds", *SUBJECTS]):
            for http in (llama, gateway)[:: 1 if turn % 2 else -1]:
                messages = [{"role": "user", "content": f"Explain how {subject} work, in plain words."}]
                results[http].append(await streamed(http, "moot", messages, max_tokens=40, temperature=0))
    bare, ours = (list(zip(*results[http][1:], strict=True)) for http in (llama, gateway))
    report("default model, first token", bare[0], ours[0])
    report("default model, token rate", bare[2], ours[2], "tokens/s")


async def scripted_model(moot: Deployment, model: ModelServer) -> None:
    """The model takes half a second, whatever it is sent."""
    model.script["expert"] = Say(" ".join(f"word{n}" for n in range(100)), wait=0.5)
    moot.config["models"]["default"]["context"] = 10_000_000
    await moot.spawn("serve", "--port", "0")
    async with (
        httpx.AsyncClient(base_url=model.url, timeout=120) as direct,
        httpx.AsyncClient(base_url=f"{moot.url}/v1", timeout=120) as gateway,
    ):
        for size, label in ((100, "100 B"), (100_000, "100 kB"), (1_000_000, "1 MB")):
            interfaces = {
                "HTTP": lambda m: gateway.post("chat/completions", json={"model": "moot", "messages": m}),
                "stream": lambda m: streamed(gateway, "moot", m),
                "moot ask": lambda m: moot.command("ask", "-", stdin=m[0]["content"].encode()),
            }
            for name, call in interfaces.items():
                bare, ours = [], []
                for turn in range(5):
                    # Never asked before, so that the cache misses.
                    question = "Tell me more about that. " * (size // 25) + f"{name} {turn}"
                    messages = [{"role": "user", "content": question}]
                    bare.append((await streamed(direct, "scripted", messages))[1])
                    start = time.perf_counter()
                    await call(messages)
                    ours.append(time.perf_counter() - start)
                report(f"0.5 s model, {label} question, {name}", bare, ours)


async def main() -> None:
    with ModelServer() as model:
        for measure in (lambda moot: scripted_model(moot, model), real_model):
            with tempfile.TemporaryDirectory() as folder:
                moot = Deployment(Path(folder), model)
                try:
                    await measure(moot)
                finally:
                    await moot.aclose()


if __name__ == "__main__":
    asyncio.run(main())
