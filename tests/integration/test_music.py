"""Finding and playing, on real files and streams, with a speaker that only counts."""

import threading
import time
from functools import partial
from itertools import islice, repeat
from unittest.mock import Mock

import numpy as np
import pytest

from hey_reachy.abilities.music.feature import the_music
from hey_reachy.abilities.timers import bell
from hey_reachy.core.threads import unattended
from hey_reachy.devices.body.dances import dance_move, on_the_beat
from hey_reachy.devices.player.decoding import broadcast, decoded
from hey_reachy.devices.player.feature import the_player
from hey_reachy.devices.player.player import CannotPlay, Player, Track
from hey_reachy.devices.robot.moves import Pose
from hey_reachy.devices.voice.mixer import SILENCE
from hey_reachy.devices.voice.sound import Sound, Volume
from hey_reachy.devices.voice.speech import Voice
from tests.support.processes import wait_for
from tests.support.sources import RATE, drums, music_folder, tone


@pytest.fixture
def robot(robot_with, net, tmp_path):
    sources = {"internet_radio": True, "podcast_feeds": f"{net.url}/history.xml"}
    planning = robot_with(music_dir=music_folder(tmp_path / "music"), **sources)
    the_music(planning.app).library.scan()
    yield planning
    the_player(planning.app).stop()


def test_it_finds_what_was_asked_for(robot):
    wanted = {
        "Play some Nina Simone": "Playing Feeling Good by Nina Simone.",
        "play jazz": "Playing Feeling Good by Nina Simone.",
        "play Beyonce": "Playing Halo by Beyoncé.",
        "play Song Bird by Fleetwood Mack": "Playing Songbird by Fleetwood Mac.",
        "play Dreams by the Cranberries": "Playing Dreams by The Cranberries.",
        "play the album Rumors": "Playing Dreams by Fleetwood Mac.",
        "put Radio 4 on": "Playing BBC Radio 4.",
        "play jazz radio": "Playing Blue Note FM.",
        "play the latest episode of The Rest is History": (
            "Playing The Vikings, from The Rest Is History."
        ),
        "play rain sounds": "Playing the sound of rain.",
        "play Metallica": "Sorry, I can't find Metallica.",
        "play the damaged tune": "Sorry, I can't play that right now.",
        "play jazz in the kitchen": "I can't find a speaker in the kitchen.",
    }

    assert {words: robot.reply(words) for words in wanted} == wanted


def test_the_player_does_as_it_is_told(robot):
    player = the_player(robot.app)
    assert robot.reply("skip this song") == "I'm not playing anything."

    assert (
        robot.reply("play the album Rumours", "next", "what's this song?")
        == "This is Songbird by Fleetwood Mac."
    )
    assert robot.reply("next track") == "I have nothing else lined up."
    assert (robot.reply("pause"), player.is_paused) == ("", True)
    assert (robot.reply("resume"), player.is_paused) == ("", False)
    assert (robot.reply("previous track"), player.now.name) == ("", "Dreams by Fleetwood Mac")
    assert robot.reply("shuffle") == "I've shuffled the rest."
    assert (robot.reply("turn off the music"), player.now) == ("", None)


def test_a_sleep_timer_is_set_only_for_what_plays(robot):
    robot.reply("play Metallica for half an hour")
    assert robot.timers.all() == []

    assert "I'll stop the music in 30 minutes" in robot.reply("play rain sounds for half an hour")
    assert [call.arguments for call in robot.timers.all()[0].calls] == [{"action": "stop"}]


def test_an_alarm_takes_only_a_sound_that_is_there(robot):
    assert robot.reply("wake me at seven with Radio 4").endswith("with Radio 4.")
    assert robot.reply("wake me at six on my phone").startswith("I can't do the part")


def test_a_station_that_is_down_is_not_claimed(robot, net):
    net.files["/live"] = None

    assert robot.reply("put Radio 4 on") == "Sorry, I can't play that right now."


def test_a_stream_that_drops_is_taken_up_again(net):
    once = len(list(decoded(f"{net.url}/live")))

    assert len(list(islice(broadcast(f"{net.url}/live"), 2 * once + 1))) == 2 * once + 1


def test_the_radio_names_its_song_as_text(robot, net):
    robot.reply("put Radio 4 on")
    assert robot.reply("what's this song?") == "This is BBC Radio 4."

    net.song = "Sinéad - Don't Turn Off the Lights"

    assert robot.reply("what's this song?").startswith("This is Sinéad")
    assert robot.reply("what's this song?").endswith("Don't Turn Off the Lights, on BBC Radio 4.")
    assert len(list(decoded(f"{net.url}/live"))) >= 5


class Meter:
    """A speaker that keeps the mean of each block of music."""

    audible, name = True, "meter"

    def __init__(self):
        self.means, self.play, self.shaped = [0], Mock(), lambda sound: sound
        self.is_frozen = False

    def flow(self, blocks, cut):
        self.cut = cut
        for block in blocks:
            wait_for(lambda: not self.is_frozen)
            self.means.append(round(float(block.samples.mean()), 3))
            time.sleep(0.02)


def playing_a_hum(**given):
    queue, meter = Mock(is_held=False, busy=False, is_ringing=False), Meter()
    voice = Voice(list, meter, Volume())
    player = Player(queue, lambda: voice)
    player.play([Track("", partial(repeat, Sound(SILENCE.samples + 0.4, RATE)), **given)])
    wait_for(lambda: meter.means[-1] == 0.4)
    return player, queue, voice, meter


@pytest.mark.parametrize(
    ("cause", "is_talk", "level"),
    [
        ("is_held", False, 0.012),
        ("busy", False, 0.06),
        ("is_ringing", False, 0.06),
        ("busy", True, 0),
    ],
)
def test_it_ducks_and_comes_back(cause, is_talk, level):
    player, queue, _, meter = playing_a_hum(is_talk=is_talk)

    setattr(queue, cause, True)
    assert wait_for(lambda: meter.means[-1] == level)
    assert meter.cut.is_set() == (cause == "is_held")
    setattr(queue, cause, False)
    assert wait_for(lambda: meter.means[-1] == 0.4)
    player.stop()


def test_speech_sounds_over_the_music_and_outlasts_it():
    player, _, voice, meter = playing_a_hum()
    speech = Sound(np.full(3 * RATE, 0.1, np.float32), RATE)

    speaking = unattended(voice.play, speech, threading.Event())
    wait_for(lambda: 0.5 in meter.means)
    player.stop()
    speaking.result(20)

    assert sum(each in (0.5, 0.1) for each in meter.means) == 30
    assert not meter.play.called


def test_a_speaker_that_freezes_under_music_is_reported(caplog):
    player, _, voice, meter = playing_a_hum()
    meter.is_frozen = True
    time.sleep(0.1)

    voice.play(SILENCE, threading.Event())

    assert "stopped taking sound" in caplog.text
    meter.is_frozen = False
    player.stop()


def a_player():
    queue = Mock(is_held=False, busy=False, is_ringing=False)
    voice = Mock(saying="", flow=lambda sounds, *_: [time.sleep(0.002) for _ in sounds])
    return Player(queue, lambda: voice)


def track_of(samples):
    return Track("", lambda: (Sound(each, RATE) for each in samples.reshape(-1, RATE // 10)))


@pytest.mark.parametrize("tempo", [84, 100, 128])
def test_a_dance_falls_on_the_beat(tempo):
    player, period = a_player(), 60 / tempo
    player._last.extend(
        (100.1 + n / 10, each) for n, each in enumerate(track_of(drums(8, tempo)).sounds())
    )

    at, found = player.beat()
    move = on_the_beat(dance_move("simple_nod", 1), at, found, Pose())

    assert found == pytest.approx(period, rel=0.01)
    assert abs((at - 100 + period / 2) % period - period / 2) < 0.04
    assert abs((time.monotonic() + move.times[1] - at + found / 2) % found - found / 2) < 0.15


def a_station(*levels):
    tracks = [Track("", partial(repeat, Sound(tone(0.1) * each, RATE))) for each in levels]
    station = bell.Station(a_player(), lambda _: tracks)
    station.begin([Mock(sound="Radio 4")])
    return station


def test_a_station_stands_in_for_the_bell_until_the_ring_ends():
    station = a_station(1)
    wait_for(lambda: station.player.heard_at)
    assert station.stands_in()

    station.end()

    assert station.player.now is None


@pytest.mark.parametrize("levels", [(0,), ()])
def test_the_bell_takes_over_from_a_station_that_is_silent_or_missing(monkeypatch, levels):
    monkeypatch.setattr(bell, "SILENT_SECONDS", 0.5)
    station = a_station(*levels)

    assert wait_for(lambda: not (station.stands_in() or station.player.now))


def test_a_stop_ends_a_track_that_has_not_begun():
    player = a_player()

    def slow():
        player.stop()
        yield Sound(tone(0.1), RATE)

    with pytest.raises(CannotPlay):
        player.play([Track("", slow)])
    assert player.now is None
