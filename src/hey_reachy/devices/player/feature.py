"""Keeps the one player, which lasts through every change of the settings."""

from collections.abc import Callable, Sequence
from functools import partial

from hey_reachy.devices.player.player import Player, Track
from hey_reachy.devices.voice.feature import the_voice
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.wiring.app import App, Part


@Part
def the_player(app: App) -> Player:
    player = Player(queue := the_queue(app), partial(the_voice, app))
    app.closers.enter_context(queue.also_stopping(player.stop))
    app.on_stop(player.stop)
    return player


@Part
def the_track_finder(app: App) -> Callable[[str], Sequence[Track]]:
    """An ability fills it, as in wiring/openings.py. It may block."""
    return lambda _: ()
