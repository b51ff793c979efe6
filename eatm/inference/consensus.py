"""One clustering of the sentences from many: k-means on which clusters each sentence fell into.

That finds the clustering whose pairs of sentences most often lay together (Topchy, Jain and Punch, 2005).
"""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

_POWER_STEPS = 4
_VOTES_A_START = 4
_MOST_STEPS = 12
_SETTLED = 0.003  # the share of sentences that may still move


def consensus(votes: np.ndarray, count: int) -> np.ndarray:
    """[sentences] at most `count` clusters, from `votes` [voters, sentences]. Call it on one thread."""
    points = _embedded(votes, 2 * count)
    starts = torch.from_numpy(votes[: max(1, len(votes) // _VOTES_A_START)]).long()
    return max((_merged(points, start, count) for start in starts), key=lambda found: found[0])[1].numpy()


def _embedded(votes: np.ndarray, dimensions: int) -> Tensor:
    """[sentences, dimensions] the sentences' memberships, along their leading singular vectors."""
    (voters, sentences), width = votes.shape, int(votes.max()) + 1
    columns = (votes.T + width * np.arange(voters, dtype=np.int32)).ravel()
    cells = np.ones(votes.size, np.float32), columns, np.arange(sentences + 1) * voters
    memberships = csr_array(cells, (sentences, voters * width))
    basis = np.random.default_rng(0).standard_normal((voters * width, dimensions), np.float32)
    for _ in range(_POWER_STEPS):
        basis = (
            torch.linalg.qr(torch.from_numpy(memberships.T @ (memberships @ basis))).Q.contiguous().numpy()
        )
    return torch.from_numpy(memberships @ basis)


def _merged(points: Tensor, clusters: Tensor, count: int) -> tuple[float, Tensor]:
    """Merge by Ward's rule until `count` are left. Also returns the sum of squares that they explain."""
    while True:
        clusters, centres, sizes = _settled(points, clusters)
        if len(sizes) <= count:
            return float(sizes @ centres.square().sum(1)), clusters
        costs = torch.cdist(centres, centres).square() / (1 / sizes + 1 / sizes[:, None])
        kept, absorbed = divmod(int(costs.fill_diagonal_(torch.inf).argmin()), len(sizes))
        clusters = clusters.masked_fill(clusters == absorbed, kept)


def _settled(points: Tensor, clusters: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Lloyd's steps. Returns the clusters [points] without empty ones, their centres and their sizes."""
    for step in range(_MOST_STEPS):
        sizes = clusters.bincount()
        clusters, sizes = ((sizes > 0).cumsum(0) - 1)[clusters], sizes[sizes > 0].float()
        centres = (
            points.new_zeros(len(sizes), len(points)).scatter_(0, clusters[None], 1.0)
            @ points
            / sizes[:, None]
        )
        closeness = torch.addmm(centres.square().sum(1), points, centres.T, beta=-0.5)
        nearest = torch.from_numpy(closeness.numpy().argmax(1))  # several times as fast as PyTorch's
        if step == _MOST_STEPS - 1 or (nearest != clusters).sum() <= _SETTLED * len(points):
            break
        clusters = nearest
    return clusters, centres, sizes
