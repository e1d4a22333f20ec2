"""Quantinuum's dialect of OpenQASM 2, as a program for the parser of OpenQASM 3.

Qiskit's parser of OpenQASM 2 takes neither its gates' capital letters nor its conditions on one bit.
"""

from typing import Any

import openqasm3
from openqasm3 import ast

# What `hqslib1.inc` has beyond `stdgates.inc`. Each is right up to a global phase.
_LIBRARY = """
include "stdgates.inc";
gate Rz(lam) a { rz(lam) a; }
gate U1q(theta, phi) a { rz(-phi) a; rx(theta) a; rz(phi) a; }
gate RZZ(theta) a, b { cx a, b; rz(theta) b; cx a, b; }
gate ZZ a, b { cx a, b; rz(pi / 2) b; cx a, b; }
gate Rxxyyzz(alpha, beta, gamma) a, b {
  cx a, b; rx(alpha) a; rz(gamma) b; cx a, b; cy a, b; ry(beta) a; cy a, b;
}
gate u(theta, phi, lam) a { U(theta, phi, lam) a; }
gate sxdg a { rx(-pi / 2) a; }
gate rzz(theta) a, b { cx a, b; rz(theta) b; cx a, b; }
gate rxx(theta) a, b { cx a, b; rx(theta) a; cx a, b; }
gate cu1(lam) a, b { cp(lam) a, b; }
gate cs a, b { cp(pi / 2) a, b; }
gate csdg a, b { cp(-pi / 2) a, b; }
gate csx a, b { h b; cp(pi / 2) a, b; h b; }
gate c3x a, b, c, d { ctrl(3) @ x a, b, c, d; }
"""


def with_library(statements: list[Any]) -> list[Any]:
    """The statements, with the library in place of their includes. A file's own definition of a name comes first."""
    own = [statement for statement in statements if not isinstance(statement, ast.Include)]
    declared = {_name_of(statement) for statement in own} - {None}
    library = [statement for statement in openqasm3.parse(_LIBRARY).statements if _name_of(statement) not in declared]
    return library + own


def _name_of(statement: Any) -> str | None:
    match statement:
        case (
            ast.QuantumGateDefinition(name=name)
            | ast.QubitDeclaration(qubit=name)
            | ast.ClassicalDeclaration(identifier=name)
        ):
            return str(name.name)
    return None
