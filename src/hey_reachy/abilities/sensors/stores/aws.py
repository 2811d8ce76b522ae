"""What the two AWS back ends share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3
import botocore.config
import botocore.exceptions

from hey_reachy.core.errors import LakeUnavailable

QUERY_SECONDS = 60.0


def client_for(service: str, region: str) -> Any:
    limits = botocore.config.Config(
        connect_timeout=5, read_timeout=QUERY_SECONDS, retries={"total_max_attempts": 2}
    )
    return boto3.Session().client(service, region_name=region, config=limits)


@contextmanager
def naming_failures(remedy: str) -> Iterator[None]:
    try:
        yield
    except (botocore.exceptions.BotoCoreError, botocore.exceptions.ClientError) as error:
        raise LakeUnavailable(f"AWS did not answer: {str(error).rstrip('.')}. {remedy}") from error
