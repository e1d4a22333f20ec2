"""The choices that the command line and the API share. This imports nothing heavy, so `--help` stays quick."""

from typing import Literal

Target = Literal["quantinuum", "ibm", "logical"]
Reuse = Literal["auto", "narrowest", "off"]
FeedForward = Literal["auto", "on", "off"]
Format = Literal["qasm", "qasm2", "qasm3", "pytket", "qpy", "qir"]
Pass = Literal[
    "write-out",
    "sandwich",
    "lower",
    "rewire",
    "cancel",
    "light-cone",
    "expand",
    "gate-cone",
    "fuse",
    "fold",
    "route",
    "synthesise",
    "feed-forward",
    "allocate",
    "native",
]

DEFAULT_LEVEL = 2
