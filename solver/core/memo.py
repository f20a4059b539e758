"""A function as a table."""

from collections.abc import Callable
from typing import Any


class Memo(dict[Any, Any]):
    """It fills itself, so that `map` can call it at the speed of a look-up, and empties itself when it is full."""

    __slots__ = ("function", "size")

    def __init__(self, function: Callable[[Any], Any], size: int = 2048) -> None:
        self.function, self.size = function, size

    def __missing__(self, key: Any) -> Any:
        if len(self) >= self.size:
            self.clear()
        self[key] = result = self.function(key)
        return result
