"""Turns a Llama-layout safetensors checkpoint into a quantised GGUF file, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, which most checkpoints are stored in)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tqdm import tqdm

from moot_runtime.errors import SetupError

# llama.cpp has its pre-tokenisers built in, by name. A wrong one garbles prompts without an error,
# so only those that can be told from tokenizer.json are accepted.
_PRE_TOKENISERS = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}

# Smaller models lose too much at four bits, and are quick enough at eight.
_FOUR_BITS_FROM_WIDTH = 2048


def check(folder: Path) -> tuple[dict[str, Any], dict[str, Any], str]:
    """The checkpoint's configuration, tokeniser and pre-tokeniser name, if it can be converted."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        tokeniser = json.loads((folder / "tokenizer.json").read_bytes())
    except (OSError, ValueError) as error:
        raise SetupError(f"{folder} holds neither a GGUF file nor a readable checkpoint: {error}") from error
    splitter = tokeniser.get("pre_tokenizer") or {}
    steps = tuple(step.get("type") for step in splitter.get("pretokenizers", [splitter]))
    if config.get("model_type") != "llama" or config.get("rope_scaling") or steps not in _PRE_TOKENISERS:
        raise SetupError(
            f"Moot converts only checkpoints laid out like SmolLM2, and this {config.get('model_type')!r} "
            "model is not. Name a GGUF build of it instead: local/OWNER/REPO/FILE.gguf, or a path."
        )
    return config, tokeniser, _PRE_TOKENISERS[steps]


def convert(folder: Path, target: Path) -> None:
    config, tokeniser, pre_tokeniser = check(folder)
    shards = sorted(folder.glob("*.safetensors"))
    if not shards:
        raise SetupError(f"{folder} holds no .safetensors weights.")
    writer = gguf.GGUFWriter(target, "llama")
    _describe(writer, config)
    _add_vocabulary(writer, tokeniser, config["vocab_size"], pre_tokeniser)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for shard in shards:
        with safe_open(shard, framework="numpy") as tensors:
            for key in tqdm(tensors.keys(), desc="Quantising", unit=" tensors", disable=None):
                if name := names.get_name(key, try_suffixes=(".weight", ".bias")):
                    _add_tensor(writer, name, tensors.get_tensor(key).astype(np.float32), config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads = config["num_attention_heads"]
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads", heads))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_theta", 10000))
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_vocab_size(config["vocab_size"])


def _add_vocabulary(writer: gguf.GGUFWriter, tokeniser: dict[str, Any], size: int, pre: str) -> None:
    tokens = {i: (text, gguf.TokenType.NORMAL) for text, i in tokeniser["model"]["vocab"].items()}
    for added in tokeniser["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    rows = [tokens.get(i, (f"[PAD{i}]", gguf.TokenType.UNUSED)) for i in range(size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre)
    writer.add_token_list([text for text, _ in rows])
    writer.add_token_types([kind for _, kind in rows])


def _add_tensor(writer: gguf.GGUFWriter, name: str, data: NDArray[Any], config: dict[str, Any]) -> None:
    if ".attn_q." in name or ".attn_k." in name:
        # Transformers keeps each head's rotary halves apart; llama.cpp wants them interleaved.
        half = config["hidden_size"] // config["num_attention_heads"] // 2
        data = data.reshape(-1, 2, half, *data.shape[1:]).swapaxes(1, 2).reshape(data.shape)
    if data.ndim == 1:
        writer.add_tensor(name, data)
        return
    four_bits = name.startswith("blk.") and config["hidden_size"] >= _FOUR_BITS_FROM_WIDTH
    kind = gguf.GGMLQuantizationType.Q4_0 if four_bits else gguf.GGMLQuantizationType.Q8_0
    writer.add_tensor(name, gguf.quantize(data, kind), raw_dtype=kind)
