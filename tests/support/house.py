"""One made-up house, in the format of the Home LLM Leaderboard's homes."""

AREAS = [
    {"id": "kitchen", "name": "Kitchen", "floor": "Downstairs"},
    {"id": "living", "name": "Living Room", "floor": "Downstairs"},
    {"id": "hall", "name": "Hall", "floor": "Downstairs"},
    {"id": "bed", "name": "Bedroom", "floor": "Upstairs"},
    {"id": "guest", "name": "Guest Bedroom", "floor": "Upstairs"},
    {"id": "blue", "name": "Blue Room", "floor": "Upstairs"},
    {"id": "garage", "name": "Garage"},
    {"id": "yard", "name": "Front Yard"},
]


def _entity(id, name, area, state="off", **attributes):
    more = {key: attributes.pop(key) for key in ("exposed", "stuck") if key in attributes}
    return {"id": id, "name": name, "area": area, "state": state, "attributes": attributes, **more}


ENTITIES = [
    _entity("light.kitchen", "Kitchen Light", "kitchen", "on"),
    _entity("light.counter", "Counter Light", "kitchen", "on"),
    _entity("light.ceiling", "Ceiling Light", "living"),
    _entity("light.lamp", "Floor Lamp", "living", color_mode="rgb"),
    _entity("light.hall", "Hall Light", "hall", "on"),
    _entity("light.bed", "Bedroom Light", "bed"),
    _entity("light.guest", "Guest Bedroom Light", "guest"),
    _entity("light.blue", "Blue Room Light", "blue"),
    _entity("light.garage", "Garage Light", "garage", stuck=True),
    _entity("light.secret", "Cellar Light", None, exposed=False),
    _entity("switch.coffee", "Coffee Machine", "kitchen"),
    _entity("switch.freezer", "Freezer Plug", "kitchen", "on"),
    _entity("fan.bed", "Ceiling Fan", "bed"),
    _entity("lock.front", "Front Door", "hall", "locked"),
    _entity("lock.back", "Back Door Lock", "kitchen", "unlocked"),
    _entity("cover.garage", "Garage Door", "garage", "closed", device_class="garage"),
    _entity("cover.living", "Smart Curtain", "living", "closed", device_class="curtain"),
    _entity("cover.bed", "Bedroom Blinds", "bed", "open", device_class="blind"),
    _entity("valve.yard", "Irrigation Valve", "yard", "closed"),
    _entity("vacuum.rosie", "Rosie", "living", "docked"),
    _entity("climate.house", "Thermostat", "hall"),
    _entity("media_player.tv", "TV", "living", device_class="tv"),
    _entity(
        "media_player.kitchen", "Kitchen Speaker", "kitchen", "playing", device_class="speaker"
    ),
    _entity("binary_sensor.window", "Bedroom Window", "bed", "on", device_class="window"),
    _entity(
        "sensor.bed",
        "Bedroom Temperature",
        "bed",
        "18.5",
        device_class="temperature",
        native_unit_of_measurement="°C",
        state_class="measurement",
    ),
    _entity(
        "sensor.meter",
        "House Meter",
        None,
        "500",
        device_class="energy",
        native_unit_of_measurement="kWh",
        state_class="total_increasing",
    ),
    _entity("todo.tasks", "Personal Tasks", None),
    _entity("todo.shopping", "Shopping List", None),
]
