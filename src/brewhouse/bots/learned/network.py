"""A small neural network: layers of rectified units, beside a straight line from in to out."""

from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
"""Of 32-bit floats."""
Network: TypeAlias = list[Array]
"""The straight line's weights, and then each layer's weights and biases."""


def new_network(sizes: list[int], random: np.random.Generator) -> Network:
    """It has one output, which is 0 at first."""
    network: Network = [np.zeros((sizes[0], 1))]
    for inputs, outputs in pairwise(sizes):
        network += random.normal(0, (1 / inputs) ** 0.5, (inputs, outputs)), np.zeros(outputs)
    network += np.zeros((sizes[-1], 1)), np.zeros(1)
    return [each.astype(np.float32) for each in network]


def output(network: Network, inputs: Array) -> Array:
    """One number for each row along the last axis."""
    return layers(network, inputs.reshape(-1, inputs.shape[-1]))[-1].reshape(inputs.shape[:-1])


def layers(network: Network, rows: Array) -> list[Array]:
    """The rows, each hidden layer, and the output."""
    found = [rows]
    for weights, biases in zip(network[1:-2:2], network[2:-2:2], strict=True):
        found.append(np.maximum(found[-1] @ weights + biases, 0))
    return [*found, found[-1] @ network[-2] + network[-1] + rows @ network[0]]


def gradient(network: Network, found: list[Array], errors: Array) -> Network:
    """Given the `layers` of some rows, and the loss's slope at each one's output."""
    slope = errors.reshape(-1, 1) / len(found[0])
    straight, rest = found[0].T @ slope, list[Array]()
    for layer, weights in zip(found[-2::-1], network[-2::-2], strict=False):
        rest[:0] = layer.T @ slope, slope.sum(0)
        if layer is not found[0]:
            slope = (slope @ weights.T) * (layer > 0)
    return [straight, *rest]
