"""What `doctor` checks of the bucket for clips."""

from botocore.exceptions import BotoCoreError, ClientError

from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.features.clips.settings import ClipSettings
from hey_reachy.features.clips.store import s3_client


def clips(settings: ClipSettings) -> Verdict:
    if not (bucket := settings.s3_bucket):
        return SWITCHED_OFF

    where = {"Bucket": bucket, "Key": f"{settings.robot_name}/doctor.txt"}
    try:
        s3 = s3_client(settings)
        s3.put_object(**where, Body=b"")
        s3.head_object(**where)
    except (BotoCoreError, ClientError) as error:
        return "fail", f"{error}. Clips need s3:PutObject and s3:GetObject on {bucket}."
    return "ok", f"Wrote and read {where['Key']} in {bucket}."


CHECKS = (clips,)
