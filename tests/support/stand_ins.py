"""Small servers and programs that behave as their originals' sources say."""

import json
import os
import sys
import textwrap
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def serving(answer):
    """Give the address of a server at which `answer` gets each request, with its `body`."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            answer(self)

        def do_POST(self):
            self.do_GET()

        def reply(self, content, status=200, headers=None):
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            usual = {"Content-Length": len(content), "Content-Type": "application/json"}
            for name, value in (usual | (headers or {})).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def put_on_path(monkeypatch, folder, name, python):
    (program := folder / name).write_text(f"#!{sys.executable}\n{textwrap.dedent(python)}")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return program
