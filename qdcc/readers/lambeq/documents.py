"""Reading a string diagram from the JSON of lambeq 0.5. Frames become their sandwiches on the way in."""

from collections.abc import Sequence
from typing import Any

from qdcc.language.sllm.formulas import SimpleType
from qdcc.readers.lambeq import messages
from qdcc.readers.lambeq.diagrams import LambeqBox, StringDiagram, Ty, Word, rotated
from qdcc.readers.lambeq.holes import Hole
from qdcc.readers.lambeq.sandwiches import Frame, Sandwicher, Subdiagram
from qdcc.support import limits
from qdcc.support.diagnostics import QdccError


def read_diagram(name: str, place: str, document: object, holes: Sequence[Hole]) -> StringDiagram:
    reader = _Reader(place)
    if isinstance(document, dict) and (category := document.get("category", "grammar")) != "grammar":
        raise reader.fault(f"it is in the category `{category}`")
    whole = reader.part(document, 0)
    if whole.dom:
        raise messages.HAS_INPUTS.error(place=place)
    return StringDiagram(name, place, tuple(Sandwicher(place, holes).layers(whole, ())), whole.cod)


class _Reader:
    def __init__(self, place: str) -> None:
        self._place = place

    def fault(self, cause: str) -> QdccError:
        return messages.NOT_A_DIAGRAM.error(place=self._place, cause=cause)

    def part(self, document: Any, depth: int) -> Subdiagram:
        if depth > 2 * limits.NESTING:  # a frame and its hole's diagram are a level each
            raise messages.TOO_DEEP.error(place=self._place, limit=limits.NESTING)
        match document:
            case {"entity": "Diagram", "dom": dom, "cod": cod, "layers": list(layers)}:
                return self._composed(self._type(dom), self._type(cod), layers, depth + 1)
            case {"entity": "Frame", "name": str(name), "dom": dom, "cod": cod, "components": list(holes), "z": 0}:
                word = Word(name, self._type(dom), self._type(cod))
                return self._frame(word, tuple([self.part(hole, depth + 1) for hole in holes]))
            case {"entity": "Daggered", "box": inner} | {"entity": "DaggeredFrame", "frame": inner}:
                plain = self.part(inner, depth + 1)
                return Subdiagram(
                    plain.cod, plain.dom, [(offset, box.dagger()) for offset, box in reversed(plain.layers)]
                )
        box = self._box(document)
        return Subdiagram(box.dom, box.cod, [(0, box)])

    def _composed(self, dom: Ty, cod: Ty, documents: list[Any], depth: int) -> Subdiagram:
        wires, layers = dom, list[tuple[int, LambeqBox | Frame]]()
        for number, document in enumerate(documents, 1):
            if not (isinstance(document, dict) and {"left", "box", "right"} <= document.keys()):
                raise self.fault(f"layer {number} needs `left`, `box` and `right`")
            left, right = self._type(document["left"]), self._type(document["right"])
            inner = self.part(document["box"], depth)
            if left + inner.dom + right != wires:
                raise self.fault(f"layer {number} does not fit the wires above it")
            layers += [(len(left) + offset, box) for offset, box in inner.layers]
            wires = left + inner.cod + right
        if wires != cod:
            raise self.fault("its last layer does not end in its `cod`")
        return Subdiagram(dom, cod, layers)

    def _frame(self, word: Word, holes: tuple[Subdiagram, ...]) -> Subdiagram:
        if not holes:
            return Subdiagram(word.dom, word.cod, [(0, LambeqBox("word", word.dom, word.cod, word))])
        if word.dom != word.cod or any(hole.dom != hole.cod for hole in holes):
            raise messages.UNEVEN_FRAME.error(place=self._place, name=word.name)
        return Subdiagram(word.dom, word.cod, [(0, Frame(word, holes))])

    def _box(self, document: Any) -> LambeqBox:
        match document:
            case {"entity": "Box" | "Word", "name": str(name), "cod": cod, "z": int(z)}:
                dom, cod = self._type(document.get("dom", _EMPTY)), self._type(cod)
                return LambeqBox(
                    "word", dom, cod, Word(name, rotated(dom, -z), rotated(cod, -z)), is_conjugate=bool(z % 2)
                )
            case {"entity": "Cup" | "Cap" | "Swap" as entity, "left": left, "right": right}:
                pair = self._atom(left), self._atom(right)
                if entity == "Swap":
                    return LambeqBox("swap", pair, pair[::-1])
                if pair[0].atom != pair[1].atom or abs(pair[0].winding - pair[1].winding) != 1:
                    raise self.fault(f"a {entity} joins `{pair[0]}` and `{pair[1]}`, which are not adjoints")
                return LambeqBox("cup", pair, ()) if entity == "Cup" else LambeqBox("cap", (), pair)
            case {"entity": "Spider", "type": type, "n_legs_in": int(inputs), "n_legs_out": int(outputs)}:
                if min(inputs, outputs) < 0 or inputs + outputs > limits.WORD_QUBITS:
                    raise self.fault(f"a spider has {inputs} inputs and {outputs} outputs")
                return LambeqBox("spider", (self._atom(type),) * inputs, (self._atom(type),) * outputs)
            case {"entity": str(entity)}:
                raise self.fault(
                    f"its `{entity}` has a missing or wrong field, or is of a kind that qdcc does not read"
                )
        raise self.fault("a diagram or a box is not an object with an `entity`")

    def _type(self, document: Any) -> Ty:
        match document:
            case {"name": None, "objects": list(objects)}:
                return tuple(map(self._atom, objects))
        return (self._atom(document),)

    def _atom(self, document: Any) -> SimpleType:
        match document:
            case {"name": str(name), "z": int(z)} if abs(z) <= limits.TYPE_SIZE:
                return SimpleType(name, z)
        raise self.fault("a type needs a `name` that is text and a `z` that is a small whole number, or `objects`")


_EMPTY: dict[str, object] = {"name": None, "objects": []}
