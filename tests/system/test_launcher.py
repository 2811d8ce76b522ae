import json
import socket

import psutil

from tests.support.processes import free_port
from tests.support.product import tools_of, wakes_of


def test_a_library_download_that_hangs_leaves_the_built_in_moves(product, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        product.settings |= {"MODEL_SOURCE": "huggingface", "REACHY_MODELS_DIR": tmp_path}
        product.settings["HF_ENDPOINT"] = f"http://127.0.0.1:{silent.getsockname()[1]}"
        first, second = (product.command("ask", "--json", "play emotion") for _ in range(2))

    assert (tools_of(wakes_of(first)[0]), first.returncode) == (["play_emotion"], 0)
    assert "12 built-in moves stand in" in first.stderr
    assert "Could not download" in first.stderr
    assert "Could not download" not in second.stderr


def test_ctrl_c_stops_all_that_it_started_and_nothing_else(product, simulator):
    own_ollama = {"OLLAMA_HOST": f"127.0.0.1:{free_port()}", "OLLAMA_MODEL": None}
    running = product.start("--sim", REACHY_HOST=f"localhost:{free_port()}", **own_ollama)
    started = psutil.Process(running.process.pid).children(recursive=True)

    assert running.interrupt() == 0
    assert len(started) >= 2
    assert not psutil.wait_procs(started, timeout=20)[1]
    assert simulator.process.poll() is None
    assert "SIMULATOR stands in" in running.log
    assert "Traceback" not in running.log


def test_doctor_checks_each_part_and_says_where_the_model_runs(real_product):
    done = real_product.command("doctor", "--json", MIC_DEV="no such card", AUDIO_OUT="./replies")

    findings = {line["check"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert done.returncode == 1
    assert [name for name, found in findings.items() if found["status"] == "fail"] == ["microphone"]
    assert "MIC_DEV" in findings["microphone"]["detail"]
    assert "runs on the" in findings["model"]["detail"]
    assert "simulator" in findings["robot"]["detail"]
