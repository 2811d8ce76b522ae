"""An MCP server, over stdio, that uses the corners of the protocol."""

import json
import os
import sys
import time

RESULTS = {
    "structured": {"content": [], "structuredContent": {"watts": 12}},
    "link": {"content": [{"type": "resource_link", "name": "Report", "uri": "file:///report.txt"}]},
    "picture": {"content": [{"type": "image", "data": "AAAA", "mimeType": "image/png"}]},
}
NAMES = (*RESULTS, "picky", "slow", "say.process")


def answer(method, given):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "corners", "version": "1"}}
        return {"result": {"protocolVersion": given["protocolVersion"], **about}}
    if method == "tools/list" and not given.get("cursor"):
        return {"result": {"tools": [], "nextCursor": "2"}}
    if method == "tools/list":
        return {
            "result": {"tools": [{"name": n, "inputSchema": {"type": "object"}} for n in NAMES]}
        }
    if method != "tools/call":
        return {"error": {"code": -32601, "message": "No such method."}}
    if given["name"] == "picky":
        return {"error": {"code": -32602, "message": "The room is unknown."}}
    time.sleep(3 * (given["name"] == "slow"))
    return {
        "result": RESULTS.get(given["name"])
        or {"content": [{"type": "text", "text": str(os.getpid())}]}
    }


if __name__ == "__main__":
    for message in map(json.loads, sys.stdin):
        if "id" in message:
            found = answer(message["method"], message.get("params") or {})
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **found}), flush=True)
