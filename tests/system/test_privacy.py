"""Every address that the default set-up reaches for, its child processes included.

test_settings.py shows that the product switches the libraries' reporting off by itself.
"""

import re
import signal

import psutil

from tests.support.pictures import scene, show
from tests.support.processes import free_port, wait_for
from tests.support.recordings import record

MDNS = {("224.0.0.251", "5353"), ("ff02::fb", "5353")}
# The daemon learns its own address by aiming a UDP socket here. It sends nothing.
ROUTE_LOOKUP = {("224.0.0.1", "0")}
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\),.*?(?:inet_addr\(|AF_INET6, )"([^"]+)"')


def test_nothing_leaves_the_machine(real_product, room, mosquitto, tmp_path):
    show(tmp_path / "view.png", scene())
    real_product.command("lake", "demo")
    calls = tmp_path / "calls.txt"
    strace = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
    real_product.program = [*strace, "-s", "0", "-o", calls, *real_product.program]
    running = real_product.start(
        "--ui",
        UI_PORT=free_port(),
        COSMOS_PORT=free_port(),
        REACHY_HOST=None,
        OLLAMA_HOST=f"127.0.0.1:{free_port()}",
        MQTT_URL=mosquitto.url,
        MIC_DEV="pulse",
        AUDIO_OUT="pulse",
        REACHY_CAMERA="view.png",
        **room.settings,
    )
    [product] = psutil.Process(running.process.pid).children()
    try:
        typed = ("Why is the sky blue?", "What do you see?", "How warm is the kitchen?")
        wakes = [
            running.ask(each) for each in (*typed, "remember that I like jazz", "timer 1 second")
        ]
        wakes.append(running.next_wake())
        mosquitto.publish({"message": "we won!"})
        wakes.append(running.next_wake())
        room.play(record(tmp_path / "nod.wav", "Hey Reechy.", 0.8, "Nod twice.", 1))
        wakes.append(running.next_wake())
        assert len(product.children()) == 3
    finally:
        product.send_signal(signal.SIGINT)
        wait_for(lambda: running.process.poll() is not None)

    assert {wake["outcome"] for wake in wakes} == {"answered"}
    assert {wake["source"] for wake in wakes} == {"text", "timer", "mqtt", "voice"}
    reached = {(host, port) for port, host in ADDRESS.findall(calls.read_text())}
    assert ("127.0.0.1", str(mosquitto.port)) in reached
    beyond = {each for each in reached if each[0] not in ("127.0.0.1", "::1") or each[1] == "53"}
    assert beyond <= MDNS | ROUTE_LOOKUP
