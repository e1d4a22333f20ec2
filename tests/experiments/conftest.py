import socket

import pytest

import qdcc

DISCOURSES = """
use std.english
model { ansatz = iqp(layers = 1), qubits = { n = 1, s = 2 } }
topics calm, busy, lost
word Mina, Omar : !@n
word hums, rests : n\\s
word greets : n\\s/n
word rain : s

discourse one expects calm { Mina hums. }
discourse bare { rain. }
bag both expects busy { 3: Mina greets Omar. 1: Omar rests. }
resolve who expects Omar { Mina greets Omar. He hums. }
"""


@pytest.fixture(scope="session")
def discourses():
    return qdcc.loads(DISCOURSES)


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """A slip in a stand-in must fail here, and not reach a vendor."""
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a test tried to connect"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a test looked a host up"))
