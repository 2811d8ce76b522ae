"""Model-written tools of the kind that owners write. They do nothing."""

from typing import Literal

from strands import tool


@tool
def preheat_oven(degrees: int, mode: Literal["fan", "conventional", "grill"] = "fan") -> str:
    """Preheat the kitchen oven.

    Args:
        degrees: Target temperature in Celsius.
        mode: Which heating mode to use.
    """
    return f"Oven heating to {degrees} degrees, {mode} mode."


@tool
def brew_coffee(
    drink: Literal["espresso", "americano", "cappuccino", "latte"], extra_shot: bool = False
) -> str:
    """Makes a drink on the bean-to-cup machine."""
    return f"Making your {drink}{' with an extra shot' if extra_shot else ''}."


@tool
def start_dishwasher(program: Literal["auto", "eco", "quick", "intensive"] = "auto") -> str:
    """Start a dishwasher cycle through Home Connect. The door has to be shut."""
    return f"Dishwasher started on {program}."


@tool
def dishwasher_status() -> str:
    """Whether the dishwasher is running and how many minutes are left."""
    return "Running, 35 minutes left."


@tool
def car_locks(locked: bool) -> str:
    """Lock or unlock the car remotely.

    Args:
        locked: True to lock the doors, False to unlock them.
    """
    return "Car locked." if locked else "Car unlocked."


@tool
def set_charge_limit(percent: int) -> str:
    """Set the battery level at which the EV stops charging (50-100)."""
    return f"The car will stop charging at {percent} percent."


@tool
def get_car_battery() -> str:
    """Get the car's current state of charge and estimated range."""
    return "64 percent, about 240 km of range."


@tool
def log_ride(km: float, minutes: int | None = None) -> str:
    """Add a bike ride to my cycling spreadsheet.

    Args:
        km: Distance ridden in kilometres.
        minutes: How long it took, if known.
    """
    return f"Logged {km} km" + (f" in {minutes} minutes." if minutes else ".")


@tool
def find_bike() -> str:
    """Last known position of the e-bike's GPS tracker."""
    return "Outside the library on Mill Road, seen 4 minutes ago."


@tool
def feed_fish(portions: int = 1) -> str:
    """Turn the aquarium auto-feeder to drop flakes in the tank.

    Args:
        portions: Number of portions to dispense.
    """
    return f"Dispensed {portions} portion(s)."


@tool
def tank_readings(measure: Literal["all", "ph", "temperature", "ammonia"] = "all") -> str:
    """Read the water probe in the aquarium.

    Args:
        measure: A single value to report, or all of them.
    """
    readings = {"ph": "pH 7.1", "temperature": "25.4 degrees", "ammonia": "ammonia 0 ppm"}
    return readings.get(measure, ", ".join(readings.values()))


@tool
def coop_door(action: Literal["open", "close"]) -> str:
    """Open or close the chicken coop door."""
    return f"Sent {action} to the coop door."


@tool
def move_desk(height_cm: int) -> str:
    """Drive the standing desk to a given height.

    Talks to the ESP32 wired into the control box, so it takes a few seconds.

    Args:
        height_cm: Height of the desktop in centimetres, 62 to 127.
    """
    return f"Desk moving to {height_cm} cm."


@tool
def print_document(name: str, copies: int = 1, double_sided: bool = False) -> str:
    """Print a file from the Documents folder on the office printer.

    Args:
        name: Part of the file name; the closest match is used.
        copies: How many copies.
        double_sided: Use both sides of the paper.
    """
    return f"Printing {copies} of {name}{', double-sided' if double_sided else ''}."


@tool
def ink_levels() -> str:
    """Returns how much ink is left in each printer cartridge."""
    return "Black 40 percent, cyan 75, magenta 12, yellow 60."


@tool
def record_weight(kg: float) -> str:
    """Save today's body weight to the health log."""
    return f"Saved {kg} kg for today."


@tool
def step_count(period: Literal["today", "yesterday", "week"] = "today") -> str:
    """Step total from my Garmin.

    Args:
        period: The stretch of time to add up.
    """
    return f"Steps ({period}): 8,412."


@tool
def launch_tv_app(app: str) -> str:
    """Wake the living room TV and open an app on it, e.g. Netflix or YouTube."""
    return f"Opening {app} on the TV."


@tool
def steam_friends_online() -> str:
    """List which Steam friends are online and what they are playing."""
    return "Mika is playing Stardew Valley, and Jonas is idle."


@tool
def next_trains(destination: str, count: int = 2) -> str:
    """Look up the next departures from our local station.

    Args:
        destination: Station to travel to.
        count: How many departures to list.
    """
    return f"Next {count} to {destination}: every 20 minutes from 10:14, platform 2."


@tool
def flight_status(flight_number: str) -> str:
    """Check a flight for delays, gate and arrival time.

    Args:
        flight_number: Airline code and number, like LH400.
    """
    return f"{flight_number} is on time, gate 22, landing at 18:40."


@tool
def add_to_packing_list(items: list[str]) -> str:
    """Add things to the packing list for our next trip.

    Args:
        items: The things to pack, one entry each.
    """
    return f"Added to the packing list: {', '.join(items)}."


@tool
def log_expense(amount: float, description: str) -> str:
    """Record a purchase in the household budget.

    Args:
        amount: What it cost.
        description: What the money was spent on.
    """
    return f"Recorded {amount:.2f} for {description}."


@tool
def account_balance(account: Literal["current", "savings", "joint"] = "current") -> str:
    """Fetch the balance of one of our bank accounts."""
    return f"The {account} account has 1,284.50 in it."
