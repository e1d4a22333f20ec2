"""What Nexus and the local emulators share: Quantinuum's terms, the programs that it takes, and its results."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from qdcc.compiler.devices.quantinuum import HQC_PER_JOB, MOST_SHOTS, UNIT
from qdcc.compiler.formats.dialect import Dialect
from qdcc.compiler.formats.registers import Registers
from qdcc.experiments.records.folder import Entry, Folder, register_rank
from qdcc.experiments.vendors.orders import Terms
from qdcc.ir.circuit import Circuit
from qdcc.support.diagnostics import Message

NOT_FOR_HELIOS = Message(
    "the circuits in `{path}` are in the format `{format}` for {device}, and Helios takes only QIR in its own gates",
    help="compile the same program with `--device Helios`, and without `--emit`",
)

TERMS = Terms(
    unit=UNIT,
    per_job=HQC_PER_JOB,
    margin=0.1,  # the estimate is Quantinuum's own formula
    most_shots=MOST_SHOTS,
    most_circuits=1,  # Nexus bills and caps each circuit by itself, and so one failure spoils no others
)


def is_helios(device: str) -> bool:
    """Whether this names Helios, or one of its emulators."""
    return device.lower().startswith("helios")


def require_helios_qir(folder: Folder) -> None:
    """QIR for H2 will not do, because it calls functions that Helios's runtime lacks."""
    if folder.format != "qir" or not is_helios(folder.device):
        raise NOT_FOR_HELIOS.error(path=folder.path, format=folder.format, device=folder.device)


def pytket_program(folder: Folder, entry: Entry) -> Any:
    """The pytket circuit that H2 and its emulators are given, with its qubits numbered from 0."""
    from qdcc.compiler.formats.qir import close_gaps

    circuit = folder.pytket_circuit(entry)
    close_gaps(circuit)
    return circuit


class QirProgram(NamedTuple):
    bitcode: bytes
    qubits: int

    @classmethod
    def of(cls, folder: Folder, entry: Entry) -> Self:
        import pyqir

        module = pyqir.Module.from_ir(pyqir.Context(), folder.content(entry).decode())
        (main,) = filter(pyqir.is_entry_point, module.functions)
        return cls(module.bitcode, pyqir.required_num_qubits(main) or 0)


class ScoredBits(NamedTuple):
    """How many bits a program scores. A QIR program gives each register as an integer, which hides its size."""

    tested: int
    register_width: int
    outcome: int

    @classmethod
    def of(cls, entry: Entry) -> Self:
        sizes = [size for name, size in entry.registers if name != "out"]
        return cls(sum(sizes), max(sizes, default=0), entry.outcome_bits)

    def counts(self, shots: Iterable[Iterable[tuple[str, Any]]], prefix: str = "") -> dict[str, int]:
        """Count the shots of a QIR program, in which each register's tag is `prefix` and then its name.

        A shot that was cut short lacks some registers, and is left out.
        """
        scored = Circuit(qubits=0, tested=self.tested, gates=(), outcome=self.outcome)
        sizes = Registers.of(scored, Dialect(register_width=self.register_width)).sizes
        widths = {prefix + name: size for name, size in sizes.items()}
        counts: Counter[str] = Counter()
        for shot in shots:
            values = dict(shot)
            if widths.keys() <= values.keys():
                counts["".join(f"{values[tag]:0{width}b}"[::-1] for tag, width in widths.items())] += 1
        return dict(counts)


def pytket_counts(result: Any) -> dict[str, int]:
    """Count the scored bits of a pytket result, which itself puts `c10` before `c2`."""
    if not result.contains_measured_results:
        return {}
    scored = [bit for bit in result.c_bits if bit.reg_name.startswith(("c", "out"))]
    scored.sort(key=lambda bit: (register_rank(bit.reg_name), bit.index[0]))
    return {"".join(map(str, bits)): int(n) for bits, n in result.get_counts(scored).items()}
