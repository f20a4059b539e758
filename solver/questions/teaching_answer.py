"""The answer to "which examples teach this rule?", for every kind of rule."""

from collections.abc import Iterator
from dataclasses import dataclass

from solver.core.answer import Answer, counted, headline
from solver.core.task import Example, show


@dataclass(frozen=True, kw_only=True, repr=False)
class Teaching(Answer):
    target: object = None
    size: int | None = None
    lower_bound: int | None = None
    examples: tuple[Example, ...] = ()

    def lines(self) -> Iterator[str]:
        if self.size is None:
            yield from super().lines()
            if self.lower_bound:
                yield f"at least {counted(self.lower_bound, 'example')} needed"
            return
        found = f"{counted(self.size, 'example')} to teach {show(self.target)}"
        yield headline(self.status, found, self.lower_bound)
        yield from (f"  {example}" for example in self.examples)
