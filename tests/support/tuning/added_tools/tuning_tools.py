"""Model-written tools of the kind that owners write. They do nothing."""

from typing import Literal

from strands import tool


@tool
def feed_cat(grams: int) -> str:
    """Dispense dry food from the cat's automatic feeder.

    Args:
        grams: How much to dispense, in grams.
    """
    return f"Dispensed {grams} grams."


@tool
def cat_last_fed() -> str:
    """When the cat was last fed, and how much she has had today."""
    return "Last fed at 7:15. She has had 30 grams today."


@tool
def set_cat_flap(mode: Literal["open", "in_only", "locked"]) -> str:
    """Set the cat flap.

    Args:
        mode: open lets her come and go, in_only lets her in but not back out,
            locked shuts it both ways.
    """
    return f"Cat flap set to {mode}."


@tool
def water_garden(
    zone: Literal["lawn", "vegetables", "greenhouse", "roses"], minutes: int = 10
) -> str:
    """Run the irrigation in one part of the garden.

    Args:
        zone: Which valve to open.
        minutes: How long to water for.
    """
    return f"Watering the {zone} for {minutes} minutes."


@tool
def soil_moisture(plant: str) -> str:
    """Read the moisture probe in a plant's pot, e.g. fern or basil."""
    return f"The soil of the {plant} is at 34 percent."


@tool
def switch_lamp(on: bool) -> str:
    """Turn the desk lamp on or off."""
    return "Lamp on." if on else "Lamp off."


@tool
def dim_lights(room: str, percent: int) -> str:
    """Set the brightness of the ceiling lights in a room.

    Args:
        room: Room name, like kitchen or bedroom.
        percent: 0 (off) to 100 (full).
    """
    return f"Lights in the {room} at {percent} percent."


@tool
def set_thermostat(degrees: float) -> str:
    """Change the central heating's target temperature (Celsius)."""
    return f"Heating set to {degrees} degrees."


@tool
def heating_status() -> str:
    """Report what the thermostat is set to and whether the boiler is running."""
    return "The thermostat is set to 19.5 degrees and the boiler is idle."


@tool
def boost_hot_water(minutes: int = 30) -> str:
    """Heat the hot water tank now, outside its normal schedule.

    Uses the immersion heater, which switches itself off afterwards.
    """
    return f"Hot water boosted for {minutes} minutes."


@tool
def move_blinds(room: str, position: Literal["open", "half", "closed"]) -> str:
    """Open or close the roller blinds.

    Args:
        room: The room that the blinds are in.
        position: Where they should end up.
    """
    return f"Blinds in the {room}: {position}."


@tool
def lock_door(door: Literal["front", "back", "garage"]) -> str:
    """Lock one of the outside doors. Can't unlock, on purpose."""
    return f"The {door} door is locked."


@tool
def door_status(door: Literal["front", "back", "garage", "all"] = "all") -> str:
    """Check whether the doors are locked."""
    return "All doors are locked." if door == "all" else f"The {door} door is locked."


@tool
def preheat_printer(material: Literal["PLA", "PETG", "ABS", "TPU"]) -> str:
    """Warm up the 3D printer's nozzle and bed.

    Args:
        material: The filament that is going to be printed.
    """
    return f"Preheating for {material}."


@tool
def pause_print() -> str:
    """Pause the current job on the 3D printer via OctoPrint."""
    return "Print paused."


@tool
def print_progress() -> str:
    """Progress of the current 3D print: percent done and time left."""
    return "The print is 62 percent done, with 48 minutes left."


@tool
def dust_extractor(on: bool) -> str:
    """Smart plug for the dust extractor in the workshop.

    Args:
        on: True to start it, False to stop it.
    """
    return "Extractor running." if on else "Extractor stopped."


@tool
def add_to_shopping_list(items: list[str]) -> str:
    """Add things to the shared shopping list.

    Args:
        items: One entry for each thing to buy.
    """
    return f"Added {', '.join(items)}."


@tool
def read_shopping_list() -> str:
    """Read out the shopping list."""
    return "On the list: bread, lemons and washing-up liquid."


@tool
def pantry_stock(item: str) -> str:
    """Look up how much of something we have in the pantry.

    Args:
        item: The food to look for.
    """
    return f"There are two packs of {item} in the pantry."


@tool
def play_radio(station: str) -> str:
    """Play an internet radio station on the kitchen speaker."""
    return f"Playing {station}."


@tool
def skip_track() -> str:
    """Skip to the next song."""
    return "Skipped."


@tool
def now_playing() -> str:
    """Title and artist of whatever is playing on the speaker."""
    return "This is Slow Ferry by the Tin Orchard Quartet."


@tool
def message_family(to: str, text: str) -> str:
    """Send a text message to someone in the family.

    Args:
        to: Their first name, or Mum, Dad, Grandma and so on.
        text: What the message should say.
    """
    return f"Sent to {to}: {text}"


@tool
def get_forecast(day: str = "today", town: str | None = None) -> str:
    """Get the weather forecast.

    Args:
        day: today, tomorrow or a day of the week.
        town: Leave out for home.
    """
    return f"For {town or 'home'}, {day}: showers, with a high of 14 degrees."


@tool
def next_bin_day(kind: Literal["rubbish", "recycling", "garden", "any"] = "any") -> str:
    """Find the next bin collection in the council's calendar."""
    return f"The next collection ({'recycling' if kind == 'any' else kind}) is on Thursday."


@tool
def chore_done(chore: str, who: str = "") -> str:
    """Tick a job off the family chore chart.

    Args:
        chore: The job, e.g. dishes or hoovering.
        who: Who gets the points, if anybody.
    """
    return f"Ticked off {chore} for {who}." if who else f"Ticked off {chore}."


@tool
def roll_dice(count: int = 1, sides: int = 6) -> str:
    """Roll some dice for game night."""
    return f"Rolled {count}d{sides}: {count * (sides + 1) // 2}."
