import pytest

from tests.support.release import RELEASES, surface

# Each has its upgrade step in CHANGELOG.md.
CHANGED = {
    "default BEDROCK_MODEL_ID=us.amazon.nova-2-lite-v1:0",  # it now follows AWS_REGION
    "default WHISPER_MODEL=base.en",  # set-up may add small.en
}


@pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def test_every_command_flag_setting_tool_event_and_topic_is_still_there(release):
    promised = set((release / "surface.txt").read_text().splitlines())
    assert len(promised) > 300
    assert promised - set(surface()) <= CHANGED
