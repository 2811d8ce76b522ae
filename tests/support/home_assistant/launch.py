"""Starts Home Assistant so that it reports to nobody and looks for no devices.

It has no settings for that, so this patches it, and the version is pinned.
"""

import sys

from homeassistant import __main__, bootstrap, loader
from homeassistant.components import zeroconf
from homeassistant.components.http import config


def main():
    bootstrap.DEFAULT_INTEGRATIONS.difference_update({"analytics", "marketplace"})
    zeroconf._async_get_zc_args = lambda _: {"interfaces": ["127.0.0.1"], "unicast": True}
    config.AUTO_REVERT_DELAY *= 100  # after 5 minutes it would restart, on its usual port
    build = loader.Integration.__init__

    def build_with_no_radio(integration, hass, package, folder, manifest, *more, **named):
        if manifest["domain"] == "esphome":
            from homeassistant.components import bluetooth

            bluetooth.async_remove_scanner = lambda *_: None
            manifest["dependencies"] = sorted({*manifest["dependencies"]} - {"bluetooth"})
        build(integration, hass, package, folder, manifest, *more, **named)

    loader.Integration.__init__ = build_with_no_radio
    return __main__.main()


if __name__ == "__main__":
    sys.exit(main())
