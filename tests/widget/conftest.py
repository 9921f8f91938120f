"""A stand-in for the browser, which takes what an explorer sends and can ask it."""

import json
from base64 import b64encode

import pytest

import slepwidget as sw
from slepwidget.widget.channel import Channel


class Browser:
    def __init__(self):
        self.messages, self.piece_sizes, self.requests, self.changes = [], [], 0, 0
        self._incoming = Channel(None)

    def take(self, header, buffers):
        self.piece_sizes.append(len(json.dumps(header)) + len(buffers[0]))
        if message := self._incoming.receive(header, buffers[0]):
            self.messages.append(message)

    def new_parts(self):
        """The parts that have arrived since the last call."""
        arrived = [part for message in self.messages for part in message.get("parts", ())]
        self.messages.clear()
        return arrived

    def kinds(self):
        return [part["kind"] for part in self.new_parts() if part["kind"] != "settings"]

    def settings(self):
        bodies = (part["body"] for part in self.new_parts() if part["kind"] == "settings")
        return {name: value for body in bodies for name, value in body.items()}

    def ask(self, explorer, question, **details):
        self.requests += 1
        request = {"client": "tab", "number": self.requests, "question": question}

        def send(header, buffers):
            explorer._on_piece(None, header | {"base64": b64encode(buffers[0]).decode()}, [])

        outgoing = Channel(send)
        outgoing.send({"type": "request", **request, "details": details})
        reply = self.messages[-1]
        assert (reply["type"], reply["number"]) == ("reply", request["number"])
        return reply

    def change(self, explorer, turns_set=0, repeated=None, **settings):
        self.changes += 1
        numbers = dict.fromkeys(settings, self.changes) | (repeated or {})
        details = {"settings": settings, "numbers": numbers, "turnsSet": turns_set}
        return self.ask(explorer, "change", number=self.changes, **details)


@pytest.fixture
def browser(monkeypatch):
    browser = Browser()
    monkeypatch.setattr(sw.Explorer, "send", lambda _, *piece: browser.take(*piece))
    return browser
