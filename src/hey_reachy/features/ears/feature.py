"""Loads the speech models, and listens."""

import logging
from functools import partial

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import RobotAttached
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.settings import is_none
from hey_reachy.core.threads import Loop
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.ears.checks import open_microphone
from hey_reachy.features.ears.direction import VoiceDirection
from hey_reachy.features.ears.follow_ups import FollowUps
from hey_reachy.features.ears.loading import build_listener
from hey_reachy.features.ears.microphone import Microphone
from hey_reachy.features.ears.robot_microphone import RobotMicrophone
from hey_reachy.features.ears.settings import EarSettings
from hey_reachy.features.ears.trigger import VoiceTrigger
from hey_reachy.features.mute.switch import MuteSwitch
from hey_reachy.features.planning.routing import Router
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.realtime.server import RealtimeServer
from hey_reachy.features.robot.connection import Robot
from hey_reachy.features.robot.sound_cards import SoundCards
from hey_reachy.features.voice.speech import Voice
from hey_reachy.launcher.assets import Assets
from hey_reachy.skills.toolbox import Toolbox

log = logging.getLogger(__name__)


OPENING_SECONDS = 2.0


class EarsFeature:
    microphone: Microphone
    follow_ups: FollowUps

    def __init__(
        self,
        life: Lifetime,
        mode: Mode,
        assets: Assets,
        settings: EarSettings,
        robot: Robot,
        cards: SoundCards,
        mute: MuteSwitch,
        router: Router,
        queue: Queue,
        voice: Voice,
        body: Mover,
        toolbox: Toolbox,
        realtime: RealtimeServer,
    ) -> None:
        def cue() -> None:
            body.attend(direction.bearing)
            if settings.wake_chime:
                voice.chime()

        is_robots = robot.streams and not (settings.mic_dev or settings.reachy_audio_card)
        source = RobotMicrophone(robot.media) if is_robots else cards
        self.microphone, self.has_microphone = Microphone(source, settings.mic_dev, mute), False
        life.probes["microphone"] = partial(open_microphone, self.microphone, settings, mute)
        self.follow_ups = FollowUps(conversation_mode=settings.conversation_mode)
        listener, direction = None, VoiceDirection()
        if mode.on_recordings:
            listener = build_listener(assets, settings, toolbox.names)
        elif mode.is_live and not is_none(settings.mic_dev):
            with carrying_on():
                listener = build_listener(assets, settings, toolbox.names)
        if not listener:
            return
        if mute.muted:
            log.warning(
                "Listening is muted. Unmute it on the page, or delete %s and start again.",
                mute.marker,
            )
        life.subscribe(self.follow_ups)
        self.trigger = VoiceTrigger(
            listener=listener,
            router=router,
            queue=queue,
            voice=voice,
            publish=life.publish,
            mute=mute,
            follow_ups=self.follow_ups,
            realtime=realtime,
            cue=cue,
            save_folder=settings.save_audio_dir,
        )
        if not mode.on_recordings:
            listen = partial(self.trigger.run_on, self.microphone)
            loop = Loop("The listener", listen, closing=life.closing)
            life.on_stop(loop.close)
            life.on_stop(self.microphone.close)
            life.on(RobotAttached, self.microphone.choose_anew)
            life.watch("listener", lambda: self.microphone.is_healthy)
            life.before_ready(partial(self._start_listening, loop, settings.wake_phrase))

    def _start_listening(self, loop: Loop, phrase: str) -> None:
        """A microphone that is plugged in later is used too."""
        with carrying_on("Plug in the robot, or set MIC_DEV, to speak to it."):
            log.info('Microphone: %s. Say "%s".', self.microphone.find(), phrase)
            self.has_microphone = True
        loop.start()
        if self.has_microphone and not self.trigger.mute.muted:
            self.microphone.opened.wait(OPENING_SECONDS)
