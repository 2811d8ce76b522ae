"""The features, in the order in which they start. They close in reverse.

Each is the folder of that name, and may use what an earlier one offers. CONTRIBUTING.md has more.
"""

FEATURES = (
    "profiles",  # first, so that a wrong profile is refused at once
    "tracing",
    "processes",
    "robot",  # its daemon starts while the later features load their models
    "mcp",
    "models",
    "queue",
    "encoder",
    "voice",
    "realtime",
    "eyes",
    "body",
    "dances",
    "emotions",
    "mute",
    "status",
    "undo",
    "timers",
    "facts",
    "home",
    "lists",
    "lake",
    "answers",
    "games",
    "pollen",
    "tools",  # every feature with skills comes before this one
    "gate",
    "planning",
    "presence",
    "clips",
    "mqtt",
    "ears",
    "satellite",
    "stats",
    "metrics",
    "preferences",
    "first_run",
    "health",
    "page",
    "handover",
    "systemd",
    "brain",  # last, so that it closes first, and every request's end is still reported
)
