"""Step 1 of the blocked sweep: gammas as logarithms, then their sums in a fixed order.

A is the number of aspects, and `LANES` a power of two above it.
"""

import triton
import triton.language as tl

from eatm.inference import streams
from eatm.inference.gibbs.cuda import run_table
from eatm.inference.gibbs.cuda.run_table import of_run, tile
from eatm.inference.gibbs.cuda.variates import LOG_ZERO, log_gammas
from eatm.model import counts
from eatm.model.priors import Priors

_PRIORS = tl.constexpr(len(Priors._fields))
_ALPHA, _GAMMA, _BACKGROUND_BETA, _DOCUMENT_BETA, _ASPECT_BETA = map(tl.constexpr, range(len(Priors._fields)))
_BACKGROUND, _DOCUMENT, _ASPECT = map(tl.constexpr, (counts.BACKGROUND, counts.DOCUMENT, counts.ASPECT))
_ASPECT_STREAM, _ROLE_STREAM = (
    tl.constexpr(streams.ASPECT_PROBABILITIES),
    tl.constexpr(streams.ROLE_PROBABILITIES),
)
_WORD_STREAM, _PAIR_STREAM = tl.constexpr(streams.WORD_WEIGHTS), tl.constexpr(streams.PAIR_WEIGHTS)
_UNSEEN_STREAM = tl.constexpr(streams.UNSEEN_WEIGHTS)


@triton.jit
def _prior(priors: tl.tensor, field: tl.constexpr) -> tl.tensor:
    return tl.load(priors + tl.program_id(1) * _PRIORS + field)


@triton.jit(do_not_specialize=["sweep", "warming"])
def draw_cells(
    runs: tl.tensor,
    priors: tl.tensor,
    cell_counts: tl.tensor,
    logs: tl.tensor,
    sweep: tl.tensor,
    warming: tl.tensor,
    COLUMNS: tl.constexpr,
    CELLS: tl.constexpr,
) -> None:
    """A log gamma for each cell of the word table, which has A + 1 `COLUMNS`, or with 1 for each pair."""
    cell = tile(CELLS)
    if COLUMNS == 1:
        first, size = of_run(runs, run_table.FIRST_PAIR), of_run(runs, run_table.PAIRS)
        prior = _prior(priors, _DOCUMENT_BETA)
    else:
        first, size = of_run(runs, run_table.FIRST_WORD) * COLUMNS, of_run(runs, run_table.WORDS) * COLUMNS
        prior = tl.where(
            cell % COLUMNS == COLUMNS - 1, _prior(priors, _BACKGROUND_BETA), _prior(priors, _ASPECT_BETA)
        )
    if tl.program_id(0) * CELLS >= size:
        return
    seen = tl.load(cell_counts + first + cell, cell < size, other=0).to(tl.float32)
    if warming:
        draws = tl.log(tl.maximum(seen - 1, 0) + prior)
    else:
        draws = log_gammas(
            seen + prior,
            of_run(runs, run_table.KEY),
            sweep,
            _PAIR_STREAM if COLUMNS == 1 else _WORD_STREAM,
            cell,
        )
    tl.store(logs + first + cell, draws, cell < size)


@triton.jit
def _log_column_sums(
    table: tl.tensor,
    first: tl.tensor,
    last: tl.tensor,
    A: tl.constexpr,
    ROWS: tl.constexpr,
    LANES: tl.constexpr,
) -> tl.tensor:
    """[LANES] the log-sum-exp of rows `first` to `last` of a table with A + 1 columns."""
    column = tl.arange(0, LANES)[None, :]
    largest, total = tl.full((ROWS, LANES), LOG_ZERO, tl.float32), tl.zeros((ROWS, LANES), tl.float32)
    for start in range(first, last, ROWS):
        row = start + tl.arange(0, ROWS)[:, None]
        logs = tl.load(table + row * (A + 1) + column, (row < last) & (column <= A), other=LOG_ZERO)
        raised = tl.maximum(largest, logs)
        total = total * tl.exp(largest - raised) + tl.exp(logs - raised)
        largest = raised
    overall = tl.max(largest, 0)
    return overall + tl.log(tl.sum(total * tl.exp(largest - overall[None, :]), 0))


@triton.jit
def sum_word_blocks(
    runs: tl.tensor,
    word_logs: tl.tensor,
    block_logs: tl.tensor,
    A: tl.constexpr,
    BLOCK: tl.constexpr,
    ROWS: tl.constexpr,
    LANES: tl.constexpr,
) -> None:
    first, size = tl.program_id(0) * BLOCK, of_run(runs, run_table.WORDS).to(tl.int32)
    if first >= size:
        return
    table = word_logs + of_run(runs, run_table.FIRST_WORD) * (A + 1)
    sums = _log_column_sums(table, first, tl.minimum(first + BLOCK, size), A, ROWS, LANES)
    column = tl.arange(0, LANES)
    tl.store(
        block_logs + (of_run(runs, run_table.FIRST_BLOCK) + tl.program_id(0)) * (A + 1) + column,
        sums,
        column <= A,
    )


@triton.jit
def _draw_dirichlet(
    cell_counts: tl.tensor,
    probabilities: tl.tensor,
    prior: tl.tensor,
    key: tl.tensor,
    sweep: tl.tensor,
    variable: tl.constexpr,
    first: tl.tensor,
    SIZE: tl.constexpr,
    LANES: tl.constexpr,
) -> None:
    cell, inside = first + tl.arange(0, LANES), tl.arange(0, LANES) < SIZE
    shapes = tl.where(inside, tl.load(cell_counts + cell, inside, other=0) + prior, 0)
    logs = log_gammas(shapes, key, sweep, variable, cell)
    weights = tl.where(inside, tl.exp(tl.maximum(logs - tl.max(logs), -60)), 0)
    tl.store(probabilities + cell, weights / tl.sum(weights), inside)


@triton.jit(do_not_specialize=["sweep"])
def draw_proportions(
    runs: tl.tensor,
    priors: tl.tensor,
    aspect_counts: tl.tensor,
    role_counts: tl.tensor,
    block_logs: tl.tensor,
    aspect_probabilities: tl.tensor,
    role_probabilities: tl.tensor,
    column_logs: tl.tensor,
    sweep: tl.tensor,
    A: tl.constexpr,
    PRIOR_ROWS: tl.constexpr,
    BLOCK: tl.constexpr,
    ROWS: tl.constexpr,
    LANES: tl.constexpr,
) -> None:
    """A program for each row of θ or the transitions, one for π, and one for the word table's totals."""
    job, run, key = tl.program_id(0), tl.program_id(1), of_run(runs, run_table.KEY)
    if job < PRIOR_ROWS:
        start = run * PRIOR_ROWS * A
        alpha = _prior(priors, _ALPHA)
        _draw_dirichlet(
            aspect_counts + start,
            aspect_probabilities + start,
            alpha,
            key,
            sweep,
            _ASPECT_STREAM,
            job * A,
            A,
            LANES,
        )
    elif job == PRIOR_ROWS:
        gamma = _prior(priors, _GAMMA)
        _draw_dirichlet(
            role_counts + run * 3, role_probabilities + run * 3, gamma, key, sweep, _ROLE_STREAM, 0, 3, 4
        )
    else:
        blocks = tl.cdiv(of_run(runs, run_table.WORDS).to(tl.int32), BLOCK)
        sums = _log_column_sums(
            block_logs + of_run(runs, run_table.FIRST_BLOCK) * (A + 1), 0, blocks, A, ROWS, LANES
        )
        column = tl.arange(0, LANES)
        tl.store(column_logs + run * (A + 1) + column, sums, column <= A)


@triton.jit
def normalise_words(
    runs: tl.tensor,
    word_logs: tl.tensor,
    column_logs: tl.tensor,
    role_probabilities: tl.tensor,
    word_weights: tl.tensor,
    A: tl.constexpr,
    WIDTH: tl.constexpr,
    ROWS: tl.constexpr,
    LANES: tl.constexpr,
) -> None:
    """`word_weights` [Σ V, WIDTH] gets each π_A φᵃ, then π_B φᴮ, then padding for 16-byte loads."""
    run, column = tl.program_id(1), tl.arange(0, LANES)[None, :]
    inside = (tile(ROWS) < of_run(runs, run_table.WORDS))[:, None] & (column <= A)
    row = (of_run(runs, run_table.FIRST_WORD) + tile(ROWS))[:, None]
    logs = tl.load(word_logs + row * (A + 1) + column, inside, other=LOG_ZERO)
    logs -= tl.load(column_logs + run * (A + 1) + column, column <= A, other=0)
    shares = tl.load(role_probabilities + run * 3 + tl.where(column == A, _BACKGROUND, _ASPECT))
    tl.store(word_weights + row * WIDTH + column, shares * tl.exp(logs), inside)


@triton.jit(do_not_specialize=["sweep", "warming"])
def normalise_pairs(
    runs: tl.tensor,
    priors: tl.tensor,
    pair_offsets: tl.tensor,
    role_probabilities: tl.tensor,
    pair_weights: tl.tensor,
    sweep: tl.tensor,
    warming: tl.tensor,
    DOCUMENTS: tl.constexpr,
    STEP: tl.constexpr,
) -> None:
    """Turn the pairs' log gammas into π_D ψᵈ. One more stands for the words that a document lacks."""
    document, size = tile(DOCUMENTS), of_run(runs, run_table.DOCUMENTS)
    if tl.program_id(0) * DOCUMENTS >= size:
        return
    offsets = pair_offsets + of_run(runs, run_table.CORPUS_DOCUMENT) + document
    first = tl.load(offsets, document < size, other=0)
    length = tl.load(offsets + 1, document < size, other=0) - first
    unseen_shapes = (of_run(runs, run_table.WORDS) - length).to(tl.float32) * _prior(priors, _DOCUMENT_BETA)
    if warming:
        unseen = tl.log(tl.maximum(unseen_shapes, 1e-30))
    else:
        unseen = log_gammas(unseen_shapes, of_run(runs, run_table.KEY), sweep, _UNSEEN_STREAM, document)

    lane, longest = tl.arange(0, STEP)[None, :], tl.max(length)
    cells = pair_weights + of_run(runs, run_table.FIRST_PAIR) + first[:, None] + lane
    largest, total = tl.full((DOCUMENTS, STEP), LOG_ZERO, tl.float32), tl.zeros((DOCUMENTS, STEP), tl.float32)
    for start in range(0, longest, STEP):
        logs = tl.load(cells + start, start + lane < length[:, None], other=LOG_ZERO)
        raised = tl.maximum(largest, logs)
        total = total * tl.exp(largest - raised) + tl.exp(logs - raised)
        largest = raised
    overall = tl.maximum(tl.max(largest, 1), unseen)
    totals = tl.sum(total * tl.exp(largest - overall[:, None]), 1) + tl.exp(unseen - overall)
    scale = tl.load(role_probabilities + tl.program_id(1) * 3 + _DOCUMENT) / totals
    for start in range(0, longest, STEP):
        inside = start + lane < length[:, None]
        logs = tl.load(cells + start, inside, other=LOG_ZERO)
        tl.store(cells + start, scale[:, None] * tl.exp(logs - overall[:, None]), inside)
