"""Runs inside Home Assistant. The service `made_up.build` replaces the home with the one given."""

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.helpers import area_registry, entity_registry, floor_registry

from .devices import device_for


async def async_setup(hass, _):
    built = []
    registries = (area_registry, floor_registry, entity_registry)
    areas, floors, entries = (each.async_get(hass) for each in registries)

    async def build(call):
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
                entries.async_update_entity(given["id"], area_id=area_ids.get(given.get("area")))
                async_expose_entity(hass, "conversation", given["id"], given.get("exposed", True))
                built.append(device)

    hass.services.async_register("made_up", "build", build)
    return True
