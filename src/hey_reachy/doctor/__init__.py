"""Tries each part as a wake would, and names the remedy for each that fails."""

from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import dataclass

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.instance import reach_running
from hey_reachy.core.redaction import without_secrets
from hey_reachy.core.sound_devices import SoundCards
from hey_reachy.doctor import connections, machine, senses, thinking
from hey_reachy.doctor.exam import Exam, Status
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import Children

HELLO_SECONDS = 20.0
CHECKS = (
    *(machine.disk, machine.usb, machine.robot),
    *(senses.microphone, senses.listening, senses.speaker, senses.voice),
    *(machine.emotions, machine.profiles, thinking.meaning, thinking.model, thinking.fallback),
    *(senses.camera, senses.vision),
    *(connections.lake, connections.mqtt, connections.mcp, connections.clips),
)


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    detail: str


def examine(assets: Assets) -> Generator[Finding]:
    settings = assets.settings
    with ExitStack() as stack:
        children = stack.enter_context(closing(Children(settings)))
        exam = Exam(assets, children, SoundCards(settings.reachy_audio_card))
        try:
            if running := reach_running(settings):
                hello = stack.enter_context(closing(running)).receive(HELLO_SECONDS)
                exam = Exam(assets, children, exam.cards, running, hello)
                stuck = hello["stuck"] and f"Its {hello['stuck'][0]} is stuck. Restart it."
                yield Finding("assistant", "fail" if stuck else "ok", stuck or "It is running.")
        except AssistantError as error:
            yield Finding("assistant", "fail", f"{error} Restart it.")
        for check in CHECKS:
            try:
                status, detail = check(exam)
            except AssistantError as error:
                status, detail = "fail", str(error)
            except Exception as error:  # the other parts still want checking
                status, detail = "fail", f"The check itself failed: {error!r}. Please report this."
            yield Finding(check.__name__, status, without_secrets(detail))
