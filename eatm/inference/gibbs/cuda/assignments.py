"""Steps 2 and 3 of the blocked sweep: z and y given the parameters.

Counts are updated by what changed, with integer atomics: most tokens keep their source, and atomics
on a frequent word queue up.
"""

import triton
import triton.language as tl

from eatm.inference import streams
from eatm.inference.gibbs.cuda import run_table
from eatm.inference.gibbs.cuda.run_table import of_run, tile
from eatm.inference.gibbs.cuda.variates import uniforms

_ASPECT_STREAM, _ROLE_STREAM = tl.constexpr(streams.ASPECTS), tl.constexpr(streams.ROLES)
# Keeps products normal numbers, far below anything that a float32 sum can resolve.
_SMALLEST_PROBABILITY = tl.constexpr(1e-30)


@triton.jit
def score_sentences(
    runs: tl.tensor,
    words: tl.tensor,
    pairs: tl.tensor,
    sentence_offsets: tl.tensor,
    sentence_order: tl.tensor,
    word_weights: tl.tensor,
    pair_weights: tl.tensor,
    scores: tl.tensor,
    feature_logs: tl.tensor,
    HAS_FEATURES: tl.constexpr,
    A: tl.constexpr,
    WIDTH: tl.constexpr,
    ROWS: tl.constexpr,
    LANES: tl.constexpr,
) -> None:
    """`scores` [Σ sentences, A] gets p(a sentence's words and features | z = a), each row up to a factor.

    A product is kept as mantissa and exponent, so it needs no logarithm and never underflows.
    `sentence_order` puts sentences of like length into one tile.
    """
    size = of_run(runs, run_table.SENTENCES)
    if tl.program_id(0) * ROWS >= size:
        return
    words += of_run(runs, run_table.CORPUS_TOKEN)
    pairs += of_run(runs, run_table.CORPUS_TOKEN)
    word_weights += of_run(runs, run_table.FIRST_WORD) * WIDTH
    pair_weights += of_run(runs, run_table.FIRST_PAIR)
    corpus_start = of_run(runs, run_table.CORPUS_SENTENCE)
    inside, aspect = (tile(ROWS) < size)[:, None], tl.arange(0, LANES)[None, :]
    sentence = tl.load(sentence_order + corpus_start + tile(ROWS)[:, None], inside, other=0)
    first = tl.load(sentence_offsets + corpus_start + sentence, inside, other=0)
    length = tl.load(sentence_offsets + corpus_start + sentence + 1, inside, other=0) - first

    mantissas, exponents = tl.full((ROWS, LANES), 1, tl.float32), tl.zeros((ROWS, LANES), tl.int32)
    for position in range(0, tl.max(length)):
        live = position < length
        row = word_weights + tl.load(words + first + position, live, other=0) * WIDTH
        pair = tl.load(pairs + first + position, live, other=0)
        # Past a sentence's end the factor is exactly 1.
        general = tl.load(row + A, live, other=1) + tl.load(pair_weights + pair, live, other=0)
        mixture = (general + _SMALLEST_PROBABILITY) + tl.load(row + aspect, live & (aspect < WIDTH), other=0)
        bits = (mantissas * mixture).to(tl.int32, bitcast=True)
        exponents += bits >> 23
        mantissas = ((bits & 0x007FFFFF) | 0x3F800000).to(tl.float32, bitcast=True)
    exponents -= tl.max(tl.where(aspect < A, exponents, 0), 1, keep_dims=True)
    cells, twos = (of_run(runs, run_table.FIRST_SENTENCE) + sentence) * A + aspect, exponents.to(tl.float32)
    if HAS_FEATURES:
        twos += tl.load(feature_logs + cells, inside & (aspect < A), other=0)
        twos -= tl.max(tl.where(aspect < A, twos, float("-inf")), 1, keep_dims=True)
    tl.store(scores + cells, mantissas * tl.exp2(tl.clamp(twos, -100, 0)), inside & (aspect < A))


@triton.jit
def _draw_categories(weights: tl.tensor, numbers: tl.tensor, A: tl.constexpr) -> tl.tensor:
    """[rows, LANES] and [rows] -> [rows], by inverting each row's distribution function."""
    cumulative = tl.cumsum(weights, 1)
    below = cumulative <= numbers[:, None] * tl.max(cumulative, 1, keep_dims=True)
    return tl.minimum(tl.sum(below.to(tl.int32), 1), A - 1)


@triton.jit
def _exchange(addresses: tl.tensor, values: tl.tensor, inside: tl.tensor) -> tl.tensor:
    """Store `values`, and return what stood there."""
    former = tl.load(addresses, inside, other=0).to(tl.int32)
    tl.debug_barrier()  # in a small tile several threads read one cell
    tl.store(addresses, values, inside)
    return former


@triton.jit(do_not_specialize=["sweep"])
def draw_independent_aspects(
    runs: tl.tensor,
    aspect_probabilities: tl.tensor,
    scores: tl.tensor,
    aspects: tl.tensor,
    aspect_counts: tl.tensor,
    sweep: tl.tensor,
    A: tl.constexpr,
    ROWS: tl.constexpr,
    LANES: tl.constexpr,
) -> None:
    size = of_run(runs, run_table.SENTENCES)
    if tl.program_id(0) * ROWS >= size:
        return
    inside, aspect = tile(ROWS) < size, tl.arange(0, LANES)
    sentence = of_run(runs, run_table.FIRST_SENTENCE) + tile(ROWS)
    theta = tl.load(aspect_probabilities + tl.program_id(1) * A + aspect, aspect < A, other=0)
    likelihoods = tl.load(
        scores + sentence[:, None] * A + aspect[None, :], inside[:, None] & (aspect < A)[None, :], other=0
    )
    numbers = uniforms(of_run(runs, run_table.KEY), sweep, _ASPECT_STREAM, tile(ROWS))
    chosen = _draw_categories(theta[None, :] * likelihoods, numbers, A)
    former = _exchange(aspects + sentence, chosen, inside)
    change = (chosen[:, None] == aspect[None, :]).to(tl.int32) - (former[:, None] == aspect[None, :]).to(
        tl.int32
    )
    tally = tl.sum(tl.where(inside[:, None], change, 0), 0)
    tl.atomic_add(aspect_counts + tl.program_id(1) * A + aspect, tally, aspect < A, sem="relaxed")


@triton.jit(do_not_specialize=["sweep"])
def draw_chained_aspects(
    runs: tl.tensor,
    document_offsets: tl.tensor,
    document_order: tl.tensor,
    aspect_probabilities: tl.tensor,
    scores: tl.tensor,
    aspects: tl.tensor,
    aspect_counts: tl.tensor,
    sweep: tl.tensor,
    A: tl.constexpr,
    ROWS: tl.constexpr,
    LANES: tl.constexpr,
) -> None:
    """Under transitions [A + 1, A]: filter backwards into `scores`, then draw forwards."""
    size = of_run(runs, run_table.DOCUMENTS)
    if tl.program_id(0) * ROWS >= size:
        return
    inside, corpus_start = tile(ROWS) < size, of_run(runs, run_table.CORPUS_DOCUMENT)
    offsets = (
        document_offsets + corpus_start + tl.load(document_order + corpus_start + tile(ROWS), inside, other=0)
    )
    first = tl.load(offsets, inside, other=0)
    length = tl.load(offsets + 1, inside, other=0) - first
    aspect, longest = tl.arange(0, LANES)[None, :], tl.max(length)
    transitions = aspect_probabilities + tl.program_id(1) * (A + 1) * A
    start = of_run(runs, run_table.FIRST_SENTENCE) + first
    cells = scores + start[:, None] * A + aspect

    message = tl.full((ROWS, LANES), 1, tl.float32)
    for step in range(0, longest):
        position = (length - 1 - step)[:, None]
        live = (position >= 0) & (aspect < A)
        ahead = tl.load(cells + position * A, live, other=0) * message
        ahead /= tl.maximum(tl.max(ahead, 1, keep_dims=True), _SMALLEST_PROBABILITY)
        tl.store(cells + position * A, ahead, live)
        tl.debug_barrier()  # other threads read these cells
        message = tl.full((ROWS, LANES), _SMALLEST_PROBABILITY, tl.float32)
        for after in range(A):
            weight = tl.load(scores + (start[:, None] + position) * A + after, position >= 0, other=0)
            message += weight * tl.load(transitions + aspect * A + after, aspect < A, other=0)

    aspect_counts += tl.program_id(1) * (A + 1) * A
    before, formerly_before = tl.full((ROWS,), A, tl.int32), tl.full((ROWS,), A, tl.int32)
    for step in range(0, longest):
        present = step < length
        live = present[:, None] & (aspect < A)
        prior = tl.load(transitions + before[:, None] * A + aspect, live, other=0)
        numbers = uniforms(of_run(runs, run_table.KEY), sweep, _ASPECT_STREAM, first + step)
        chosen = _draw_categories(prior * tl.load(cells + step * A, live, other=0), numbers, A)
        former = _exchange(aspects + start + step, chosen, present)
        changed = present & ((chosen != former) | (before != formerly_before))
        tl.atomic_add(aspect_counts + before * A + chosen, 1, changed, sem="relaxed")
        tl.atomic_add(aspect_counts + formerly_before * A + former, -1, changed, sem="relaxed")
        before, formerly_before = chosen, former


@triton.jit(do_not_specialize=["sweep"])
def draw_roles(
    runs: tl.tensor,
    words: tl.tensor,
    pairs: tl.tensor,
    token_sentences: tl.tensor,
    word_weights: tl.tensor,
    pair_weights: tl.tensor,
    aspects: tl.tensor,
    sources: tl.tensor,
    role_counts: tl.tensor,
    word_counts: tl.tensor,
    pair_counts: tl.tensor,
    sweep: tl.tensor,
    A: tl.constexpr,
    WIDTH: tl.constexpr,
    TOKENS: tl.constexpr,
) -> None:
    size = of_run(runs, run_table.TOKENS)
    if tl.program_id(0) * TOKENS >= size:
        return
    inside, token = tile(TOKENS) < size, of_run(runs, run_table.CORPUS_TOKEN) + tile(TOKENS)
    word = of_run(runs, run_table.FIRST_WORD) + tl.load(words + token, inside, other=0)
    pair = of_run(runs, run_table.FIRST_PAIR) + tl.load(pairs + token, inside, other=0)
    aspect = tl.load(
        aspects + of_run(runs, run_table.FIRST_SENTENCE) + tl.load(token_sentences + token, inside, other=0)
    )

    up_to_background = tl.load(word_weights + word * WIDTH + A)
    up_to_document = up_to_background + tl.load(pair_weights + pair)
    total = up_to_document + tl.load(word_weights + word * WIDTH + aspect)
    threshold = total * uniforms(of_run(runs, run_table.KEY), sweep, _ROLE_STREAM, tile(TOKENS))
    role = (threshold >= up_to_background).to(tl.int32) + (threshold >= up_to_document).to(tl.int32)
    source = tl.where(threshold >= up_to_document, aspect, A + role)

    former = _exchange(sources + of_run(runs, run_table.FIRST_TOKEN) + tile(TOKENS), source, inside)
    changed, row = inside & (source != former), word_counts + word * (A + 1)
    tl.atomic_add(tl.where(source > A, pair_counts + pair, row + source), 1, changed, sem="relaxed")
    tl.atomic_add(tl.where(former > A, pair_counts + pair, row + former), -1, changed, sem="relaxed")

    to_background = tl.sum(tl.where(changed, (source == A).to(tl.int32) - (former == A).to(tl.int32), 0))
    to_documents = tl.sum(tl.where(changed, (source > A).to(tl.int32) - (former > A).to(tl.int32), 0))
    roles = tl.arange(0, 4)
    tally = tl.where(
        roles == 0, to_background, tl.where(roles == 1, to_documents, -to_background - to_documents)
    )
    tl.atomic_add(role_counts + tl.program_id(1) * 3 + roles, tally, roles < 3, sem="relaxed")
