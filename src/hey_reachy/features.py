"""The features, in the order in which they start. They close in reverse."""

from hey_reachy.abilities import of_each_ability
from hey_reachy.devices.body.feature import BODY
from hey_reachy.devices.ears.feature import EARS
from hey_reachy.devices.eyes.feature import EYES
from hey_reachy.devices.robot.feature import ROBOT
from hey_reachy.devices.voice.feature import VOICE
from hey_reachy.links.home_assistant.feature import HOME_ASSISTANT
from hey_reachy.links.mqtt.feature import MQTT
from hey_reachy.links.page.feature import PAGE
from hey_reachy.links.pollen.feature import POLLEN
from hey_reachy.links.satellite.feature import SATELLITE
from hey_reachy.pipeline.models.feature import MODELS
from hey_reachy.pipeline.profiles.feature import PROFILES
from hey_reachy.pipeline.queue.feature import QUEUE
from hey_reachy.pipeline.toolbox.feature import TOOL_SERVERS, TOOLBOX
from hey_reachy.pipeline.understanding.feature import UNDERSTANDING
from hey_reachy.pipeline.undo.feature import UNDO
from hey_reachy.pipeline.wake.feature import WAKE
from hey_reachy.service.lifecycle.feature import LIFECYCLE
from hey_reachy.service.telemetry.feature import TELEMETRY

FEATURES = (
    PROFILES,  # first, so that a wrong profile is refused at once
    TELEMETRY,  # it counts every wake, so it closes after the queue
    ROBOT,  # its daemon starts while the later features load their models
    TOOL_SERVERS,  # so do these
    MODELS,
    QUEUE,
    VOICE,
    EYES,
    BODY,
    HOME_ASSISTANT,
    UNDO,
    *(each.FEATURE for each in of_each_ability("feature")),
    TOOLBOX,
    UNDERSTANDING,
    MQTT,
    EARS,
    SATELLITE,
    POLLEN,
    PAGE,
    LIFECYCLE,
    WAKE,  # last, so that it stops first, and every request's end is still reported
)
