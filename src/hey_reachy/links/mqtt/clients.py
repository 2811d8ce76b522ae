"""The ways to reach a broker: plain, TLS, websockets, and those of AWS IoT Core."""

import re
from typing import Any

from awscrt import auth, io, mqtt5
from awsiot import mqtt5_client_builder

from hey_reachy.core.addresses import Address
from hey_reachy.links.mqtt.settings import MqttSettings


def plain_client(
    settings: MqttSettings, url: Address, options: mqtt5.ClientOptions
) -> mqtt5.Client:
    def set_path(transform_args: Any) -> None:  # awscrt passes it by this name
        transform_args.http_request.path = url.path or "/mqtt"
        transform_args.set_done()

    if url.scheme in ("ws", "wss"):
        options.websocket_handshake_transform = set_path
    if url.scheme in ("mqtts", "wss"):
        tls = io.TlsContextOptions()
        if settings.iot_cert:
            tls = tls.create_client_with_mtls_from_path(
                str(settings.iot_cert), str(settings.iot_key)
            )
        if settings.iot_ca:
            tls.override_default_trust_store_from_path(None, str(settings.iot_ca))
        options.tls_ctx = io.ClientTlsContext(tls)
    return mqtt5.Client(options)


def iot_core_client(
    settings: MqttSettings, endpoint: Address, options: mqtt5.ClientOptions
) -> mqtt5.Client:
    common = {
        "client_options": options,
        "endpoint": endpoint.host,
        "ca_filepath": str(settings.iot_ca) if settings.iot_ca else None,
        "enable_metrics_collection": False,
    }
    if settings.iot_cert:
        return mqtt5_client_builder.mtls_from_path(
            str(settings.iot_cert), str(settings.iot_key), **common
        )
    in_endpoint = re.search(r"\.iot\.([a-z0-9-]+)\.amazonaws\.", endpoint.host)
    region = settings.iot_region or (in_endpoint[1] if in_endpoint else settings.aws_region)
    return mqtt5_client_builder.websockets_with_default_aws_signing(
        region, auth.AwsCredentialsProvider.new_default_chain(), **common
    )
