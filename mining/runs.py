"""Arrays whose rows lie in runs, one for each key."""

from collections.abc import Iterator

import numpy as np


def begins_run(keys: np.ndarray) -> np.ndarray:
    begins = np.empty(len(keys), bool)
    begins[:1], begins[1:] = True, keys[1:] != keys[:-1]
    return begins


def per_run(operation: np.ufunc, values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    return operation.reduceat(values, begins_run(keys).nonzero()[0])


def ranges(starts: np.ndarray | int, lengths: np.ndarray) -> np.ndarray:
    """Runs of these lengths, each counting up from its start."""
    return np.arange(lengths.sum()) + (starts + lengths - lengths.cumsum()).repeat(lengths)


def as_tuples(values: np.ndarray, lengths: np.ndarray) -> Iterator[tuple]:
    stops = lengths.cumsum().tolist()
    return map(tuple(values.tolist()).__getitem__, map(slice, [0, *stops], stops))


def unite_with_earlier(bits: np.ndarray, places: np.ndarray) -> None:
    """Give each row the bits of those before it in its run, in logarithmically many passes."""
    rows, reach = places.nonzero()[0], 1
    while len(rows):
        bits[rows] |= bits[rows - reach]
        reach *= 2
        rows = rows[places[rows] >= reach]
