"""The work that needs spaCy itself: turning documents into packed parses."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from eatm.errors import EatmError
from eatm.io.document import Document
from eatm.text.cleaning import CleanText, clean
from eatm.text.parse import Sentence, Token, pack
from eatm.text.passages import passage_spans, sentence_starts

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
    spans = list(map(passage_spans, documents))
    passages = [
        _tokenize(pipeline, clean(document.text, *span), one_sentence=document.sentences is not None)
        for document, own_spans in zip(documents, spans, strict=True)
        for span in own_spans
    ]
    parsed = pipeline.pipe(passages, as_tuples=True, batch_size=_PASSAGES_PER_BATCH)
    packed = []
    for document, own_spans in zip(documents, spans, strict=True):
        sentences: list[Sentence] = []
        for span, (doc, offsets) in zip(own_spans, islice(parsed, len(own_spans)), strict=True):
            if document.sentences is not None:
                sentences.append(Sentence(*span, tuple(_tokens(doc[:], offsets))))
                continue
            for sentence in doc.sents:
                tokens = tuple(_tokens(sentence, offsets))
                sentences.append(Sentence(tokens[0].start, tokens[-1].end, tokens))
        packed.append(pack(sentences))
    return packed


def _tokenize(
    pipeline: Language, passage: CleanText, one_sentence: bool
) -> tuple[Doc, list[tuple[int, int]]]:
    """The passage without its whitespace tokens, and each token's span in the user's text."""
    tokens = [token for token in pipeline.tokenizer(passage.text) if not token.is_space]
    words = [token.text for token in tokens]
    doc = Doc(
        pipeline.vocab,
        words=words,
        spaces=[bool(token.whitespace_) for token in tokens],
        sent_starts=[index == 0 for index in range(len(words))] if one_sentence else sentence_starts(words),
    )
    for copy, token in zip(doc, tokens, strict=True):
        copy.norm_ = token.norm_  # the tokenizer's exceptions, such as "n't", which the parser was trained on
    return doc, [(passage.starts[token.idx], passage.ends[token.idx + len(token) - 1]) for token in tokens]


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
