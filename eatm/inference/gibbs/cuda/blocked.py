"""The blocked Gibbs sweep on the Triton kernels: nine launches for all runs together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor
from triton import cdiv, next_power_of_2

from eatm.inference.batch import Batch
from eatm.inference.gibbs.cuda import assignments, dirichlets
from eatm.inference.gibbs.cuda.run_table import RunRow
from eatm.model.corpus import Corpus
from eatm.model.counts import ASPECT, BACKGROUND, DOCUMENT
from eatm.model.parameters import Parameters

# Tile sizes depend on the number of aspects alone, so that a run's sums do not depend on its batch.
_CELLS_PER_TILE = 1024
_WORDS_PER_BLOCK = 512
# A tile repeats its rejection loop until all its cells are accepted, so small tiles waste less.
_GAMMAS_PER_TILE = 128
_DOCUMENTS_PER_TILE = 16
_TOKENS_PER_TILE = 512
# Segments are sorted by length only among neighbours, whose tokens share the cache.
_SORTING_WINDOW = 4096


@dataclass(frozen=True)
class Launch:
    """A kernel with its number of tiles a run. Its arguments are looked up by name."""

    kernel: Any
    tiles: int
    overrides: dict[str, Any]
    warps: int = 4


def _by_length(offsets: Tensor) -> Tensor:
    """[segments + 1] -> an order of the segments, with one spare entry to keep the offsets' layout."""
    lengths = offsets.diff().long()
    windows = torch.arange(len(lengths), device=offsets.device) // _SORTING_WINDOW
    return torch.nn.functional.pad(torch.argsort((windows << 32) - lengths, stable=True).int(), (0, 1))


class TritonSampler:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        corpora = list(dict.fromkeys(batch.corpora))
        rows = list(_run_rows(batch, corpora))
        count, lanes = batch.aspect_count, max(4, next_power_of_2(batch.aspect_count + 1))
        width, tile_rows = 4 * cdiv(count + 1, 4), max(1, _CELLS_PER_TILE // lanes)

        def floats(*shape: int) -> Tensor:
            return torch.zeros(shape, device=batch.device)

        def joined(part: Callable[[Corpus], Tensor]) -> Tensor:
            return torch.cat(list(map(part, corpora))) if len(corpora) > 1 else part(corpora[0])

        state = ("aspects", "sources", "aspect_counts", "role_counts", "word_counts", "pair_counts")
        self._arguments: dict[str, Any] = {name: getattr(batch, name) for name in state} | {
            "runs": torch.from_numpy(np.array(rows, dtype=np.int64)).to(batch.device),
            "priors": torch.tensor(batch.priors, dtype=torch.float32, device=batch.device),
            "words": joined(lambda corpus: corpus.words),
            "pairs": joined(lambda corpus: corpus.pairs),
            "token_sentences": joined(lambda corpus: corpus.token_sentences),
            "sentence_offsets": joined(lambda corpus: corpus.sentence_offsets),
            "document_offsets": joined(lambda corpus: corpus.document_offsets),
            "pair_offsets": joined(lambda corpus: corpus.pair_offsets),
            "sentence_order": joined(lambda corpus: _by_length(corpus.sentence_offsets)),
            "document_order": joined(lambda corpus: _by_length(corpus.document_offsets)),
            "word_logs": floats(*batch.word_counts.shape),
            "block_logs": floats(sum(cdiv(row.words, _WORDS_PER_BLOCK) for row in rows), count + 1),
            "column_logs": floats(len(rows), count + 1),
            "aspect_probabilities": floats(*batch.aspect_counts.shape),
            "role_probabilities": floats(len(rows), 3),
            "word_weights": floats(len(batch.word_counts), width),
            "pair_weights": floats(len(batch.pair_counts)),
            "scores": floats(len(batch.aspects), count),
            "feature_logs": batch.feature_logs if batch.has_features else floats(1),
            "HAS_FEATURES": batch.has_features,
            "sweep": 0,
            "warming": 0,
            "A": count,
            "PRIOR_ROWS": batch.aspect_counts.shape[1],
            "LANES": lanes,
            "WIDTH": width,
            "ROWS": tile_rows,
            "BLOCK": _WORDS_PER_BLOCK,
            "CELLS": _GAMMAS_PER_TILE,
            "DOCUMENTS": _DOCUMENTS_PER_TILE,
            "STEP": 32,
            "TOKENS": _TOKENS_PER_TILE,
        }
        self.launches = self._plan(RunRow(*map(max, zip(*rows, strict=True))))

    def _plan(self, largest: RunRow) -> list[Launch]:
        given = self._arguments
        columns, rows = given["A"] + 1, given["ROWS"]
        word_cells = {"cell_counts": given["word_counts"], "logs": given["word_logs"], "COLUMNS": columns}
        pair_cells = {"cell_counts": given["pair_counts"], "logs": given["pair_weights"], "COLUMNS": 1}
        chain_rows = max(1, rows // 8)
        draw_aspects = (
            Launch(
                assignments.draw_chained_aspects,
                cdiv(largest.documents, chain_rows),
                {"ROWS": chain_rows},
                warps=1,
            )
            if self._batch.transitions
            else Launch(assignments.draw_independent_aspects, cdiv(largest.sentences, rows), {})
        )
        return [
            Launch(
                dirichlets.draw_cells, cdiv(largest.words * columns, _GAMMAS_PER_TILE), word_cells, warps=1
            ),
            Launch(dirichlets.draw_cells, cdiv(largest.pairs, _GAMMAS_PER_TILE), pair_cells, warps=1),
            Launch(dirichlets.sum_word_blocks, cdiv(largest.words, _WORDS_PER_BLOCK), {}),
            Launch(dirichlets.draw_proportions, given["PRIOR_ROWS"] + 2, {}),
            Launch(dirichlets.normalise_words, cdiv(largest.words, rows), {}),
            Launch(dirichlets.normalise_pairs, cdiv(largest.documents, _DOCUMENTS_PER_TILE), {}),
            Launch(assignments.score_sentences, cdiv(largest.sentences, rows), {}),
            draw_aspects,
            Launch(assignments.draw_roles, cdiv(largest.tokens, _TOKENS_PER_TILE), {}),
        ]

    def arguments(self, launch: Launch) -> dict[str, Any]:
        given = self._arguments | launch.overrides
        return {name: given[name] for name in launch.kernel.arg_names}

    def sweep(self, sweeps: range, warming: bool = False) -> None:
        for sweep in sweeps:
            self._arguments.update(sweep=sweep, warming=int(warming))
            for launch in self.launches:
                launch.kernel[launch.tiles, len(self._batch.runs)](
                    **self.arguments(launch), num_warps=launch.warps
                )

    def parameters(self, index: int) -> Parameters:
        """What a run's last sweep drew."""
        batch, drawn = self._batch, self._arguments
        roles = drawn["role_probabilities"][index].clone()
        words = drawn["word_weights"][
            batch.word_starts[index] : batch.word_starts[index + 1], : batch.aspect_count + 1
        ]
        return Parameters(
            drawn["aspect_probabilities"][index].clone(),
            roles,
            words / roles[[ASPECT] * batch.aspect_count + [BACKGROUND]],
            drawn["pair_weights"][batch.pair_starts[index] : batch.pair_starts[index + 1]] / roles[DOCUMENT],
        )


def _run_rows(batch: Batch, corpora: list[Corpus]) -> Iterator[RunRow]:
    extents = [
        (corpus.token_count, corpus.sentence_count + 1, corpus.document_count + 1) for corpus in corpora
    ]
    corpus_starts = dict(zip(corpora, np.cumsum([(0, 0, 0), *extents], axis=0).tolist(), strict=False))
    block_starts = [
        0,
        *accumulate(cdiv(corpus.vocabulary_size, _WORDS_PER_BLOCK) for corpus in batch.corpora),
    ]
    for index, (run, corpus) in enumerate(zip(batch.runs, batch.corpora, strict=True)):
        yield RunRow(
            run.seed | run.chain << 32,
            corpus.token_count,
            corpus.sentence_count,
            corpus.document_count,
            corpus.pair_count,
            corpus.vocabulary_size,
            batch.token_starts[index],
            batch.sentence_starts[index],
            batch.pair_starts[index],
            batch.word_starts[index],
            block_starts[index],
            *corpus_starts[corpus],
        )
