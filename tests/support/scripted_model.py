"""A model server that follows a script, in the dialects of Ollama, OpenAI and Bedrock."""

import json
import struct
import threading
import time
import zlib
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "scripted:latest"
TOKENS_IN, TOKENS_OUT = 1000, 100


@dataclass
class Turn:
    chunks: tuple = ()  # text, or a pause in seconds, which Bedrock lacks
    calls: tuple = ()
    thinking: str = ""
    ending: str = "stop"  # or length, error, stall, hang_up
    status: int = 200


def says(*chunks, **how):
    return Turn(chunks=chunks, **how)


def calls(name, /, **arguments):
    return Turn(calls=((name, arguments),))


class ScriptedModel:
    def __init__(self):
        self.requests = []
        """The path of every request, of any kind."""
        self.chats = deque(maxlen=100)
        self.primings = deque(maxlen=100)
        self.is_loaded = True
        self.may_prime = threading.Event()
        self.may_prime.set()
        self.last_headers = {}
        self.turns = deque()
        self.template = ""
        self.sees = "I see a grey wall."
        self.afterwards = says("Done.")
        self.refuses = lambda body: None
        """It may return the message with which a request is refused as bad."""
        self.stalled = threading.Event()
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *turns):
        self.turns = deque(turns)

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.model.requests.append(self.path)
        is_unloaded = self.path == "/api/ps" and not self.server.model.is_loaded
        self._answer(200, {"version": "0", "models": [] if is_unloaded else [{"model": MODEL}]})

    def do_POST(self):
        model = self.server.model
        model.requests.append(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            shown = {"capabilities": ["completion", "tools"], "template": model.template}
            return self._answer(200, shown | {"model_info": {}})
        if self.path == "/look":
            return self._answer(200, {"answer": model.sees})
        if (body.get("options") or {}).get("num_predict", body.get("max_tokens")) == 1:
            model.primings.append(body)
            model.may_prime.wait(120)
            return self._answer(200, {"message": {"role": "assistant"}, "done": True})
        if "Answer in character" in str(body.get("messages", [""])[-1]):
            self.send_response(200)
            self.end_headers()
            dialect = _ollama if self.path == "/api/chat" else _openai
            return self.wfile.writelines(dialect(says("Arr, matey.")))
        if refusal := model.refuses(body):
            kind = {"x-amzn-ErrorType": "ValidationException"}
            return self._answer(400, {"error": {"message": refusal}, "message": refusal}, kind)
        model.chats.append(body)
        model.last_headers = self.headers
        turn = model.turns.popleft() if model.turns else model.afterwards
        if turn.status != 200:
            return self._answer(turn.status, {"error": "".join(turn.chunks)})
        if self.path == "/api/generate":
            return self._answer(200, {"response": "".join(turn.chunks)})
        self.send_response(200)
        self.end_headers()
        dialect = {"chat": _ollama, "completions": _openai, "converse-stream": _bedrock}
        for piece in dialect[self.path.rsplit("/", 1)[1]](turn):
            self.wfile.write(piece)
        if turn.ending == "stall":
            model.stalled.set()
            model.closing.wait(300)
        return None

    def _answer(self, status, body, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


def _ollama(turn):
    def line(message, **rest):
        message = {"role": "assistant", "content": "", **message}
        return json.dumps({"message": message, "done": False, **rest}).encode() + b"\n"

    if turn.thinking:
        yield line({"thinking": turn.thinking})
    for chunk in turn.chunks:
        if isinstance(chunk, float):
            time.sleep(chunk)
        else:
            yield line({"content": chunk})
    for name, arguments in turn.calls:
        yield line({"tool_calls": [{"function": {"name": name, "arguments": arguments}}]})
    if turn.ending == "error":
        yield b'{"error": "the runner has crashed"}\n'
    elif turn.ending in ("stop", "length"):
        counts = {"prompt_eval_count": TOKENS_IN, "eval_count": TOKENS_OUT, "total_duration": 1}
        yield line({}, done=True, done_reason=turn.ending, **counts)


def _openai(turn):
    def event(choices, **rest):
        return f"data: {json.dumps({'id': '1', 'choices': choices, **rest})}\n\n".encode()

    for chunk in turn.chunks:
        if isinstance(chunk, float):
            time.sleep(chunk)
        else:
            yield event([{"index": 0, "delta": {"content": chunk}}])
    for index, (name, arguments) in enumerate(turn.calls):
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"index": index, "id": f"call{index}", "type": "function", "function": function}
        yield event([{"index": 0, "delta": {"tool_calls": [call]}}])
    if turn.ending not in ("stop", "length"):
        return
    finish = "tool_calls" if turn.calls else turn.ending
    yield event([{"index": 0, "delta": {}, "finish_reason": finish}])
    usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT}
    yield event([], usage={**usage, "total_tokens": TOKENS_IN + TOKENS_OUT})
    yield b"data: [DONE]\n\n"


def _bedrock(turn):
    yield _aws_event("messageStart", role="assistant")
    for chunk in turn.chunks:
        yield _aws_event("contentBlockDelta", contentBlockIndex=0, delta={"text": chunk})
    if turn.chunks:
        yield _aws_event("contentBlockStop", contentBlockIndex=0)
    for index, (name, arguments) in enumerate(turn.calls, start=1):
        start = {"toolUse": {"toolUseId": f"call{index}", "name": name}}
        delta = {"toolUse": {"input": json.dumps(arguments)}}
        yield _aws_event("contentBlockStart", contentBlockIndex=index, start=start)
        yield _aws_event("contentBlockDelta", contentBlockIndex=index, delta=delta)
        yield _aws_event("contentBlockStop", contentBlockIndex=index)
    yield _aws_event("messageStop", stopReason="tool_use" if turn.calls else "end_turn")
    usage = {"inputTokens": TOKENS_IN, "outputTokens": TOKENS_OUT}
    usage["totalTokens"] = TOKENS_IN + TOKENS_OUT
    yield _aws_event("metadata", usage=usage, metrics={"latencyMs": 1})


def _aws_event(kind, **payload):
    """One frame of AWS's event stream encoding."""
    headers = b"".join(
        struct.pack("B", len(name)) + name + struct.pack(">BH", 7, len(value)) + value
        for name, value in ((b":message-type", b"event"), (b":event-type", kind.encode()))
    )
    body = headers + json.dumps(payload).encode()
    lengths = struct.pack(">II", len(body) + 16, len(headers))
    frame = lengths + struct.pack(">I", zlib.crc32(lengths)) + body
    return frame + struct.pack(">I", zlib.crc32(frame))
