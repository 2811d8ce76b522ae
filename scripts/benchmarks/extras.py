"""What 28 more tools cost `eval`, and what an open page costs a wake."""

import argparse
import json
import shutil
import socket
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from websockets.sync.client import connect

from hey_reachy.evaluation.cases import copy_tools
from tests.support.browser import chromium, link_in
from tests.support.processes import free_port
from tests.support.product import Product
from tests.support.services import Ollama, Simulator
from tests.support.tuning import TUNING

ROUNDS = 10
REQUESTS = {"a move": "Nod once.", "small talk": "What is the capital of Italy?"}


def tools(product, stack):
    def score(name):
        done = product.command("eval", "--json", seconds=3600)
        print(name, *done.stdout.splitlines()[-1:], flush=True)

    score("held out, with the twelve:")
    copy_tools("tuning", product.folder / "tools", TUNING)
    score("held out, with 28 more:")
    shutil.rmtree(product.folder / "tools")


def page(product, stack):
    """The three states take turns, so that a change in the machine's load falls on each alike."""
    robot, port = stack.enter_context(closing(Simulator())).start(), free_port()
    running = product.start("--ui", UI_PORT=port, REACHY_HOST=robot.host, AUDIO_OUT="./replies")
    browser, times = stack.enter_context(chromium()), {}
    link = link_in(running)
    owner = {"Authorization": f"Bearer {link.partition('token=')[2]}"}
    for request in REQUESTS.values():
        running.ask(request)
    for state in ("no page", "an open page", "a stalled browser") * ROUNDS:
        with ExitStack() as watching:
            if state == "an open page":
                tab = watching.enter_context(closing(browser.new_page()))
                tab.goto(link, wait_until="networkidle")
            elif state == "a stalled browser":
                narrow = socket.create_connection(("127.0.0.1", port))
                narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
                address = f"ws://127.0.0.1:{port}/api/live"
                watching.enter_context(
                    connect(
                        address, sock=narrow, max_queue=1, close_timeout=0, additional_headers=owner
                    )
                )
            for kind, request in [*REQUESTS.items()] * 2:
                times.setdefault(f"{kind}, {state}", []).append(running.ask(request)["wall_ms"])
    print(json.dumps({name: median(each) for name, each in sorted(times.items())}, indent=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("emotions", type=Path, help="Pollen's move library")
    parser.add_argument("--only", nargs="+", choices=("tools", "page"), default=("tools", "page"))
    chosen = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        ollama = stack.enter_context(closing(Ollama())).start()
        settings = {"EMOTIONS_DIR": chosen.emotions.resolve(), "SESSION_MEMORY": 0}
        product = stack.enter_context(closing(Product(folder, OLLAMA_HOST=ollama.url, **settings)))
        for section in chosen.only:
            globals()[section](product, stack)


if __name__ == "__main__":
    main()
