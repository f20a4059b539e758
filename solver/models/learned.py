"""A small network that says which steps a task's program uses, trained on generated tasks."""

import io
import os
import zipfile
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from solver.core.budget import Budget
from solver.core.errors import InputError
from solver.core.run import Run
from solver.core.task import Example
from solver.models.features import VERSION, features
from solver.models.ordering import Candidate, Ordering

Array = np.ndarray[Any, Any]
FORMAT = 1
_HIDDEN, _EPOCHS, _BATCH, _RATE, _MOST_BYTES = (192, 128), 30, 256, 0.004, 2**26


class Network(NamedTuple):
    """Each layer's last row is its bias."""

    names: list[str]
    layers: list[Array]

    def activations(self, inputs: Array) -> list[Array]:
        found = [inputs]
        for layer in self.layers:
            total = found[-1] @ layer[:-1] + layer[-1]
            found.append(0.5 + 0.5 * np.tanh(total / 2) if layer is self.layers[-1] else np.maximum(total, 0))
        return found

    def stored(self) -> bytes:
        layers: Any = {f"layer{place}": layer.astype(np.float16) for place, layer in enumerate(self.layers)}
        np.savez_compressed(buffer := io.BytesIO(), format=[FORMAT, VERSION], names=self.names, **layers)
        return buffer.getvalue()


def read_network(path: str) -> Network:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("it is too large")
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["format"].tolist() != [FORMAT, VERSION]:
                raise ValueError("it is of another format; train it again")
            layers = [arrays[f"layer{place}"].astype(np.float32) for place in range(len(arrays) - 2)]
            network = Network(list(map(str, arrays["names"])), layers)
        if network.activations(features([]))[-1].shape != (len(network.names),):
            raise ValueError("its layers do not fit its names")
    except (OSError, ValueError, KeyError, TypeError, IndexError, MemoryError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: cannot be read as weights: {getattr(error, 'strerror', None) or error}") from None
    return network


@cache
def _bundled() -> list[Network]:
    folder = os.path.join(os.path.dirname(__file__), "weights")
    return [read_network(os.path.join(folder, name)) for name in sorted(os.listdir(folder))]


class Learned(Ordering):
    """Without a file, the bundled network that knows the most candidates. A step that it does not know scores 1/2."""

    name = "learned"

    def __init__(self, path: str | None = None) -> None:
        self.networks = _bundled() if path is None else [read_network(path)]

    def scores(self, examples: Sequence[Example], candidates: Sequence[Candidate], run: Run) -> Mapping[str, Any]:
        names = {candidate.name for candidate in candidates}
        network = max(self.networks, key=lambda network: (len(names.intersection(network.names)), -len(network.names)))
        if 2 * len(names.intersection(network.names)) < len(names):
            raise InputError(
                "the learned ordering does not know these steps; `ruleproof train` teaches it a list language"
            )
        return dict.fromkeys(names, 0.5) | dict(
            zip(network.names, network.activations(features(examples))[-1].tolist())
        )


def train(inputs: Array, targets: Array, names: list[str], seed: int, budget: Budget) -> Network:
    """Adam on the cross-entropy, with a rate that falls to nothing."""
    rng, sizes = np.random.default_rng(seed), [inputs.shape[1], *_HIDDEN, len(names)]
    shapes = [(sizes[place] + 1, sizes[place + 1]) for place in range(len(sizes) - 1)]
    network = Network(names, [rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes])
    means, squares = ([np.zeros_like(layer) for layer in network.layers] for _ in range(2))
    steps = _EPOCHS * -(-len(inputs) // _BATCH)
    for step in range(1, steps + 1):
        budget.check()
        batch = rng.integers(len(inputs), size=_BATCH)
        *below, output = network.activations(inputs[batch])
        error, rate = (output - targets[batch]) / _BATCH, _RATE * (1 - step / steps) * (1 - 0.999**step) ** 0.5
        for layer, seen, mean, square in reversed(list(zip(network.layers, below, means, squares))):
            gradient = np.vstack([seen.T @ error, error.sum(0)])
            error = error @ layer[:-1].T * (seen > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square) + 1e-20
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
    return network
