"""The conditional maximum entropy model, fitted by L-BFGS under a Gaussian prior.

With two classes, only the difference between the weights of f(x, Y) and f(x, N) matters. So there is
one weight for each indicator, and p(Y | x) = sigmoid(bias + Σ λᵢ fᵢ(x)).
"""

import inspect
import warnings

import numpy as np
import torch
from scipy.sparse import csr_array

MAX_ITERATIONS = 2000


class MaxEnt(torch.nn.Module):
    """A log-linear layer from indicators [sentences, features], dense or sparse, to log odds [sentences]."""

    def __init__(self, features: int, device: str = "cpu") -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(torch.zeros(features, dtype=torch.float64, device=device))
        self.bias = torch.nn.Parameter(torch.zeros((), dtype=torch.float64, device=device))

    def forward(self, indicators: torch.Tensor) -> torch.Tensor:
        return indicators @ self.weight + self.bias


class _Lbfgs(torch.optim.LBFGS):
    # That method's decorator loads PyTorch's compiler, which takes longer than most fits.
    add_param_group = inspect.unwrap(torch.optim.LBFGS.add_param_group)


def _to_torch(matrix: csr_array, device: str) -> torch.Tensor:
    matrix.sort_indices()
    rows, columns, values = map(torch.from_numpy, (matrix.indptr, matrix.indices, matrix.data))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse")  # notices of beta status
        return torch.sparse_csr_tensor(
            rows, columns, values, matrix.shape, dtype=torch.float64, device=device, check_invariants=False
        )


@torch.no_grad()
def fit_maxent(
    indicators: csr_array,
    labels: np.ndarray,
    importance: np.ndarray,
    variance: float,
    *,
    device: str = "cpu",
    start: tuple[np.ndarray, float] | None = None,
    offset: np.ndarray | None = None,
    tolerance: float = 1e-6,
) -> tuple[np.ndarray, float]:
    """Maximise Σ importance · log p(label | x) − Σ λ² / (2 · variance), and return λ and the bias.

    `indicators` is [sentences, features], and `labels` and `importance` are [sentences]. The bias has
    no prior, and with an infinite `variance` nothing has. The search ends when no expectation is
    further than `tolerance` from its constraint. `offset` [sentences] is added to the log odds, and so
    stands for what is known before the fit.
    """
    total = importance.sum()
    matrix, transposed = _to_torch(indicators, device), _to_torch(indicators.T.tocsr(), device)
    target = torch.tensor(labels, dtype=torch.float64, device=device)
    share = torch.tensor(importance / total, dtype=torch.float64, device=device)
    known = 0.0 if offset is None else torch.tensor(offset, dtype=torch.float64, device=device)
    precision = 1 / (variance * total)
    # Centred indicators no longer pull against the bias, which saves most of the iterations.
    mean = transposed @ share
    layer = MaxEnt(indicators.shape[1], device)
    if start is not None:
        layer.weight.copy_(torch.from_numpy(start[0]))
        layer.bias.copy_(start[1] + mean @ layer.weight)

    @torch.no_grad()
    def loss_and_gradient() -> torch.Tensor:
        # Autograd would transpose the sparse matrix anew in every step. The gradient is simply the
        # model's expectation of each indicator less the empirical one.
        odds = layer(matrix) - mean @ layer.weight + known
        excess = share * (torch.sigmoid(odds) - target)
        layer.bias.grad = excess.sum()
        layer.weight.grad = transposed @ excess - mean * excess.sum() + precision * layer.weight
        surprise = torch.logaddexp(odds, odds.new_zeros(())) - target * odds
        return share @ surprise + precision / 2 * (layer.weight @ layer.weight)

    _Lbfgs(
        layer.parameters(),
        max_iter=MAX_ITERATIONS,
        history_size=10,
        tolerance_grad=tolerance,
        tolerance_change=1e-16,
        line_search_fn="strong_wolfe",
    ).step(loss_and_gradient)
    return layer.weight.numpy(force=True), float(layer.bias - mean @ layer.weight)
