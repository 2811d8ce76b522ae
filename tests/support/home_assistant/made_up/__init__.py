"""Runs inside Home Assistant. The service `made_up.build` replaces the home with the one given."""

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.helpers import area_registry, device_registry, entity_registry, floor_registry

from .devices import device_for


async def async_setup_entry(*_):
    return True


async def async_setup(hass, _):
    built = []
    registries = (area_registry, floor_registry, entity_registry)
    areas, floors, entries = (each.async_get(hass) for each in registries)

    devices = device_registry.async_get(hass)

    def device_id(given, area_id):
        """Of the device that it is `part_of`, or of its `channel`, which has no area of its own."""
        owner = {"config_entry_id": hass.config_entries.async_entries("made_up")[0].entry_id}
        name, channel = given["part_of"], given.get("channel")
        made = devices.async_get_or_create(identifiers={("made_up", name)}, name=name, **owner)
        devices.async_update_device(made.id, area_id=area_id)
        part = {"identifiers": {("made_up", channel)}, "name": channel, "parent_device_id": made.id}
        return (devices.async_get_or_create_child(**part, **owner) if channel else made).id

    async def build(call):
        if not hass.config_entries.async_entries("made_up"):
            await hass.config_entries.flow.async_init("made_up", context={"source": "user"})
        for device in built:
            await device.async_remove(force_remove=True)
            entries.async_remove(device.entity_id)
        built.clear()
        for area in [*areas.async_list_areas()]:
            areas.async_delete(area.id)
        area_ids = {}
        for area in call.data["areas"]:
            name = area.get("floor")
            floor = name and (floors.async_get_floor_by_name(name) or floors.async_create(name))
            made = areas.async_create(area["name"], floor_id=floor and floor.floor_id)
            area_ids[area["id"]] = made.id
        for given in call.data["entities"]:
            if device := device_for(given):
                domain = given["id"].partition(".")[0]
                await hass.data["entity_components"][domain].async_add_entities([device])
                place = {"area_id": area_ids.get(given.get("area"))}
                if "part_of" in given:
                    entry = hass.config_entries.async_entries("made_up")[0].entry_id
                    place = {"device_id": device_id(given, **place), "config_entry_id": entry}
                    place["name"] = given["name"]
                entries.async_update_entity(given["id"], **place)
                async_expose_entity(hass, "conversation", given["id"], given.get("exposed", True))
                built.append(device)

    hass.services.async_register("made_up", "build", build)
    return True
