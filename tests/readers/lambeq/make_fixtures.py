"""Writes fixtures/ and examples/lambeq/: diagrams, weights and scores, all from lambeq 0.5.

Run it with a Python that has lambeq. The diagrams are built by hand, or by readers that download nothing.
"""

import json
import random
from pathlib import Path

import lambeq
import numpy as np
from lambeq import RemoveCupsRewriter, Rewriter, UnifyCodomainRewriter
from lambeq.backend.grammar import Box, Cup, Diagram, Frame, Id, Spider, Swap, Ty, Word
from lambeq.backend.quantum import Measure

n, s = Ty("n"), Ty("s")
CLASSES = {
    "iqp": lambeq.IQPAnsatz,
    "sim4": lambeq.Sim4Ansatz,
    "sim9": lambeq.Sim9Ansatz,
    "sim9cx": lambeq.Sim9CxAnsatz,
    "sim14": lambeq.Sim14Ansatz,
    "sim15": lambeq.Sim15Ansatz,
    "strongly_entangling": lambeq.StronglyEntanglingAnsatz,
}
TRANSITIVE, ADJECTIVE = n.r @ s @ n.l, n @ n.l


def scored(diagrams, ansatz, layers=1, qubits=None, **options):
    """The options of `from_lambeq`, random weights, and what `NumpyModel` makes of them."""
    qubits = {"n": 1, "s": 1, **(qubits or {})}
    circuit_of = CLASSES[ansatz](
        {Ty(atom): count for atom, count in qubits.items()},
        n_layers=layers,
        n_single_qubit_params=options.get("single_qubit_params", 3),
        discard=options.get("discard", False),
        n_ancillas=options.get("ancillas", 0),
    )
    circuits = {name: circuit_of(diagram) for name, diagram in diagrams.items()}
    model = lambeq.NumpyModel.from_diagrams(list(circuits.values()))
    model.weights = np.array([round(random.Random(str(symbol)).uniform(-1, 3), 3) for symbol in model.symbols])
    scores = {}
    for name, circuit in circuits.items():
        if circuit.is_mixed:  # the model would return a density matrix
            circuit >>= circuit.id().tensor(*[Measure()] * len(circuit.cod))
        scores[name] = np.real(model.get_diagram_output([circuit])[0]).flatten().round(12).tolist()
    weights = {str(symbol): float(value) for symbol, value in zip(model.symbols, model.weights, strict=True)}
    options = {"ansatz": f"{ansatz}(layers = {layers})", "qubits": qubits, **options}
    return {"options": options, "weights": weights, "scores": scores}


def sentence(words, *cups):
    return Diagram.create_pregroup_diagram([Word(*word) for word in words], [(Cup, *cup) for cup in cups])


def sentences():
    chef, soup, hums = ("chef", n), ("soup", n), ("hums", n.r @ s)
    both = [("old", ADJECTIVE), chef, ("and", n.r @ n @ n.l), ('"Zoë": a, b', n), hums]
    relative = [soup, ("that", n.r @ n @ n.l.l @ s.l), chef, ("will", n.r @ s @ s.l @ n), ("stir", TRANSITIVE), hums]
    crossed = Word("chef", n) @ Word("stir", TRANSITIVE) @ Word("well", s.r @ n.r.r @ n.r @ s) @ Word("soup", n)
    for offset in (3, 4, 5, 6):
        crossed = crossed.then_at(Swap(n.l, crossed.cod[offset + 1]), offset)
    for offset in (7, 2, 1, 0):
        crossed = crossed.then_at(Cup(crossed.cod[offset], crossed.cod[offset + 1]), offset)
    plain = {
        "simple": sentence([chef, ("stir", TRANSITIVE), ("the", ADJECTIVE), soup], (0, 1), (3, 4), (5, 6)),
        "narrow": sentence(both, (1, 2), (0, 3), (5, 6), (4, 7)),
        "wide": sentence(both, (2, 3), (5, 6), (1, 4), (0, 7)),
        "cycle": sentence(relative, (0, 1), (5, 6), (9, 10), (8, 11), (4, 7), (3, 12), (2, 13)),
        "crossed": crossed,
    }
    rewritten = {f"{name} without cups": RemoveCupsRewriter()(plain[name]) for name in ("simple", "wide", "cycle")}
    return {**plain, **rewritten, "determiner": Rewriter(["determiner"])(plain["simple"])}


def box(name, width):
    return Box(name, n**width, n**width)


def nouns(*names):
    return Id().tensor(*(Box(name, Ty(), n) for name in names))


def stories(framed):
    def frame(name, width, *holes):
        if framed:
            return Frame(name, n**width, n**width, components=[hole for hole, _ in holes])
        diagram = box(name + "$_{top}$", width).to_diagram()
        for (hole, offset), tag in zip(holes, [*range(1, len(holes)), "bottom"], strict=True):
            diagram = diagram.then_at(hole, offset) >> box(f"{name}$_{{{tag}}}$", width)
        return diagram

    hums, greets = box("hums", 1), box("greets", 2)
    both = frame("while", 3, (frame("gladly", 2, (greets, 0)), 0), (hums, 2))
    story = nouns("Mina", "Omar", "Mina") >> both >> n @ Swap(n, n) >> greets.dagger() @ frame("gladly", 1, (hums, 0))
    return {
        "open": story,
        "merged": UnifyCodomainRewriter(s)(nouns("Omar", "Mina") >> frame("gladly", 2, (greets, 0)).dagger()),
    }


def others():
    reflexive = nouns("Mina") >> Spider(n, 1, 2) >> box("greets", 2) >> Spider(n, 2, 1)
    who = sentence([("chef", n), ("who", n.r @ n @ s.l @ n), ("hums", n.r @ s)], (0, 1), (4, 5), (3, 6))
    return {
        "reflexive": reflexive,
        "relative": Rewriter(["subject_rel_pronoun"])(who),
        "stairs": lambeq.stairs_reader.sentence2diagram("chef stirs soup"),
        "closed": Word("chef", n) @ Word("hums", n.r @ s) >> Cup(n, n.r) @ s >> Word("true", s).dagger(),
        "bent": RemoveCupsRewriter()(Rewriter(["curry"])(sentences()["simple"]).normal_form()),
    }


def readers():
    return {
        name: getattr(lambeq, f"{name}_reader").sentence2diagram("chef stirs hot soup") for name in ("cups", "spiders")
    }


def main():
    wide = {"qubits": {"n": 2, "s": 2}}
    every = [{"ansatz": name, "layers": 2} for name in CLASSES]
    sets = {
        "sentences": (
            sentences(),
            [{"ansatz": "iqp", "single_qubit_params": 1}, {"ansatz": "sim4", "qubits": {"n": 2}}],
        ),
        "readers": (readers(), [{"ansatz": "sim14"}, {"ansatz": "strongly_entangling", "single_qubit_params": 4}]),
        "ansatzes": ({"simple": sentences()["simple"]}, every),
        "stories": (
            stories(framed=False),
            [{"ansatz": "sim4"}, {"ansatz": "iqp", "discard": True, **wide}, {"ansatz": "iqp", "ancillas": 1}],
        ),
        "others": (others(), [{"ansatz": "sim15"}]),
    }
    folder = Path(__file__).parent / "fixtures"
    folder.mkdir(exist_ok=True)
    for name, (diagrams, settings) in sets.items():
        document = {"diagrams": {key: diagram.to_json() for key, diagram in diagrams.items()}}
        if name == "stories":
            document["framed"] = {key: diagram.to_json() for key, diagram in stories(framed=True).items()}
        document["runs"] = [scored(diagrams, **options) for options in settings]
        save(folder / f"{name}.json", document)

    example = Path(__file__).parents[3] / "examples" / "lambeq"
    example.mkdir(exist_ok=True)
    diagrams = {name: diagram for name, diagram in sentences().items() if name in ("simple", "determiner")}
    save(example / "diagrams.json", {name: diagram.to_json() for name, diagram in diagrams.items()})
    save(example / "symbols.json", scored(diagrams, "iqp")["weights"])


def save(path, document):
    path.write_text(json.dumps(document, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
