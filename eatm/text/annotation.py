"""The work that needs spaCy itself: turning documents into packed parses."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.tokens import Token as SpacyToken

from eatm.errors import EatmError
from eatm.io.document import Document
from eatm.text.cleaning import clean
from eatm.text.parse import Sentence, Token, pack
from eatm.text.passages import Passage, passages_of

# Small batches keep the parser's activations in the processor's cache.
_PASSAGES_PER_BATCH = 32


@cache
def load_pipeline(folder: Path) -> Language:
    pipeline = spacy.load(folder)
    if not any("token.dep" in pipeline.get_pipe_meta(name).assigns for name in pipeline.pipe_names):
        raise EatmError(f"The pipeline in {folder} has no dependency parser. Give another as parser.model.")
    return pipeline


def language_stop_words(language: str) -> set[str]:
    return set(spacy.util.get_lang_class(language).Defaults.stop_words)


def annotate(folder: Path, documents: Sequence[Document]) -> list[bytes]:
    """Parse with the pipeline in `folder`."""
    pipeline = load_pipeline(folder)
    passages = [passages_of(document, pipeline.lang or "en") for document in documents]
    tokenized = [
        _tokenize(pipeline, document.text, passage)
        for document, own in zip(documents, passages, strict=True)
        for passage in own
    ]
    parsed = pipeline.pipe(tokenized, as_tuples=True, batch_size=_PASSAGES_PER_BATCH)
    packed = []
    for own in passages:
        sentences = [
            Sentence(*span, tuple(_tokens(doc[first:past], offsets)))
            for passage, (doc, (offsets, firsts)) in zip(own, islice(parsed, len(own)), strict=True)
            for span, (first, past) in zip(passage, pairwise([*firsts, len(doc)]), strict=True)
        ]
        packed.append(pack(sentences))
    return packed


def _tokenize(pipeline: Language, text: str, passage: Passage) -> tuple[Doc, tuple[Passage, list[int]]]:
    """The passage without whitespace tokens, each token's span in `text`, and each sentence's first token."""
    tokens: list[SpacyToken] = []
    offsets, firsts = [], []
    for span in passage:
        sentence = clean(text, *span)
        spaced = sentence.text + " " * (span != passage[-1])
        own = [token for token in pipeline.tokenizer(spaced) if not token.is_space]
        firsts.append(len(tokens))
        tokens += own
        offsets += [(sentence.starts[one.idx], sentence.ends[one.idx + len(one) - 1]) for one in own]
    opening = set(firsts)
    doc = Doc(
        pipeline.vocab,
        words=[token.text for token in tokens],
        spaces=[bool(token.whitespace_) for token in tokens],
        sent_starts=[index in opening for index in range(len(tokens))],
    )
    for copy, token in zip(doc, tokens, strict=True):
        copy.norm_ = token.norm_  # the tokenizer's exceptions, such as "n't", which the parser was trained on
    return doc, (offsets, firsts)


def _tokens(sentence: Span, offsets: Sequence[tuple[int, int]]) -> Iterator[Token]:
    root = sentence.root.i if len(sentence) else 0
    for token in sentence:
        # Held to one sentence, the parser may still leave several roots.
        stray = token.i != root and (
            token.head.i == token.i or not sentence.start <= token.head.i < sentence.end
        )
        yield Token(
            token.text,
            *offsets[token.i],
            lemma=token.lemma_ or token.text,
            pos=token.pos_,
            tag=token.tag_,
            head=(root if stray else token.head.i) - sentence.start,
            dep="dep" if stray else token.dep_,
            ner=f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type_ else "",
        )
