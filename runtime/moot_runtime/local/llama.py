"""The child process that serves one GGUF file over OpenAI's protocol, on loopback and behind a key."""

import json
import os
import secrets
import signal
import sys
from pathlib import Path

import xllamacpp

from moot_runtime.local.memory import prompt_cache_mib
from moot_runtime.system.locks import publish


def start(weights: str, context: int, slots: int, key: str, at: tuple[str, int]) -> xllamacpp.Server:
    params = xllamacpp.CommonParams()
    params.hostnames, params.port = [at[0]], at[1]
    params.model.path = weights
    params.n_ctx = context * slots
    params.n_parallel = slots
    params.api_keys = [key]
    params.ui = False
    params.endpoint_slots = False
    params.warmup = False
    params.verbosity = 1
    params.sampling.temp = 0.2  # at llama.cpp's own 0.8, a small model invents facts
    params.cache_ram_mib = prompt_cache_mib()
    # llama.cpp notices a closed connection only between batches, so small ones make cancelling prompt.
    params.n_batch = params.n_ubatch = 32
    if hasattr(os, "sched_getaffinity"):
        threads = min(len(os.sched_getaffinity(0)), 16)
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    return xllamacpp.Server(params)


def serve(weights: str, context: int, slots: int, address_file: Path) -> None:
    key = secrets.token_urlsafe(24)
    server = start(weights, context, slots, key, ("127.0.0.1", 0))
    publish(address_file, json.dumps({"api_base": f"{server.listening_address}/v1", "api_key": key}))
    signal.pause()


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
