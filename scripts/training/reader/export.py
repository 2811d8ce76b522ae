"""Writes the fitted network as one small file, with its labels and its vocabulary."""

import json

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file

from scripts.training.reader.network import Network

TEMPERATURE = 1.3  # a fit is surer than it is right
CREDIT = "all-MiniLM-L6-v2 (Apache-2.0), fitted further. See reader.LICENSE.md. CC BY-SA 4.0."


def export(folder, labels, file):
    network = Network(labels)
    network.start_from(folder / "model.safetensors")
    network.load_state_dict(load_file(folder / "fitted.safetensors"), strict=False)
    calibrated = sum(network.sizes[name] for name in ("act", "skill", "way"))
    assert [*network.sizes][:3] == ["act", "skill", "way"]
    for weights in network.head.parameters():
        weights.data[:calibrated] /= TEMPERATURE
    ids, whole = torch.ones(1, 9, dtype=torch.long), folder / "whole.onnx"
    torch.onnx.export(
        network.eval(),
        (ids, ids * 0, torch.zeros(1)),
        whole,
        input_names=["ids", "parts", "likeness"],
        output_names=[*network.sizes],
        dynamic_axes={name: {1: "tokens"} for name in ("ids", "parts", *network.sizes)},
        dynamo=False,
    )
    # With seven bits, a processor that lacks VNNI gives the same sums as one that has it.
    quantize_dynamic(
        whole,
        file,
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
        nodes_to_exclude=["/head/MatMul", "/places/Gather", "/parts/Gather"],
    )
    model = onnx.load(file)
    vocabulary = (folder / "vocab.txt").read_text(encoding="utf-8").rstrip("\n")
    about = {"labels": json.dumps(labels), "vocabulary": vocabulary, "credit": CREDIT}
    onnx.helper.set_model_props(model, about)
    onnx.save(model, file)
