"""How a long job tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the amount done and the total. A job with several stages starts again with a new total for each."""
