"""Spells out what a synthesiser would read wrongly."""

import re

from hey_reachy.language.prose import without_symbols

_UNITS = {
    "°C": "degrees Celsius",
    "°F": "degrees Fahrenheit",
    "°": "degrees",
    "%": "percent",
    "kWh": "kilowatt hours",
    "Wh": "watt hours",
    "kW": "kilowatts",
    "W": "watts",
    "V": "volts",
    "hPa": "hectopascals",
    "ppm": "parts per million",
    "lx": "lux",
    "dB": "decibels",
    "km/h": "kilometres an hour",
    "m/s": "metres a second",
    "\u03bcg/m3": "micrograms per cubic metre",
    "m3": "cubic metres",
    "mm": "millimetres",
    "cm": "centimetres",
    "km": "kilometres",
    "kg": "kilograms",
}

_RESPELLINGS = (
    (r"(?<![\w.)])-(?=[$€£]?\.?\d)", "minus "),
    (r"\$(\d[\d,]*(?:\.\d+)?)", r"\1 dollars"),
    (r"€(\d[\d,]*(?:\.\d+)?)", r"\1 euros"),
    (r"£(\d[\d,]*(?:\.\d+)?)", r"\1 pounds"),
    (r"(?<=\d)\.(\d+)", lambda decimals: " point " + " ".join(decimals[1])),
    (r"(?<=[a-z])\.(?=[a-z]{2})", " "),  # sensor.kitchen
    ("&", " and "),
    ("<", " less than "),
    (">", " more than "),
    # Piper and espeak-ng would say "Reeky".
    (r"(?i)\breachy", "Reechy"),
)


def pronounce(text: str) -> str:
    """Empty when there is nothing to say."""
    text = without_symbols(text)
    for unit, words in _UNITS.items():
        text = re.sub(rf"(?<=\d) ?{re.escape(unit)}(?![\w/])", f" {words}", text)
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, spelling, text)
    return " ".join(text.split())
