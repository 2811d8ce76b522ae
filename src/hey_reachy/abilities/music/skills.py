"""The two tools for music, radio, podcasts and sounds."""

from dataclasses import dataclass
from typing import Literal, get_args

from hey_reachy.abilities.music.names import name_words
from hey_reachy.abilities.music.rooms import play_on, player_in
from hey_reachy.abilities.music.sources import Sources
from hey_reachy.core.errors import require_short
from hey_reachy.devices.player.player import Player
from hey_reachy.devices.voice.skills import VOLUME_STEP
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.layout import without_articles
from hey_reachy.skills.built_in import SkillGroup, daily_job
from hey_reachy.skills.plan import Arguments, Ask, Call, Say, Steps
from hey_reachy.skills.result import NotDone, Question, Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.wording import Wording
from hey_reachy.wiring.mode import Mode
from hey_reachy.words.locale import own_phrases, phrases, reply, result_words
from hey_reachy.words.prose import clean_reply
from hey_reachy.words.wording import as_said, content_words, words_in

Action = Literal["pause", "play", "stop", "next", "previous", "restart", "shuffle", "tell"]
SAME_AS = {"off": "stop", "resume": "play", "on": "play", "start": "play"}
NO_CLAIM = 0.4  # so that a player of the home may have it
MOST_CHARS = 200


class Playing(Result):
    name: str
    where: str = ""


def _ending(given: Arguments) -> Call:
    there = {"action": "pause", "target": f"{given.get('place')} music"}
    return (
        Call("control_home", there)
        if given.get("place")
        else Call("control_media", {"action": "stop"})
    )


@dataclass(eq=False)
class MusicSkills(SkillGroup):
    table = "music"
    sources: Sources
    player: Player
    home: Home
    mode: Mode

    def slots(self) -> dict[str, SlotReader]:
        """The bare words are for a timer or the home, unless it has a track."""
        actions = {"pause": "pause", "resume": "play"}
        return {"pausing": lambda text: actions.get(text) if self.player.now else None}

    def _bind_playing(self, wording: Wording) -> Steps:
        place, layout = wording.words("place"), self.home.layout
        what = wording.passage("text", "name", answers="what") or _unmarked_name(wording)
        is_here = layout.room and without_articles(layout.terms_of(place)) in layout.room.names
        if place in own_phrases("music", "here") or (is_here and not player_in(self.home, place)):
            place = ""
        given = {name: each for name, each in (("what", what), ("place", place)) if each}
        call = Call("play_media", wording.known | given)
        return (
            call if "what" in call.arguments else Ask(result_words("what_to_play"), call, "what"),
        )

    @daily_job(effect="changes", bind=_bind_playing, ending=_ending)
    def play_media(self, what: str = "", place: str = "") -> Result:
        """Play music, a radio station, a podcast or a sound to sleep to.

        Args:
            what: optional, an artist, song, album, style, station or podcast
            place: optional, a room that has a speaker
        """
        require_short(MOST_CHARS, what=what, place=place)
        if place:
            if not (there := self.home.is_set_up and player_in(self.home, place)):
                return NotDone(words=result_words("no_player", place=place))
            name = clean_reply(play_on(self.home, there, what, self.sources.tracks_for))
            where = result_words("on_player", name=there.name)
            return Playing(name=name, where=where) if name else self._not_found(what, place)
        if not (tracks := self.sources.tracks_for(what)):
            return self._not_found(what, place)
        if not (self.mode.is_live or self.mode.dry_run):
            return NotDone(words=result_words("only_while_running"))
        return Playing(name=(tracks[0] if self.mode.dry_run else self.player.play(tracks)).name)

    def _not_found(self, what: str, place: str) -> Result:
        if not (place or self.sources.has_any):
            return NotDone(words=result_words("no_music"))
        if self.sources.library.folder and not self.sources.library.is_read:
            return NotDone(
                words=result_words("still_reading" if self.mode.is_live else "only_while_running")
            )
        if not _without_kinds(what):
            asked = Call("play_media", {"place": place} if place else {})
            return Question(ask=Ask(result_words("what_to_play"), asked, "what"))
        return NotDone(words=result_words("no_such_music", what=what))

    def _knows(self, wording: Wording) -> float:
        """While it has a track, "turn off the radio" is not for the home."""
        clause = wording.clause
        names = " ".join(e.text for e in clause.values if e.role in ("name", "place", "text"))
        is_off = clause.skill == "control_home" and clause.way in ("off", "stop") and names
        is_ours = (is_off or clause.skill == "control_media") and not _without_kinds(names)
        own = clause.skills["control_media"]
        return (
            own + clause.skills["control_home"]
            if is_ours and self.player.now
            else min(NO_CLAIM, own)
        )

    def _bind_control(self, wording: Wording) -> Steps:
        way = wording.way(*get_args(Action), "other", "up", "down", *SAME_AS)
        wording.unused = [e for e in wording.unused if e.role != "name" or _without_kinds(e.text)]
        if way in ("up", "down"):
            return (
                Call("volume_control", {"change": VOLUME_STEP if way == "up" else -VOLUME_STEP}),
            )
        wording.certainty = 1  # each of them is easy to take back
        action = SAME_AS.get(way, way)
        return (
            Say(reply("cannot"))
            if action == "other"
            else Call("control_media", {"action": action}),
        )

    @daily_job(
        effect="changes",
        bind=_bind_control,
        knows=_knows,
        ending=lambda given: (
            Call("control_media", {"action": "play"}) if given["action"] == "pause" else None
        ),
    )
    def control_media(self, action: Action) -> Result:
        """Pause, resume, stop, skip or shuffle what the robot is playing, or tell what it is."""
        player, track = self.player, self.player.now
        if not (track or (player.has_tracks and action in ("play", "next", "previous", "restart"))):
            return NotDone(words=result_words("nothing_plays"))
        if action == "shuffle":
            return Sentence(
                words=result_words("shuffled" if player.shuffle() else "no_other_track")
            )
        if track and action == "tell":
            key = "this_song_is" if (song := track.song()) else "this_is"
            return Sentence(words=result_words(key, name=track.name, song=song))
        if action == "stop":
            player.stop()
        elif track and action in ("pause", "play"):
            player.is_paused = action == "pause"
        elif not (track := player.skip({"next": 1, "previous": -1}.get(action, 0))):
            return NotDone(words=result_words("no_other_track"))
        state = result_words(
            f"media_{action if action in ('pause', 'stop') else 'play'}", name=track and track.name
        )
        return Sentence(words=state, is_spoken=False)


def _without_kinds(text: str) -> list[str]:
    kinds = own_phrases("music", "music", "album", "title", "radio", "podcast")
    return [each for each in kinds.removed_from(name_words(text)) if content_words(each)]


def _unmarked_name(wording: Wording) -> str:
    """The reader marks no value in some titles. Then it is what follows the verb."""
    words = words_in(wording.text)
    said, marked = [each.plain for each in words], [e.places.start for e in wording.clause.values]
    start = own_phrases("music", "playing").index_in(said) + 1
    end = min(
        (at for at in marked if at >= start),
        default=len(phrases("politeness").before_trailing(said)),
    )
    return as_said(wording.text, words, start, end) if 0 < start < end else ""
