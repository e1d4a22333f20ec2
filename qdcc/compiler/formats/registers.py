"""Classical registers. No name comes from the user's program, so none can clash with a keyword."""

from qdcc.compiler.devices.device import Device
from qdcc.ir.circuit import Circuit

_WIDTH = 32  # the widest register that pytket reads by default


class Registers:
    """Tested bits are `c`, spilling into `c1`, `c2`, … except on IBM. Then come `out`, and `m`, `m1`, …"""

    def __init__(self, circuit: Circuit, device: Device | None) -> None:
        width = circuit.tested if device and device.target == "ibm" else _WIDTH
        count = max([circuit.scored, *(gate.bit + 1 for gate in circuit.gates if gate.bit is not None)])
        self.bits = _places("c", circuit.tested, width) + _places("out", circuit.outcome, circuit.outcome)
        """The register and index of each bit."""
        self.scored = list(dict.fromkeys(name for name, _ in self.bits))
        self.tested = [name for name in self.scored if name != "out"]
        self.bits += _places("m", count - circuit.scored, _WIDTH)
        self.sizes = {name: index + 1 for name, index in self.bits}


def _places(name: str, count: int, width: int) -> list[tuple[str, int]]:
    return [(f"{name}{bit // width or ''}", bit % width) for bit in range(count)]
