"""The robot's own words, which speech models lack or seldom expect."""

# "Reachy" is not in Vosk's model. These are what it writes for the name.
SOUND_ALIKES = {"reachy": ("ricci", "richie")}

# Whisper takes this for the talk so far, and leans toward its words.
HINTS = (
    "Reachy, nod twice. Shake your head, wiggle your antennas, look around, tilt, spin. "
    "Play emotion. Sensor tables."
)
