"""The lake at size: aggregates, imports, recording, and kills."""

import json
import random
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import duckdb

from hey_reachy.abilities.sensors.lake import Lake
from hey_reachy.abilities.sensors.stores.local import LocalStore
from hey_reachy.abilities.sensors.stores.store import Query
from tests.support.product import Product
from tests.support.scripted_model import MODEL, ScriptedModel
from tests.support.services import Mosquitto

ROWS = """SELECT TIMESTAMP '2025-01-01' + to_seconds(3 * n) AS time, 'room ' || n % 20 AS room,
    (hash(n) % 3000) / 100 AS temperature FROM range({}) AS numbers(n)"""
RATE, SECONDS, KILLS = 1000, 60, 3
PEAK_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1000, 'MB')"
)


def seconds_for(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def peak_memory(product, *arguments):
    command = [sys.executable, "-c", PEAK_MEMORY, *product.program, *map(str, arguments)]
    return subprocess.check_output(command, env=product.environment(), text=True).splitlines()[-1]


def imports(product):
    for count in (1_000_000, 10_000_000):
        file = product.folder / f"{count}.csv"
        duckdb.sql(ROWS.format(count)).write_csv(str(file))
        began = time.perf_counter()
        memory = peak_memory(product, "lake", "import", file, "--table", f"rows_{count}")
        print(f"import of {count} rows: {time.perf_counter() - began:.1f} s, {memory}", flush=True)
    for delay in (1, 4, 7):
        arguments = ["lake", "import", product.folder / "1000000.csv", "--table", f"killed_{delay}"]
        with subprocess.Popen([*product.program, *arguments], env=product.environment()) as process:
            time.sleep(delay)
            process.kill()
    print("after three killed imports:", row_counts(product))


def aggregates(product):
    file = product.folder / "data/lake.duckdb"

    def bare(sql):
        with duckdb.connect(file, read_only=True) as connection:
            connection.execute(sql).fetchall()

    for aggregate, function in (("average", "avg"), ("max", "max")):
        query = Query("rows_10000000", aggregate=aggregate, column="temperature", group_by="room")
        sql = f"SELECT room, {function}(temperature) FROM rows_10000000 GROUP BY room"
        ours = median(
            seconds_for(lambda q=query: Lake(LocalStore(file)).query(q)) for _ in range(7)
        )
        theirs = median(seconds_for(lambda s=sql: bare(s)) for _ in range(7))
        flags = ("--aggregate", aggregate, "--column", "temperature", "--group-by", "room")
        memory = peak_memory(product, "lake", "query", query.table, *flags)
        print(f"{aggregate} by room: {ours:.3f} s against {theirs:.3f} s, {memory}", flush=True)


def row_counts(product):
    tables = json.loads(product.command("lake", "tables", "--json").stdout)["tables"]
    return {each["table"]: each["row_count"] for each in tables}


def publish(broker, topic, count, rate):
    """At QoS 1, each one after the broker has acknowledged the last."""
    with (
        socket.create_connection(("127.0.0.1", broker.port)) as link,
        link.makefile("rb") as answers,
    ):
        link.sendall(b"\x10\x0d\x00\x04MQTT\x04\x02\x00\x00\x00\x01p")
        answers.read(4)
        began = time.monotonic()
        for number in range(count):
            time.sleep(max(0, began + number / rate - time.monotonic()))
            body = struct.pack(">H", len(topic)) + topic.encode() + b"\x00\x01"
            body += json.dumps({"number": number, "temperature": 20 + number % 7}).encode()
            link.sendall(bytes([0x32, len(body)]) + body)
            answers.read(4)
        print(f"published {count} in {time.monotonic() - began:.1f} s")


def report(product, table, count):
    time.sleep(3)
    rows = row_counts(product)[table]
    with duckdb.connect(product.folder / "data/lake.duckdb", read_only=True) as lake:
        [(different,)] = lake.execute(f"SELECT count(DISTINCT number) FROM {table}").fetchall()
    print(f"{table}: {count - different} of {count} lost, {rows - different} doubled", flush=True)


def recording(product):
    with closing(Mosquitto(product.folder)) as broker, closing(ScriptedModel()) as model:
        product.settings |= {"MQTT_URL": broker.start().url, "SENSOR_TOPICS": "home/#"}
        product.settings |= {
            "OLLAMA_HOST": model.url,
            "OLLAMA_MODEL": MODEL,
            "REACHY_HOST": "127.0.0.1:1",
        }
        running = product.start()
        publisher = threading.Thread(
            target=publish, args=(broker, "home/kitchen", RATE * SECONDS, RATE)
        )
        publisher.start()
        wakes = []
        while publisher.is_alive():
            time.sleep(1)
            wakes.append(running.ask("What was the highest kitchen temperature today?"))
        right = sum("26 degrees" in wake["reply"] for wake in wakes)
        print(
            f"{right} of {len(wakes)} questions right, in {median(w['wall_ms'] for w in wakes)} ms"
        )
        report(product, "home_kitchen", RATE * SECONDS)
        # Slowly enough that Mosquitto's queue of 1,000 holds what comes during a restart.
        publisher = threading.Thread(target=publish, args=(broker, "home/hall", 4000, 100))
        publisher.start()
        for _ in range(KILLS):
            time.sleep(3 + 3 * random.random())
            running.type("What is the hall temperature?")  # which empties the inbox
            time.sleep(random.random() / 10)
            running.process.send_signal(signal.SIGKILL)
            running = product.start()
        publisher.join()
        report(product, "home_hall", 4000)


def main():
    for sections in ((imports, aggregates), (recording,)):
        with tempfile.TemporaryDirectory() as folder, closing(Product(Path(folder))) as product:
            for section in sections:
                section(product)


if __name__ == "__main__":
    main()
