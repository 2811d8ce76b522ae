"""Stands in for a Wireless robot's processor. docs/benchmarks.md explains the share."""

import signal
import threading
import time
from contextlib import contextmanager, suppress

import psutil

CM4_SHARE = 0.25  # of one core
PERIOD_SECONDS = 0.02


def send(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


@contextmanager
def limited(pid, share=CM4_SHARE, *, with_children=False):
    """The process has one core, and is suspended for the rest of each period."""
    process, is_over = psutil.Process(pid), threading.Event()

    def throttle():
        with suppress(psutil.NoSuchProcess):
            while not is_over.wait(share * PERIOD_SECONDS):
                family = [process, *(process.children(True) if with_children else ())]
                send(family, signal.SIGSTOP)
                time.sleep((1 - share) * PERIOD_SECONDS)
                send(family, signal.SIGCONT)

    for thread in process.threads():
        with suppress(psutil.NoSuchProcess):
            psutil.Process(thread.id).cpu_affinity(psutil.Process().cpu_affinity()[-1:])
    (throttling := threading.Thread(target=throttle, daemon=True)).start()
    try:
        yield
    finally:
        is_over.set()
        throttling.join()
