"""Objects that a notebook shows as a picture."""

from collections.abc import Callable
from typing import Any, ClassVar


class Illustrated:
    """A notebook asks the object itself for its picture, but the code that draws it is in a higher package."""

    draw_svg: ClassVar[Callable[[Any], str | None]]
    """Supplied by the package `qdcc`, which sees both."""

    def _repr_svg_(self) -> str | None:
        return Illustrated.draw_svg(self)
