"""Small SVG pictures of the Bloch sphere. The page's style sheet colours them."""

from collections.abc import Iterable
from math import cos, hypot, sin

from qdcc.compiler.synthesis.one_qubit import AxisAngle, Vector

_RADIUS, _TURN, _TILT = 40, 0.5, 0.35
_ORIGIN, _NORTH = (0.0, 0.0, 0.0), (0.0, 0.0, 1.0)
_PATH_STEPS = 24


def _seen(vector: Vector, scale: float = 1.0) -> tuple[float, float]:
    """Where a point is seen from a little above the equator, with x towards the viewer's left and z up."""
    x, y, z = vector
    across, towards = y * cos(_TURN) - x * sin(_TURN), x * cos(_TURN) + y * sin(_TURN)
    return round(scale * _RADIUS * across, 1), round(scale * _RADIUS * (towards * sin(_TILT) - z * cos(_TILT)), 1)


def _path(style: str, points: Iterable[tuple[float, float]]) -> str:
    return f'<path class="{style}" d="M{"L".join(f"{x} {y}" for x, y in points)}"/>'


def _dot(style: str, vector: Vector) -> str:
    return '<circle class="{}" cx="{}" cy="{}" r="3.5"/>'.format(style, *_seen(vector))


def _sphere(description: str, *parts: str) -> str:
    inside = '<use href="#sphere"/>' + "".join(parts)
    return f'<svg class="sphere" viewBox="-54 -54 108 108" role="img" aria-label="{description}">{inside}</svg>'


def shared_sphere() -> str:
    """The outline that every sphere on a page refers to. Styles do not reach into it, so it takes the text's colour."""
    axes = {"x": (1.0, 0.0, 0.0), "y": (0.0, 1.0, 0.0), "z": _NORTH}
    lines = "".join(_path("", [_seen(axis, -1), _seen(axis)]) for axis in axes.values())
    names = "".join(
        '<text x="{}" y="{}" dy="3">{}</text>'.format(*_seen(axis, 1.6 if name == "x" else 1.27), name)
        for name, axis in axes.items()
    )
    globe = f'<circle r="{_RADIUS}"/><ellipse rx="{_RADIUS}" ry="{_RADIUS * sin(_TILT):.1f}"/>{lines}'
    return (
        '<svg width="0" height="0" aria-hidden="true"><defs><g id="sphere">'
        f'<g fill="none" stroke="currentColor" opacity=".35">{globe}</g>'
        f'<g fill="currentColor" font-size="10" text-anchor="middle" opacity=".7">{names}</g></g></defs></svg>'
    )


def coordinates(vector: Vector) -> str:
    return ", ".join(f"{value:z.2f}" for value in vector)


def state_sphere(vector: Vector) -> str:
    """A plumb line to the equator's plane tells the front of the sphere from its back."""
    plumb = _path("plumb", map(_seen, [_ORIGIN, (vector[0], vector[1], 0.0), vector]))
    description = f"Bloch vector {coordinates(vector)}, of length {hypot(*vector):.2f}"
    return _sphere(description, plumb, _path("arrow", map(_seen, [_ORIGIN, vector])), _dot("tip", vector))


def rotation_sphere(rotation: AxisAngle) -> str:
    """A sphere that shows the axis, and the way that the state 0 goes."""
    axis = _path("axis", [_seen(rotation.axis, -1.25), _seen(rotation.axis, 1.25)]) + _dot("pole", rotation.axis)
    way = _path("arrow", (_seen(rotation.turned(_NORTH, step / _PATH_STEPS)) for step in range(_PATH_STEPS + 1)))
    description = f"Rotation about {coordinates(rotation.axis)}"
    return _sphere(description, axis, way, _dot("start", _NORTH), _dot("tip", rotation.turned(_NORTH)))
