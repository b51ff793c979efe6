"""Where a pretrained model would begin and end its answer to a question about a text. Answers are cached."""

import hashlib
import json
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from eatm.io.storage import existing_path
from eatm.progress import progress
from eatm.settings import ParsingSettings
from eatm.text.cache import ParseCache
from eatm.text.pretrained import explaining_absence, model_identity, require_semantic_extra

# A piece of the text, and the log odds of an answer's opening or closing with it, against there being none.
PIECE = np.dtype([("start", "<i4"), ("end", "<i4"), ("opens", "<f2"), ("closes", "<f2")])

_WINDOW, _OVERLAP, _LONGEST_QUESTION = 384, 64, 64  # in the model's tokens
_QUESTIONS_AT_ONCE, _TOKENS_AT_ONCE = 256, 4096


def answers(
    asked: Sequence[tuple[str, str]], reader: str, settings: ParsingSettings, device: str
) -> list[np.ndarray]:
    """For each (question, text), [pieces] of `PIECE` in the text's order."""
    store = ParseCache(settings.cache_folder, model_identity(reader), "answers")
    keys = [hashlib.sha256(json.dumps(pair).encode()).digest() for pair in asked]
    found, pairs_by_key = store.read(keys), dict(zip(keys, asked, strict=True))
    if missing := [(key, pair) for key, pair in pairs_by_key.items() if key not in found and pair[1].strip()]:
        tokenizer, model = _load(reader, device, settings.offline)
        missing.sort(key=lambda one: len(one[1][1]))
        with progress("Asking", len(missing)) as advance:
            for first in range(0, len(missing), _QUESTIONS_AT_ONCE):
                own_keys, pairs = zip(*missing[first : first + _QUESTIONS_AT_ONCE], strict=True)
                packed = (zlib.compress(one.tobytes(), 1) for one in _answer(tokenizer, model, pairs))
                made = dict(zip(own_keys, packed, strict=True))
                store.write(made.items())
                found |= made
                advance(len(made))
    return [np.frombuffer(zlib.decompress(found[key]) if key in found else b"", PIECE) for key in keys]


def _answer(tokenizer: Any, model: Any, pairs: Sequence[tuple[str, str]]) -> list[np.ndarray]:
    """A long text is read in overlapping windows, and a piece has its odds from the first that holds it."""
    import torch

    questions, texts = map(list, zip(*pairs, strict=True))
    windows = tokenizer(
        [_shortened(tokenizer, question) for question in questions],
        texts,
        truncation="only_second",
        max_length=_WINDOW,
        stride=_OVERLAP,
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
    )
    read: dict[int, np.ndarray] = {}
    for batch in _batches(windows["input_ids"]):
        given = {name: [windows[name][at] for at in batch] for name in tokenizer.model_input_names}
        with torch.inference_mode():
            output = model(**tokenizer.pad(given, return_tensors="pt").to(model.device))
        logits = torch.stack([output.start_logits, output.end_logits], -1).float().numpy(force=True)
        for at, own in zip(batch, logits - logits[:, :1], strict=True):
            inside = [place for place, part in enumerate(windows.sequence_ids(at)) if part == 1]
            read[at] = np.array([(*windows["offset_mapping"][at][one], *own[one]) for one in inside], PIECE)
    pieces: list[list[np.ndarray]] = [[] for _ in pairs]
    for at, owner in enumerate(windows["overflow_to_sample_mapping"]):
        pieces[owner].append(read[at][_OVERLAP if pieces[owner] else 0 :])
    return [np.concatenate(own) for own in pieces]


def _shortened(tokenizer: Any, question: str) -> str:
    offsets = tokenizer(question, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
    return question[: offsets[_LONGEST_QUESTION][0]] if len(offsets) > _LONGEST_QUESTION else question


def _batches(windows: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Of like lengths, so that little is padded."""
    batch: list[int] = []
    for at in sorted(range(len(windows)), key=lambda at: len(windows[at])):
        if (len(batch) + 1) * len(windows[at]) > _TOKENS_AT_ONCE:
            yield batch
            batch = []
        batch.append(at)
    yield batch


@cache
def _load(reader: str, device: str, offline: bool) -> tuple[Any, Any]:
    require_semantic_extra(f"Answers from {reader}")
    with explaining_absence("reader", reader, offline, " reader=none does without."):
        from transformers import AutoModelForQuestionAnswering, AutoTokenizer

        source = str(existing_path(reader) or reader)
        tokenizer = AutoTokenizer.from_pretrained(source, local_files_only=offline)
        model = AutoModelForQuestionAnswering.from_pretrained(source, local_files_only=offline)
    return tokenizer, model.to(device).eval()
