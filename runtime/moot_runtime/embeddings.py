"""Sentence embeddings on the CPU: all-MiniLM-L6-v2 in ONNX, loaded on first use."""

import asyncio
import hashlib
import threading
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from moot_runtime.errors import SetupError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model.onnx")
_TOKENS_READ = 256
_CHARACTERS_READ = 16 * _TOKENS_READ
_BATCH = 16
_REMEMBERED = 10_000
"""About 17 MB."""


def needs_download() -> bool:
    from moot_runtime.hub import try_to_load_from_cache

    return not all(isinstance(try_to_load_from_cache(MODEL, file), str) for file in _FILES)


def prepare() -> list[str]:
    """The model's files. Only the first call on a machine uses the network."""
    from httpx2 import HTTPError

    from moot_runtime.hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(MODEL, file) for file in _FILES]
        return [
            path if isinstance(path, str) else hf_hub_download(MODEL, file)
            for file, path in zip(_FILES, cached, strict=True)
        ]
    except (HTTPError, OSError) as error:
        raise SetupError(f"Could not download the embedding model {MODEL}: {error}") from error


class Embedder:
    name = MODEL
    """Vectors of different names cannot be compared."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any] | SetupError | None = None
        self._recent: dict[bytes, NDArray[np.float32]] = {}
        """By the digest of the text, the least lately used first. Passages come up again and again."""

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector a text, from its first 256 tokens. Raises SetupError without the model."""
        keys = [hashlib.sha256(text[:_CHARACTERS_READ].encode(errors="replace")).digest() for text in texts]
        vectors = {key: self._recent.pop(key) for key in set(keys) & self._recent.keys()}
        self._recent |= vectors
        # Texts of like length share a batch, which is padded to its longest.
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}
        if order := sorted(new, key=lambda key: len(new[key])):
            rows = await asyncio.to_thread(self._embed, [new[key] for key in order])
            vectors |= {key: row.copy() for key, row in zip(order, rows, strict=True)}
            self._recent |= vectors
            for key in list(islice(self._recent, max(0, len(self._recent) - _REMEMBERED))):
                del self._recent[key]
        import numpy as np

        return np.stack([vectors[key] for key in keys])

    async def knows(self, words: Sequence[str]) -> bool:
        """Whether each of these lower-case words is common enough to be one of the model's own tokens."""
        tokenizer, _ = await asyncio.to_thread(self._load)
        return all(tokenizer.token_to_id(word) is not None for word in words)

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        import numpy as np

        tokenizer, session = self._load()
        rows = []
        for start in range(0, len(texts), _BATCH):
            batch = tokenizer.encode_batch(
                [text[:_CHARACTERS_READ] for text in texts[start : start + _BATCH]]
            )
            ids = np.array([encoding.ids for encoding in batch], dtype=np.int64)
            mask = np.array([encoding.attention_mask for encoding in batch], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            rows.append((session.run(None, inputs)[0] * mask[..., None]).sum(axis=1))
        vectors = np.concatenate(rows)
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)  # type: ignore[no-any-return]

    def _load(self) -> tuple[Any, Any]:
        with self._lock:
            if self._loaded is None:
                try:
                    self._loaded = _open(*prepare())
                except SetupError as error:
                    # Remembered, or every question would wait for the network to time out.
                    self._loaded = error
        if isinstance(self._loaded, SetupError):
            raise SetupError(str(self._loaded))
        return self._loaded


def _open(tokenizer_file: str, model_file: str) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(tokenizer_file)
    tokenizer.enable_truncation(_TOKENS_READ)
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    # Threads that spin while idle would take the cores from a language model on the same machine.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return tokenizer, onnxruntime.InferenceSession(model_file, options, providers=["CPUExecutionProvider"])
