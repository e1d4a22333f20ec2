"""Other libraries' ways to rewrite gates in a device's own, for the gates that qdcc has no recipe for."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi
from typing import Any

from qdcc.ir.circuit import Circuit
from qdcc.support.diagnostics import UsageError, listed

Rebase = Callable[[Circuit], Circuit]
"""Rewrites a circuit of `u`, `rz` and `cz` gates in a device's own, with the same unitary up to phase."""


@dataclass(frozen=True)
class QiskitRebase:
    """Qiskit's exact translation to the gates with these names. It knows any rule that a provider has registered."""

    gates: frozenset[str]

    def __call__(self, circuit: Circuit) -> Circuit:
        from qiskit.transpiler import PassManager, TranspilerError
        from qiskit.transpiler.passes import BasisTranslator, Optimize1qGatesDecomposition

        from qdcc.compiler.formats.from_qiskit import from_qiskit
        from qdcc.compiler.formats.qpy import qiskit_name, to_qiskit

        own_names = {qiskit_name(name): name for name in sorted(self.gates)}
        basis = list(own_names)
        passes = [BasisTranslator(self._rules(), basis), Optimize1qGatesDecomposition(basis)]
        try:
            result = from_qiskit(PassManager(passes).run(to_qiskit(circuit)))
        except TranspilerError:
            raise UsageError(f"Qiskit cannot make every rotation and a CZ from {listed(basis)}") from None
        return circuit.with_gates(gate._replace(name=own_names[gate.name]) for gate in result.gates)

    def _rules(self) -> Any:
        """Qiskit has no rule that makes anything from an XY interaction, so it is told that one is an iSWAP."""
        from qiskit.circuit import EquivalenceLibrary, QuantumCircuit
        from qiskit.circuit.equivalence_library import SessionEquivalenceLibrary
        from qiskit.circuit.library import XXPlusYYGate, iSwapGate

        if "xx_plus_yy" not in self.gates:
            return SessionEquivalenceLibrary
        rules, iswap = EquivalenceLibrary(base=SessionEquivalenceLibrary), QuantumCircuit(2)
        iswap.append(XXPlusYYGate(-pi, 0), [0, 1])
        rules.add_equivalence(iSwapGate(), iswap)
        return rules


@dataclass(frozen=True)
class PytketRebase:
    """A pytket pass, or the rebase pass of a pytket backend. Some passes cannot be pickled, but their backends can."""

    source: Any

    def __call__(self, circuit: Circuit) -> Circuit:
        from qdcc.compiler.formats.pytket_pass import rebased_by_pytket

        try:
            tket_pass = self.source.rebase_pass() if hasattr(self.source, "rebase_pass") else self.source
            return rebased_by_pytket(tket_pass, circuit)
        except RuntimeError as error:
            raise UsageError(f"pytket cannot rewrite a circuit in the device's gates: {error}") from None
