"""The search that leaves every number to Z3: skeletons in the order of their least cost."""

from collections.abc import Iterator
from itertools import count

from solver.core.memo import Memo
from solver.encodings.parameters.filling import Bone, Skeleton, fill, fillings, fits, last_bones
from solver.encodings.parameters.search import ParameterSearch
from solver.rules.lists.general.branch import Branch
from solver.rules.lists.general.forms import Call
from solver.rules.lists.general.numbers import LEAST_BITS
from solver.rules.lists.language import Program


class SkeletonSearch(ParameterSearch):
    def programs(self) -> Iterator[Program]:
        self.run.credit("smt")
        self._bones = Memo(self._bones_of)
        stuck: list[Skeleton] = []
        dearest = max([0, *(last_bones(form, self.goal)[-1].cost for form in self.language.forms)])
        for total in count():
            self.raise_bound(total)
            if total > self.most or (self.depth == 1 and total > dearest and not stuck):
                break
            known = []
            for skeleton in self._skeletons(total, self.depth):
                self.run.budget.check(0.1)
                if all(isinstance(bone, Call) for bone in skeleton):
                    known.append(skeleton)
                elif not (yield from fill(skeleton, self.goal, lambda: self.most, self.run)):
                    stuck.append(skeleton)
            for skeleton in known + stuck:
                for program in fillings(skeleton, total):
                    self.run.budget.check(0.1)
                    if total <= self.most and fits(program, self.goal):
                        yield program
        self.raise_bound(self.most + 1)

    def _bones_of(self, price: int) -> list[Bone | Call]:
        found: list[Bone | Call] = []
        for form in self.language.forms:
            if not form.parameters:
                found += form.calls(price) if self.depth > 1 or not isinstance(form, Branch) else []
                continue
            listed = any(parameter.listed for parameter in form.parameters)
            bone = Bone(form, max(1, (price - Bone(form).cost) // (LEAST_BITS + 1)) * listed)
            found += [bone] * (bone.cost == price)
        return found

    def _skeletons(self, total: int, depth: float) -> Iterator[Skeleton]:
        yield from [()] * (total == 0)
        for price in range(1, total + 1) if depth > 0 else ():
            for bone in self._bones[price]:
                if (size := self.prefixes.size(bone) if isinstance(bone, Call) else 1) <= depth:
                    yield from ((bone, *rest) for rest in self._skeletons(total - price, depth - size))
