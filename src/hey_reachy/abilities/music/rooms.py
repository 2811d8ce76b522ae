"""Plays on one of Home Assistant's players, through that player's own search."""

from collections.abc import Callable, Sequence

from hey_reachy.devices.player.player import Track
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.layout import Entity, without_articles

CAN_PLAY, CAN_SEARCH = 512, 4_194_304  # bits of `supported_features`


def player_in(home: Home, place: str) -> Entity | None:
    """By its room or by its name. One that can search comes first, and a television last."""
    layout = home.known_layout()
    terms = without_articles(layout.terms_of(place))
    players = (e for e in layout.entities if e.domain == "media_player" and e.can(CAN_PLAY))
    there = [e for e in players if terms in e.names or (e.area and terms in e.area.names)]
    return max(
        there, key=lambda e: (e.can(CAN_SEARCH), "media_player.tv" not in e.kinds), default=None
    )


def play_on(home: Home, player: Entity, what: str, own: Callable[[str], Sequence[Track]]) -> str:
    """Returns the name of what plays, or nothing. Any player can take a station or an episode."""
    with home.client.socket() as socket:
        can_search = what and player.can(CAN_SEARCH)
        found = (
            socket.enquire("search_media", player.id, search_query=what)["result"]
            if can_search
            else []
        )
        choices = [
            (e["title"], e["media_content_id"], e["media_content_type"])
            for e in found
            if e["can_play"]
        ]
        for name, id, kind in choices or [(e.name, e.url, "music") for e in own(what) if e.url]:
            socket.act(
                "play_media", player.id, {"media_content_id": id, "media_content_type": kind}
            )
            return str(name)
    return ""
