"""A received message's body and key, whichever SDK sent it."""

import json

from azure.servicebus import ServiceBusReceivedMessage
from azure.servicebus.amqp import AmqpMessageBodyType

from bidloom.servicebus import KEY_PROPERTY


def body_of(message: ServiceBusReceivedMessage) -> bytes:
    """Azure's SDKs send bytes. Other AMQP clients send text, or a map, as a value."""
    body = message.body
    if message.body_type == AmqpMessageBodyType.DATA:
        return b"".join(body or ())
    if isinstance(body, bytes):
        return body
    return json.dumps(_plain(body), default=str).encode()


def key_of(message: ServiceBusReceivedMessage) -> str:
    properties = message.application_properties or {}
    key = properties.get(KEY_PROPERTY.encode()) or message.message_id or ""
    return str(_plain(key))


def _plain(value: object) -> object:
    """The SDK leaves AMQP's strings as bytes."""
    match value:
        case bytes():
            return value.decode(errors="replace")
        case dict():
            return {str(_plain(key)): _plain(each) for key, each in value.items()}
        case list():
            return [_plain(each) for each in value]
    return value
