"""The robot's own words, which speech models lack or seldom expect."""

# "Reachy" is not in Vosk's model. These are what it writes for the name.
SOUND_ALIKES = {"reachy": ("ricci", "richie")}

# Whisper takes this for the talk so far, and leans toward its words. It may copy it when it hears
# noise, so it holds no order that would change anything.
HINTS = (
    "Reachy, nod twice. Shake your head, wiggle your antennas, look around, tilt, spin. "
    "Play emotion. My timers, alarms, lists, lights, doors and sensor tables."
)


MOST_NAME_CHARS = 200  # each token of a hint costs time


def hints_with(names: list[str], own_hints: str) -> str:
    listed = ", ".join(dict.fromkeys(names))
    listed = (
        listed if len(listed) <= MOST_NAME_CHARS else listed[:MOST_NAME_CHARS].rpartition(",")[0]
    )
    return " ".join(filter(None, [listed and f"{listed}.", HINTS, own_hints]))
