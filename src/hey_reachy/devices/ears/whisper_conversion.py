"""Converts OpenAI's Whisper weights for CTranslate2. Its own converter would need PyTorch."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Weights = dict[str, NDArray[np.float32]]


def convert(source: Path, target: Path, adaptation: Path | None = None) -> None:
    """`source` is a copy of a repository such as openai/whisper-base. `target` must exist.

    `adaptation` holds two thin factors of a change to each layer (LoRA).
    """
    shape = json.loads((source / "config.json").read_bytes())
    sizes = "encoder_layers", "encoder_attention_heads", "decoder_layers", "decoder_attention_heads"
    spec = WhisperSpec(*(shape[size] for size in sizes))
    weights = {
        name.removeprefix("model."): values.astype(np.float32)
        for name, values in load_file(source / "model.safetensors").items()
    }
    added = load_file(adaptation) if adaptation else {}
    for name in (each.removesuffix(".up") for each in added if each.endswith(".up")):
        up, down = (added[f"{name}.{factor}"].astype(np.float32) for factor in ("up", "down"))
        weights[name] += (up @ down).reshape(weights[name].shape)
    _fill_half(spec.encoder, weights, "encoder")
    _fill_half(spec.decoder, weights, "decoder")
    _fill(spec.encoder.conv1, weights, "encoder.conv1")
    _fill(spec.encoder.conv2, weights, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    # Some tokenizers lack the time stamps that end the vocabulary. We never ask for those.
    spec.register_vocabulary(
        [tokenizer.id_to_token(n) or f"<|{n}|>" for n in range(shape["vocab_size"])]
    )
    generation = json.loads((source / "generation_config.json").read_bytes())
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copy(source / "tokenizer.json", target)


def _fill_half(half: Any, weights: Weights, name: str) -> None:
    half.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    _fill_norm(half.layer_norm, weights, f"{name}.layer_norm")
    for number, layer in enumerate(half.layer):
        at = f"{name}.layers.{number}"
        _fill_attention(layer.self_attention, weights, f"{at}.self_attn", ("qkv", "o"))
        if name == "decoder":
            _fill_attention(layer.attention, weights, f"{at}.encoder_attn", ("q", "kv", "o"))
        _fill(layer.ffn.linear_0, weights, f"{at}.fc1")
        _fill(layer.ffn.linear_1, weights, f"{at}.fc2")
        _fill_norm(layer.ffn.layer_norm, weights, f"{at}.final_layer_norm")


def _fill_attention(attention: Any, weights: Weights, name: str, groups: tuple[str, ...]) -> None:
    """CTranslate2 fuses the query, key, value and output projections in `groups`."""
    projections = {"q": "q_proj", "k": "k_proj", "v": "v_proj", "o": "out_proj"}
    for linear, group in zip(attention.linear, groups, strict=True):
        _fill(linear, weights, *(f"{name}.{projections[letter]}" for letter in group))
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")


def _fill(linear: Any, weights: Weights, *names: str) -> None:
    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    no_bias = np.zeros(len(linear.weight) // len(names), np.float32)  # keys have none
    linear.bias = np.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
