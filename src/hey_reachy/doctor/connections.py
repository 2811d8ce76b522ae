"""The checks of what lies beyond this machine, where a setting names it."""

import json
import os
import time
from contextlib import closing
from functools import partial

from botocore.exceptions import BotoCoreError, ClientError

from hey_reachy.core.errors import Unavailable
from hey_reachy.doctor.exam import SWITCHED_OFF, Exam, Result
from hey_reachy.extensions.mcp_connection import McpConnection
from hey_reachy.extensions.mcp_servers import read_servers
from hey_reachy.extensions.spaces import Spaces
from hey_reachy.lake.choice import open_lake
from hey_reachy.lake.retention import coming_pruning
from hey_reachy.mqtt.broker import Broker, stable_client_id
from hey_reachy.outputs.clip_store import s3_client


def lake(exam: Exam) -> Result:
    lake = open_lake(exam.settings)
    if coming := coming_pruning(exam.settings.lake_file):
        return "warn", " ".join(coming)
    return "ok", f"{len(lake.tables()['tables'])} sensor tables in {lake.store.description}."


def mqtt(exam: Exam) -> Result:
    settings = exam.settings
    if settings.broker is None:
        return SWITCHED_OFF
    with closing(Broker(settings, f"{stable_client_id(settings)}-{os.getpid()}")) as broker:
        for topic in (settings.action_topic, *settings.iot_group_topics):
            broker.subscribe(topic, lambda *_: True)
        broker.connect()
        if broker.problem:
            return "fail", f"{broker.address.url}: {broker.problem}. Check it and its credentials."
        note = {"trigger": "doctor", "device": settings.robot_name, "ts": time.time()}
        broker.confirm(broker.publish(settings.state_topic, json.dumps(note).encode()))
    return "ok", f"Subscribed and published at {broker.address.url}."


def mcp(exam: Exam) -> Result:
    servers = read_servers(exam.assets.mcp_config()).items()
    connections = [McpConnection(name, partial(dict, config)) for name, config in servers]
    connections += [space.connection() for space in Spaces(exam.settings.reachy_data_dir).all()]
    found, is_whole = [], True
    for connection in connections:
        try:
            with closing(connection):
                found.append(f"{connection.name} has {len(connection.tools())} tools.")
        except Unavailable as error:
            found.append(str(error))
            is_whole = False
    return ("ok" if is_whole else "fail", " ".join(found)) if found else SWITCHED_OFF


def clips(exam: Exam) -> Result:
    if not (bucket := exam.settings.s3_bucket):
        return SWITCHED_OFF

    where = {"Bucket": bucket, "Key": f"{exam.settings.robot_name}/doctor.txt"}
    try:
        s3 = s3_client(exam.settings)
        s3.put_object(**where, Body=b"")
        s3.head_object(**where)
    except (BotoCoreError, ClientError) as error:
        return "fail", f"{error}. Clips need s3:PutObject and s3:GetObject on {bucket}."
    return "ok", f"Wrote and read {where['Key']} in {bucket}."
