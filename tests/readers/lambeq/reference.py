"""A plain reading of lambeq's JSON as matrices, and random diagrams to read. It shares no code with qdcc."""

import random
from functools import reduce
from itertools import count

import numpy as np

from qdcc.testing.reference import gates


def wires_of(ty):
    return [(ty["name"], ty["z"])] if ty["name"] else [(each["name"], each["z"]) for each in ty["objects"]]


def turned(wires, z):
    return [(name, winding + z) for name, winding in (wires[::-1] if z % 2 else wires)]


class Reference:
    """A box is a list of Kraus matrices. Symbols that `weights` lacks are drawn, and added to it."""

    def __init__(self, weights, qubits, ansatz="sim4", layers=1, ancillas=0, discard=False):
        self.weights, self.qubits, self.ansatz, self.layers = weights, qubits, ansatz, layers
        self.ancillas, self.discard = ancillas, discard

    def chances(self, diagram):
        states = np.ones((1, 1))
        for layer in diagram["layers"]:
            left, kraus = 2 ** self.size(wires_of(layer["left"])), np.array(self.kraus(layer["box"]))
            states = np.einsum("koi,elir->kelor", kraus, states.reshape(len(states), left, kraus.shape[2], -1))
            states = states.reshape(len(states) * states.shape[1], -1)
            states = np.linalg.qr(states, mode="r")  # the same mixture, in fewer rows
        return (abs(states) ** 2).sum(axis=0)

    def size(self, wires):
        return sum(self.qubits[name] for name, _ in wires)

    def kraus(self, box):
        if box["entity"] == "Daggered":
            return [matrix.conj().T for matrix in self.kraus(box["box"])]
        if box["entity"] == "Spider":
            matrix = np.zeros((2 ** box["n_legs_out"], 2 ** box["n_legs_in"]))
            matrix[0, 0] += 1
            matrix[-1, -1] += 1
            return [matrix]
        if box["entity"] in ("Box", "Word"):
            return self.word(box)
        a, b = (self.size(wires_of(box[side])) for side in ("left", "right"))
        if box["entity"] == "Swap":
            return [np.eye(2 ** (a + b)).reshape(2**a, 2**b, -1).swapaxes(0, 1).reshape(2 ** (a + b), -1)]
        return [reversal(a).reshape((1, -1) if box["entity"] == "Cup" else (-1, 1))]

    def word(self, box):
        dom, cod = (turned(wires_of(box[side]), -box["z"]) if side in box else [] for side in ("dom", "cod"))
        spelt = ("@".join(name + ".l" * -z + ".r" * z for name, z in wires) for wires in (dom, cod))
        label, numbers = "_".join([box["name"], *spelt]), count()
        label = reduce(lambda text, char: text.replace(char, "\\" + char), ":, ", label)

        def angle():
            symbol = f"{label}_{next(numbers)}"
            return 2 * np.pi * self.weights.setdefault(symbol, random.Random(symbol).uniform(-3, 3))

        inputs, outputs = self.size(dom), self.size(cod)
        n = max(inputs, outputs) + self.ancillas
        tensor = np.eye(2**n, dtype=complex).reshape([2] * n + [-1])
        for name, angles, on in gates.ansatz(self.ansatz, n, self.layers, angle) if n else ():
            tensor = gates.apply(gates.matrix(name, *angles), tensor, list(on))
        kraus = tensor.reshape(2**outputs, -1, 2**inputs, 2 ** (n - inputs))[..., 0].swapaxes(0, 1)
        kraus = kraus if self.discard else kraus[:1]
        return [reversal(outputs) @ m.conj() @ reversal(inputs) if box["z"] % 2 else m for m in kraus]


def reversal(n):
    return np.eye(2**n).reshape([2] * n + [-1]).transpose([*range(n)[::-1], n]).reshape(2**n, -1)


def ty(wires):
    atoms = [{"entity": "Ty", "name": name, "objects": [], "z": z} for name, z in wires]
    return atoms[0] if len(atoms) == 1 else {"entity": "Ty", "name": None, "objects": atoms, "z": 0}


class Builder:
    def __init__(self):
        self.wires, self.layers = [], []

    def add(self, at, dom, cod, box):
        self.layers.append({"left": ty(self.wires[:at]), "box": box, "right": ty(self.wires[at + dom :])})
        self.wires[at : at + dom] = cod
        return self

    def box(self, at, name, dom, cod, z=0, dagger=False):
        sides = [ty(self.wires[at : at + dom]), ty(cod)]
        box = {"entity": "Box", "name": name, "dom": sides[dagger], "cod": sides[not dagger], "z": z}
        return self.add(at, dom, cod, {"entity": "Daggered", "box": box} if dagger else box)

    def pair(self, entity, at, pair=None):
        a, b = pair or self.wires[at : at + 2]
        cod = {"Cup": [], "Cap": [a, b], "Swap": [b, a]}[entity]
        return self.add(at, 0 if pair else 2, cod, {"entity": entity, "left": ty([a]), "right": ty([b])})

    def json(self):
        return {"entity": "Diagram", "dom": ty([]), "cod": ty(self.wires), "layers": self.layers, "category": "grammar"}


NAMES = ["a", "b", "swap", "_zero", "_bell", "_1", 'say "hi", $x$', "", "a #2", "f$_{top}$", "f$_{bottom}$", "diagram"]


def random_diagram(draw, daggers=True, spiders=True):
    """Anything that lambeq can build, on up to four wires. Without `daggers`, boxes are at most transposed."""
    builder = Builder()
    for _ in range(draw.randint(1, 9)):
        wires, at = builder.wires, draw.randint(0, len(builder.wires))
        kind, dom = draw.choice(["Cup", "Cap", "Swap", "Spider", "Box", "Box", "Box"]), draw.randint(0, len(wires) - at)
        room = min(2, 4 - len(wires) + dom)
        if kind == "Cap" and len(wires) < 3:
            builder.pair(kind, at, [(atom := draw.choice("ns"), 1), (atom, 0)])
        elif kind == "Swap" and dom > 1:
            builder.pair(kind, at)
        elif kind == "Cup" and dom > 0 and len(wires) < 4:
            builder.box(at + 1, draw.choice(NAMES), 0, turned([wires[at]], 1)).pair(kind, at)
        elif kind == "Spider" and spiders and len(set(wires[at : at + dom])) == 1:
            legs = {"n_legs_in": dom, "n_legs_out": (cod := draw.randint(0, room))}
            builder.add(at, dom, [wires[at]] * cod, {"entity": kind, "type": ty([wires[at]]), **legs})
        else:
            cod = [(draw.choice("nns"), draw.choice([0, 0, 0, 1])) for _ in range(draw.randint(0, room))]
            cod = draw.choice([cod, wires[at : at + dom]])
            z, dagger = draw.choice([0, 0, 1, -2]), draw.random() < 0.3
            builder.box(at, draw.choice(NAMES), dom, cod, z, dagger if daggers else z == 1)
    return builder.json()


def random_sentence(draw):
    """A derivation by application. A type is an atom's name, or a slash, a result and an argument."""
    builder, verb = Builder(), ("\\", "s", "n")

    def wires(type):
        if isinstance(type, str):
            return [(type, 0)]
        slash, result, argument = type[0], wires(type[1]), wires(type[2])
        return result + turned(argument, -1) if slash == "/" else turned(argument, 1) + result

    def derive(type, depth):
        argument = draw.choice(["n", "n", "s", verb, ("/", "n", "n")])
        size, slash = len(wires(argument)), draw.choice("/\\")
        if not depth or len(wires(type)) + size > 4 or len(builder.wires) > 4 or draw.random() < 0.15:
            builder.box(len(builder.wires), draw.choice(NAMES[:7]), 0, wires(type))
            return
        parts = [(slash, type, argument), argument][:: 1 if slash == "/" else -1]
        derive(parts[0], depth - 1)
        middle = len(builder.wires)
        derive(parts[1], depth - 1)
        for index in range(size):
            builder.pair("Cup", middle - 1 - index)

    derive("s", 4)
    return builder.json()
