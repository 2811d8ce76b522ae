"""Devices that do at once what they are told, unless they are `stuck`."""

import io
import uuid
import wave
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from homeassistant.components import (
    alarm_control_panel,
    binary_sensor,
    button,
    climate,
    cover,
    fan,
    lawn_mower,
    light,
    lock,
    media_player,
    sensor,
    stt,
    switch,
    todo,
    tts,
    vacuum,
    valve,
    water_heater,
    weather,
)
from homeassistant.components.group.cover import CoverGroup
from homeassistant.components.group.switch import SwitchGroup


class Device:
    _attr_should_poll = False
    is_stuck = False

    def become(self, **values):
        if not self.is_stuck:
            for name, value in values.items():
                setattr(self, f"_attr_{name}", value)
        if self.hass:
            self.async_write_ha_state()


class Switch(Device, switch.SwitchEntity):
    def begin(self, is_on, _):
        self.become(is_on=is_on)

    async def async_turn_on(self, **_):
        self.become(is_on=True)

    async def async_turn_off(self, **_):
        self.become(is_on=False)


class Light(Device, light.LightEntity):
    def begin(self, is_on, given):
        modes = given.get("supported_color_modes") or [given.get("color_mode") or "brightness"]
        mode = light.ColorMode(modes[0])
        self.become(is_on=is_on, brightness=given.get("brightness", 255))
        self.become(color_mode=mode, supported_color_modes={mode})

    async def async_turn_on(self, **values):
        self.become(is_on=True, **values)

    async def async_turn_off(self, **_):
        self.become(is_on=False)


class Fan(Device, fan.FanEntity):
    _attr_supported_features = ~fan.FanEntityFeature(0) & ~fan.FanEntityFeature.PRESET_MODE

    def begin(self, is_on, _):
        self.become(percentage=100 * is_on)

    async def async_set_percentage(self, percentage):
        self.become(percentage=percentage)

    async def async_turn_on(self, percentage=None, *_, **__):
        self.become(percentage=percentage or 100)

    async def async_turn_off(self, **_):
        self.become(percentage=0)


class Lock(Device, lock.LockEntity):
    def begin(self, _, given):
        self.become(
            is_locked=given["state"] == "locked", supported_features=given.get("features", 0)
        )

    async def async_open(self, **_):
        self.become(is_locked=False, is_open=True)

    async def async_lock(self, **_):
        self.become(is_locked=True)

    async def async_unlock(self, **_):
        self.become(is_locked=False)


class Panel(Device, alarm_control_panel.AlarmControlPanelEntity):
    _attr_supported_features = alarm_control_panel.AlarmControlPanelEntityFeature.ARM_AWAY

    def begin(self, _, given):
        self.become(alarm_state=given["state"], code_arm_required=given.get("needs_a_code", False))

    async def async_alarm_disarm(self, _=None):
        self.become(alarm_state="disarmed")

    async def async_alarm_arm_away(self, _=None):
        self.become(alarm_state="armed_away")


class Button(Device, button.ButtonEntity):
    def begin(self, *_):
        pass

    async def async_press(self):
        pass


class Mower(Device, lawn_mower.LawnMowerEntity):
    _attr_supported_features = lawn_mower.LawnMowerEntityFeature.START_MOWING

    def begin(self, *_):
        self.become(activity="docked")

    async def async_start_mowing(self):
        self.become(activity="mowing")


class Tank(Device, water_heater.WaterHeaterEntity):
    _attr_supported_features = water_heater.WaterHeaterEntityFeature(9)  # a temperature, on and off
    _attr_temperature_unit = "°C"

    def begin(self, *_):
        self.become(current_operation="off", target_temperature=50)

    async def async_turn_on(self, **_):
        self.become(current_operation="electric")

    async def async_set_temperature(self, temperature, **_):
        self.become(target_temperature=temperature)


class Cover(Device, cover.CoverEntity):
    _attr_supported_features = cover.CoverEntityFeature(7)  # open, close and set a position

    def begin(self, is_on, given):
        self.move((given.get("current_position") or 100) * is_on)

    def move(self, position):
        self.become(current_cover_position=position, is_closed=not position)

    async def async_open_cover(self, **_):
        self.move(100)

    async def async_close_cover(self, **_):
        self.move(0)

    async def async_set_cover_position(self, position, **_):
        self.move(position)


class Valve(Device, valve.ValveEntity):
    _attr_supported_features = valve.ValveEntityFeature(7)
    _attr_reports_position = True

    def begin(self, is_on, given):
        self.become(current_valve_position=(given.get("current_position") or 100) * is_on)

    async def async_set_valve_position(self, position):
        self.become(current_valve_position=position)


class Vacuum(Device, vacuum.StateVacuumEntity):
    _features = vacuum.VacuumEntityFeature
    _attr_supported_features = _features.START | _features.RETURN_HOME | _features.STATE

    def begin(self, _, given):
        is_out = given["state"] == "cleaning"
        self.become(activity=vacuum.VacuumActivity("cleaning" if is_out else "docked"))

    async def async_start(self):
        self.become(activity=vacuum.VacuumActivity.CLEANING)

    async def async_return_to_base(self, **_):
        self.become(activity=vacuum.VacuumActivity.RETURNING)


class Player(Device, media_player.MediaPlayerEntity):
    _attr_supported_features = ~media_player.MediaPlayerEntityFeature(0)

    def begin(self, _, given):
        self.become(state=given["state"] or "off", media_track=given.get("media_track", 1))
        self.become(volume_level=given.get("volume_level", 0.5))

    async def async_media_play(self):
        self.become(state="playing")

    async_turn_on = async_media_play

    async def async_search_media(self, query):
        kinds = {"media_class": "artist", "media_content_type": "artist", "can_expand": False}
        found = media_player.BrowseMedia(
            media_content_id="library://1", title="Nina Simone", can_play=True, **kinds
        )
        return media_player.SearchMedia(result=[found] * ("simone" in query.search_query.lower()))

    async def async_play_media(self, media_type, media_id, **_):
        self.become(state="playing", media_content_id=media_id)

    async def async_media_pause(self):
        self.become(state="paused")

    async def async_turn_off(self):
        self.become(state="off")

    async def async_media_next_track(self):
        self.become(media_track=self.media_track + 1)

    async def async_media_previous_track(self):
        self.become(media_track=self.media_track - 1)

    async def async_set_volume_level(self, volume):
        self.become(volume_level=volume)

    async def async_mute_volume(self, mute):
        self.become(is_volume_muted=mute, volume_level=0 if mute else 0.5)  # as the set expects


class Thermostat(Device, climate.ClimateEntity):
    _attr_supported_features = climate.ClimateEntityFeature.TARGET_TEMPERATURE
    _attr_temperature_unit = "°C"

    def begin(self, _, given):
        self.become(hvac_modes=["off", "heat", "heat_cool"], hvac_mode="heat")
        self.become(target_temperature=20, current_temperature=19)
        if given["state"] == "heat_cool":
            self.become(supported_features=climate.ClimateEntityFeature.TARGET_TEMPERATURE_RANGE)
            self.become(
                hvac_mode="heat_cool", target_temperature_low=18, target_temperature_high=22
            )

    async def async_set_temperature(self, target_temp_low=None, target_temp_high=None, **more):
        self.become(target_temperature=more.get("temperature"))
        self.become(
            target_temperature_low=target_temp_low, target_temperature_high=target_temp_high
        )


class List(Device, todo.TodoListEntity):
    _attr_supported_features = todo.TodoListEntityFeature(7)  # create, delete and update

    def begin(self, *_):
        self.become(todo_items=[])

    async def async_create_todo_item(self, item):
        self.become(todo_items=[*self.todo_items, replace(item, uid=uuid.uuid4().hex)])

    async def async_update_todo_item(self, item):
        self.become(todo_items=[item if each.uid == item.uid else each for each in self.todo_items])

    async def async_delete_todo_items(self, uids):
        self.become(todo_items=[each for each in self.todo_items if each.uid not in uids])


class Contact(Device, binary_sensor.BinarySensorEntity):
    def begin(self, is_on, _):
        self.become(is_on=is_on)


class Sensor(Device, sensor.SensorEntity):
    def begin(self, _, given):
        self.become(native_value=given.get("native_value", given["state"]))
        self.become(native_unit_of_measurement=given.get("native_unit_of_measurement"))
        self.become(state_class=_last_word(given.get("state_class")))


class Sky(Device, weather.WeatherEntity):
    """It has only a forecast by the day, and each day has snow."""

    _attr_supported_features = weather.WeatherEntityFeature.FORECAST_DAILY

    def begin(self, *_):
        self.become(condition="cloudy", native_temperature=41, native_temperature_unit="°F")

    async def async_forecast_daily(self):
        days = (datetime.now(UTC) + timedelta(days=n) for n in range(5))
        own = {"condition": "snowy", "native_temperature": 32, "native_templow": 23}
        return [own | {"datetime": day.isoformat()} for day in days]


class Ear(Device, stt.SpeechToTextEntity):
    """It takes any sound of half a second or more for a yes."""

    supported_languages = ("en",)
    supported_formats, supported_codecs = (stt.AudioFormats.WAV,), (stt.AudioCodecs.PCM,)
    supported_bit_rates = (stt.AudioBitRates.BITRATE_16,)
    supported_sample_rates = (stt.AudioSampleRates.SAMPLERATE_16000,)
    supported_channels = (stt.AudioChannels.CHANNEL_MONO,)

    def begin(self, *_):
        pass

    async def async_process_audio_stream(self, metadata, stream):
        size = sum([len(chunk) async for chunk in stream])
        return stt.SpeechResult("yes" if size >= 16_000 else "", stt.SpeechResultState.SUCCESS)


class Mouth(Device, tts.TextToSpeechEntity):
    """Whatever the words, it gives a tenth of a second of silence."""

    supported_languages, default_language = ("en",), "en"

    def begin(self, *_):
        pass

    def get_tts_audio(self, *_, **__):
        with wave.open(file := io.BytesIO(), "wb") as sound:
            sound.setparams((1, 2, 16_000, 0, "NONE", ""))
            sound.writeframes(bytes(3200))
        return "wav", file.getvalue()


KINDS = {
    "alarm_control_panel": Panel,
    "button": Button,
    "lawn_mower": Mower,
    "water_heater": Tank,
    "binary_sensor": Contact,
    "climate": Thermostat,
    "cover": Cover,
    "fan": Fan,
    "light": Light,
    "lock": Lock,
    "media_player": Player,
    "sensor": Sensor,
    "stt": Ear,
    "switch": Switch,
    "todo": List,
    "tts": Mouth,
    "vacuum": Vacuum,
    "valve": Valve,
    "weather": Sky,
}


def device_for(given):
    """Of one entry in the format of the Home LLM Leaderboard's homes."""
    if members := given.get("members"):  # the groups of Home Assistant's own helper
        is_a_cover = given["id"].startswith("cover.")
        own = (given["id"], given["name"], members)
        group = CoverGroup(*own) if is_a_cover else SwitchGroup(*own, False)
        group.entity_id = given["id"]
        return group
    if not (kind := KINDS.get(given["id"].partition(".")[0])):
        return None
    device, attributes = kind(), {**(given.get("attributes") or {}), "state": given.get("state")}
    device.entity_id = given["id"]
    device.become(name=given["name"], unique_id=given["id"])
    device.become(device_class=_last_word(attributes.get("device_class")))
    device.begin(attributes["state"] in (True, "on", "open"), attributes)
    device.is_stuck = given.get("stuck", False)
    return device


def _last_word(name):
    return name and name.rpartition(".")[2].lower()
