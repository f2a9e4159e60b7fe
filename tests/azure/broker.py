"""The AMQP listener as a process, and another party's use of it through the real SDK."""

import json
import subprocess
import sys
import uuid
from importlib.util import find_spec
from pathlib import Path

from azure.servicebus import ServiceBusClient, ServiceBusMessage

from tests.azure.tools import free_port, listens, require
from tests.support.waiting import until


def named(behaviour="plain"):
    return f"{behaviour}-{uuid.uuid4().hex[:8]}"


class Broker:
    def __init__(self):
        require(find_spec("proton"), "The AMQP listener", "uv sync --group amqp")
        self.port = free_port()
        self.connection = (
            f"Endpoint=sb://127.0.0.1:{self.port};SharedAccessKeyName=test;SharedAccessKey=test;"
            "UseDevelopmentEmulator=true"
        )

    def __enter__(self):
        script = Path(__file__).with_name("listener.py")
        self._process = subprocess.Popen([sys.executable, "-P", script, str(self.port)])
        until(lambda: listens(self.port))
        return self

    def __exit__(self, *error):
        self._process.kill()
        self._process.wait()

    def settings(self, queue):
        return {"BIDLOOM_SERVICEBUS": self.connection, "BIDLOOM_QUEUE": queue}

    def send(self, queue, **bodies):
        """Each keyword is a message id."""
        with self._client() as client, client.get_queue_sender(queue) as sender:
            for key, body in bodies.items():
                if isinstance(body, dict):
                    body = json.dumps(body)
                if isinstance(body, str | bytes):
                    body = ServiceBusMessage(body, message_id=key)
                sender.send_messages(body)

    def bury(self, queue, **bodies):
        self.send(queue, **bodies)
        with self._client() as client, client.get_queue_receiver(queue) as receiver:
            for _ in bodies:
                receiver.dead_letter_message(*receiver.receive_messages(1, 10))

    def peek(self, queue, **options):
        with self._client() as client, client.get_queue_receiver(queue, **options) as receiver:
            return receiver.peek_messages(1000)

    def dead(self, queue):
        return self.peek(queue, sub_queue="deadletter")

    def _client(self):
        return ServiceBusClient.from_connection_string(self.connection)
