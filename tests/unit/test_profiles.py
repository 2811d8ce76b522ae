import pytest

from hey_reachy.features import FEATURES
from hey_reachy.pipeline.profiles.profile import BadProfile, Profile, Shelf, read_profile
from hey_reachy.wiring.app import built_in_traits

GUIDE = """\
+++
schema_version = 1
voice = "Aiden"
greeting = "Greet me like a guide."
default_tools = ["dance", "camera", "nod", "somebody_elses__tool"]
+++

## Identity

You are a museum guide. Café!
"""


@pytest.mark.parametrize(
    "saved",
    [
        GUIDE.replace("\n", "\r\n").encode("utf-8-sig"),
        f"\n{GUIDE.replace('+++', '+++ ')}\n\n".encode(),
    ],
)
def test_a_profile_as_people_save_it(tmp_path, saved):
    (tmp_path / "profile.md").write_bytes(saved)

    profile = read_profile(tmp_path / "profile.md")

    assert profile.instructions == "## Identity\n\nYou are a museum guide. Café!"
    assert (profile.voice, profile.default_tools[0]) == ("Aiden", "dance")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("voice =", "vioce =", "line 3: vioce: unknown key"),
        ('"Aiden"', "Aiden", "line 3: it is not TOML"),
        ("version = 1", "version = 2", "line 2: schema_version"),
        ('"camera"', "7", "line 5: default_tools"),
        ("+++\n\n", "", "line 1: this .* needs another"),
        ("+++\nschema", "schema", "line 1: it should start"),
        ("## Identity\n\nYou are a museum guide. Café!", "", "line 6: the instructions"),
    ],
)
def test_a_bad_profile_is_named_with_its_line(tmp_path, old, new, named):
    (tmp_path / "profile.md").write_text(GUIDE.replace(old, new))

    with pytest.raises(BadProfile, match=f"profile.md, {named}"):
        read_profile(tmp_path / "profile.md")


def test_ours_are_whole_and_no_name_leaves_the_folder(tmp_path):
    shelf = Shelf(tmp_path / "data")
    profiles, problems = shelf.read_all()

    assert (len(profiles), problems) == (5, [])
    known = {*shelf.read("default").default_tools, *built_in_traits(FEATURES)}
    assert {tool for profile in profiles for tool in profile.default_tools} <= known
    for name in ("../x", "a/b", "..", ".", "", "/tmp/x", "a\0b", "x" * 65):
        with pytest.raises(BadProfile):
            shelf.save(Profile(name, "Hello.", ()))
        with pytest.raises(BadProfile):
            shelf.read(name)
    assert not list(tmp_path.iterdir())
    shelf.save(odd := Profile("odd", "One\n+++\nTwo", ("nod",), greeting='"\n+++\n'.strip()))
    assert shelf.read("odd") == odd
