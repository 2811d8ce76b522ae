from contextlib import closing

from hey_reachy.devices.eyes.clips import ClipStore
from hey_reachy.devices.eyes.settings import ClipSettings


def test_the_oldest_clips_make_room(tmp_path):
    with closing(ClipStore(ClipSettings(reachy_data_dir=tmp_path, video_limit_mb=0.25))) as store:
        for number in range(4):
            with store.adding(f"{number}.mp4") as file:
                file.write_bytes(bytes(100_000))

    assert sorted(file.name for file in tmp_path.glob("clips/*")) == ["2.mp4", "3.mp4"]


def test_a_clips_link_names_the_buckets_own_region(tmp_path):
    settings = ClipSettings(reachy_data_dir=tmp_path, s3_bucket="my-clips", aws_region="eu-north-1")
    with closing(ClipStore(settings)) as store:
        assert store.url_of("a.mp4").startswith("https://my-clips.s3.eu-north-1.amazonaws.com/")
