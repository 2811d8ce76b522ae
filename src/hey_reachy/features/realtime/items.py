"""Strands' messages and tools, in the protocol's form."""

import base64
import json
from collections.abc import Iterator
from typing import Any

from strands.types.content import Message
from strands.types.tools import ToolSpec

Item = dict[str, Any]


def function_of(spec: ToolSpec) -> Item:
    return {
        "type": "function",
        "name": spec["name"],
        "description": spec["description"],
        "parameters": spec["inputSchema"]["json"],
    }


def items_of(message: Message) -> Iterator[Item]:
    for block in message["content"]:
        if text := block.get("text"):
            kind = "input_text" if message["role"] == "user" else "output_text"
            yield _message(message["role"], type=kind, text=text)
        elif call := block.get("toolUse"):
            named = {"call_id": _call_id(call["toolUseId"]), "name": call["name"]}
            yield {"type": "function_call", **named, "arguments": json.dumps(call["input"])}
        elif result := block.get("toolResult"):
            output = " ".join(part.get("text", "") for part in result["content"])
            key = "result" if result["status"] == "success" else "error"
            yield {
                "type": "function_call_output",
                "call_id": _call_id(result["toolUseId"]),
                "output": output if output.startswith("{") else json.dumps({key: output}),
            }


def picture_item(jpeg: bytes) -> Item:
    url = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    return _message("user", type="input_image", image_url=url)


def _message(role: str, **content: str) -> Item:
    return {"type": "message", "role": role, "content": [content]}


def _call_id(name: str) -> str:
    """The server takes no other form. Those of earlier turns are ours."""
    return name if name.startswith("call_") else f"call_{name}"
