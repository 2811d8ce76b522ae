"""The satellite, through the client library that Home Assistant uses."""

import asyncio
import base64
import os

import aioesphomeapi as esphome
import pytest
from zeroconf import Zeroconf

from tests.support.processes import wait_for


async def connected(host, port, key):
    client = esphome.APIClient(host, port, None, noise_psk=key)
    await client.connect(login=True)
    return client


def test_only_the_key_lets_in(product, satellite):
    running, (host, port, key) = product.start(), satellite

    with pytest.raises(esphome.RequiresEncryptionAPIError):
        asyncio.run(connected(host, port, None))
    with pytest.raises(esphome.InvalidEncryptionKeyAPIError):
        asyncio.run(connected(host, port, base64.b64encode(os.urandom(32)).decode()))

    async def name():
        return (await (await connected(host, port, key)).device_info()).name

    kind = "_esphomelib._tcp.local."
    with Zeroconf(interfaces=[host]) as network:
        found = wait_for(lambda: network.get_service_info(kind, f"{asyncio.run(name())}.{kind}"))
    assert (found.port, found.parsed_addresses()) == (port, [host])
    assert running.interrupt() == 0


@pytest.mark.parametrize("key", ["secret", "A" * 43 + "="])
def test_a_weak_key_is_refused(product, key):
    refused = product.command("run", SATELLITE_KEY=key)

    assert (refused.returncode, "openssl rand" in refused.stderr, key in refused.stderr) == (
        2,
        True,
        False,
    )


@pytest.mark.parametrize("is_muted", [False, True])
def test_an_answer_goes_to_the_asker_unless_it_is_muted(product, satellite, talk, is_muted):
    if is_muted:
        product.write("data/muted", "")
    running, sound = product.start(), []

    async def converse():
        client, ended = await connected(*satellite), asyncio.Event()

        async def start(*_):
            return 0

        async def stop(_):
            ended.set()

        async def take(data, *_):
            sound.append(data)

        client.subscribe_voice_assistant(handle_start=start, handle_stop=stop, handle_audio=take)
        await client.send_voice_assistant_announcement_await_response(
            "", 60, "Tea?", start_conversation=True
        )
        await asyncio.to_thread(talk, "Nod twice, please.")
        await asyncio.wait_for(ended.wait(), 60)
        reply = esphome.VoiceAssistantEventType.VOICE_ASSISTANT_TTS_START
        client.send_voice_assistant_event(reply, {"text": "Very well."})
        return await asyncio.to_thread(lambda: [running.next_wake()["reply"] for _ in range(2)])

    assert asyncio.run(converse()) == ["Tea?", "Very well."]
    assert bool(b"".join(sound)) != is_muted
