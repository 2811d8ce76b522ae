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


def entity(id, name, area, state="off", **attributes):
    own = ("exposed", "stuck", "members", "part_of", "channel")
    more = {key: attributes.pop(key) for key in own if key in attributes}
    return {"id": id, "name": name, "area": area, "state": state, "attributes": attributes, **more}


ENTITIES = [
    entity("light.kitchen", "Kitchen Light", "kitchen", "on"),
    entity("light.counter", "Counter Light", "kitchen", "on"),
    entity("light.ceiling", "Ceiling Light", "living"),
    entity("light.lamp", "Floor Lamp", "living", color_mode="rgb"),
    entity("light.hall", "Hall Light", "hall", "on"),
    entity("light.bed", "Bedroom Light", "bed"),
    entity("light.guest", "Guest Bedroom Light", "guest"),
    entity("light.blue", "Blue Room Light", "blue"),
    entity("light.garage", "Garage Light", "garage", stuck=True),
    entity("light.secret", "Cellar Light", None, exposed=False),
    entity("switch.coffee", "Coffee Machine", "kitchen"),
    entity("switch.freezer", "Freezer Plug", "kitchen", "on"),
    entity("fan.bed", "Ceiling Fan", "bed"),
    entity("lock.front", "Front Door", "hall", "locked"),
    entity("lock.back", "Back Door Lock", "kitchen", "unlocked"),
    entity("cover.garage", "Garage Door", "garage", "closed", device_class="garage"),
    entity("cover.living", "Smart Curtain", "living", "closed", device_class="curtain"),
    entity("cover.bed", "Bedroom Blinds", "bed", "open", device_class="blind"),
    entity("valve.yard", "Irrigation Valve", "yard", "closed"),
    entity("vacuum.rosie", "Rosie", "living", "docked"),
    entity("climate.house", "Thermostat", "hall"),
    entity("media_player.tv", "TV", "living", device_class="tv"),
    entity("media_player.kitchen", "Kitchen Speaker", "kitchen", "playing", device_class="speaker"),
    entity("binary_sensor.window", "Bedroom Window", "bed", "on", device_class="window"),
    entity(
        "sensor.bed",
        "Bedroom Temperature",
        "bed",
        "18.5",
        device_class="temperature",
        native_unit_of_measurement="°C",
        state_class="measurement",
    ),
    entity(
        "sensor.meter",
        "House Meter",
        None,
        "500",
        device_class="energy",
        native_unit_of_measurement="kWh",
        state_class="total_increasing",
    ),
    entity("todo.tasks", "Personal Tasks", None),
    entity("todo.shopping", "Shopping List", None),
]
