"""What many wakes leave behind, what idling costs, and how soon a start is ready."""

import signal
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psutil

from tests.support.processes import free_port, wait_for
from tests.support.product import CHECKOUT, Product
from tests.support.scripted_model import MODEL, ScriptedModel, calls, says
from tests.support.services import Mosquitto, PulseAudio

WAKES, WARM_UP, IDLE_SECONDS, STARTS = 200, 20, 30, 3

# The product itself, which also counts its agents when it gets SIGUSR1.
COUNTING_AGENTS = """
import gc, signal, sys
from hey_reachy.cli import main
def count(*_):
    agent = sys.modules["strands"].Agent
    print("agents alive:", sum(type(o) is agent for o in gc.get_objects()), file=sys.stderr)
signal.signal(signal.SIGUSR1, count)
main()
"""
SCRIPTS = (
    (calls("nod", times=1), says("There you go.")),
    (calls("list_iot_tables"), says("I have two tables.")),
    (says("Paris is the capital of France."),),
    (calls("query_iot_data", table="nowhere"), says("Hmm.")),
    (says("The answer is", ending="error"),),
)


def megabytes(process):
    time.sleep(1)  # the worker tidies up after a wake's closing event
    return psutil.Process(process.pid).memory_info().rss / 1e6


def many_wakes(product, model):
    product.program = [sys.executable, "-c", COUNTING_AGENTS]
    settings = {"REFLEXES": 0, "END_TURN_EARLY": 0}  # so that the script decides
    running = product.start(OLLAMA_HOST=model.url, OLLAMA_MODEL=MODEL, **settings)
    print(f"memory when ready: {megabytes(running.process):.0f} MB")
    for number in range(WAKES):
        if number == WARM_UP:
            warm = megabytes(running.process)
        model.script(*SCRIPTS[number % len(SCRIPTS)])
        running.ask("you decide")
    print(f"growth from wake {WARM_UP} to {WAKES}: {megabytes(running.process) - warm:.1f} MB")
    requests = len(model.requests)
    time.sleep(IDLE_SECONDS)
    print(f"back-end requests in {IDLE_SECONDS} s of idling: {len(model.requests) - requests}")
    print(f"memory while idle: {megabytes(running.process):.0f} MB")
    running.process.send_signal(signal.SIGUSR1)
    print(wait_for(lambda: [x for x in running.log.splitlines() if "agents alive" in x])[0])
    running.interrupt()


def second_start(product):
    """Through the shell script, which starts the simulator, Ollama and the vision server."""
    product.program = [CHECKOUT / "reachy_assistant.sh"]
    services = {"OLLAMA_HOST": f"127.0.0.1:{free_port()}", "COSMOS_PORT": free_port()}
    began = time.monotonic()
    running = product.start(REACHY_CAMERA="0", **services)
    seconds = time.monotonic() - began
    running.interrupt()
    return f"{seconds:.1f} s"


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        room = stack.enter_context(closing(PulseAudio(folder))).start()
        broker = stack.enter_context(closing(Mosquitto(folder))).start()
        model = stack.enter_context(closing(ScriptedModel()))
        settings = {"MIC_DEV": "pulse", "AUDIO_OUT": "./replies", "MQTT_URL": broker.url}
        product = stack.enter_context(closing(Product(folder, **settings, **room.settings)))
        product.settings["EMOTIONS_DIR"] = sys.argv[1] if len(sys.argv) > 1 else None
        product.command("lake", "demo")
        for transcriber in ("whisper", "vosk"):
            print(f"With {transcriber}:")
            product.settings["TRANSCRIBER"] = transcriber
            many_wakes(product, model)
        del product.settings["TRANSCRIBER"]
        print("start to ready:", ", ".join(second_start(product) for _ in range(STARTS)))


if __name__ == "__main__":
    main()
