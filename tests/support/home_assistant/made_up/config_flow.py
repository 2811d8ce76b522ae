"""A device must belong to a config entry."""

from homeassistant.config_entries import ConfigFlow


class Flow(ConfigFlow, domain="made_up"):
    async def async_step_user(self, _):
        return self.async_create_entry(title="Made up", data={})
