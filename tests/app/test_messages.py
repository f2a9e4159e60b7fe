"""The Service Bus trigger, fired as a host fires it."""

import asyncio
import json

from azure.functions.servicebus import ServiceBusMessage

from bidloom import services
from bidloom.host.host import Seat
from bidloom.host.triggers import Triggers, app_functions
from bidloom.settings import Settings
from tests.support.server import BRIEF


def deliver(api, monkeypatch, *messages):
    settings = Settings(home=api.home)
    monkeypatch.setattr(services, "_current", services.Services(settings))
    triggers = Triggers(app_functions(), settings)
    triggers.client = Seat(api.home).owner()
    (trigger,) = triggers.of("serviceBusTrigger")
    for message_id, body in messages:
        message = ServiceBusMessage(
            body=body, message_id=message_id, application_properties={}, user_properties={}
        )
        asyncio.run(trigger.fire(message))


def test_a_redelivered_message_is_the_same_run(api, monkeypatch):
    message = "crm-17", json.dumps({"text": BRIEF, "title": "Queued"}).encode()
    deliver(api, monkeypatch, message, message)

    listed = api.submitter.get("/api/opportunities").json()["items"]
    (run,) = (run for run in listed if run["title"] == "Queued")
    api.wait_for(run["id"])
    assert api.submit(key="crm-17", title="Queued") == run["id"]


def test_an_invalid_message_is_recorded_once_and_not_retried(api, monkeypatch):
    garbled, empty = ("crm-18", b"\xff not json"), ("crm-19", b'{"title": "No text"}')
    deliver(api, monkeypatch, garbled, empty, garbled)

    rejected = api.approver.get("/api/rejected-messages").json()["items"]
    reasons = dict(sorted((each["message_id"], each["reason"]) for each in rejected))
    assert len(rejected) == 2
    assert "Invalid JSON" in reasons["crm-18"] and "`text` is empty" in reasons["crm-19"]
