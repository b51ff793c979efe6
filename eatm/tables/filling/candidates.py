"""A document's candidate phrases, each with the indicators by which the MaxEnt layer judges it.

An indicator is `group=value`. Stored fillers have weights for them, so none may change its meaning.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from eatm.english.clauses import Analysis, analyse
from eatm.english.clauses.clause import LOOSE, WITHIN, Clause, Phrase, Word
from eatm.english.entities import locate_entity
from eatm.english.morphology import stem
from eatm.english.value_grammar import DATE, ENTITY, NAME, PERIOD, QUANTITY
from eatm.patterns.matching import Matcher, claimed
from eatm.tables.filling.spans import Stretch, stretches
from eatm.text.markup import value_at
from eatm.text.parse import ParsedDocument

_OPAQUE = ENTITY + DATE + QUANTITY + NAME + PERIOD  # as neighbours, these count by their kind
_TELLING = frozenset({"NOUN", "VERB", "ADJ", "PROPN", "ADV"})
_BEFORE, _AFTER = 4, 3  # telling words
_PIECE = re.compile(r"[^\W\d_]+|[^\w\s]")
_SHAPES = [
    (re.compile(pattern), mark) for pattern, mark in ((r"[A-Z]{2,}", "AA"), (r"[^\W\dA]+", "a"), (r"\d", "9"))
]


class Candidate(NamedTuple):
    start: int
    end: int
    sentence: tuple[int, int]
    indicators: list[str]


def candidates_of(
    parsed: ParsedDocument, aspects: Sequence[int], matcher: Matcher, barren: Container[str]
) -> list[Candidate]:
    """In the text's order. `aspects` has each sentence's. Stretches of `barren` forms are left out."""
    text, sentences, found = parsed.document.text, parsed.sentences(), []
    seen: Counter[str] = Counter()
    for analysis in analyse(text, sentences, locate_entity(parsed.document, sentences)):
        number, own = analysis.sentences[0], []
        for stretch in stretches(text, analysis):
            if stretch.form not in barren:
                own.append((stretch, seen[stretch.form]))
            seen[stretch.form] += 1
        if not own:
            continue
        line, places = _Line(analysis), _places(analysis)
        sentence = sentences[number].start, sentences[analysis.sentences[-1]].end
        shared = [f"aspect={aspects[number]}", f"sentence={min(number, 3)}"]
        slots = [
            (value.start, value.end, match.source.pattern.id, match.source.slots[value.number].name or "")
            for match, value in claimed(matcher.matches(text, analysis))
        ]
        for stretch, earlier in own:
            start, end, head, form = stretch
            indicators = [
                *shared,
                *_of_value(value_at(text, start, end), form, head.kind),
                *line.around(stretch),
            ]
            indicators += places.get(head.start, ("place=none",))
            if len(form) == 1:
                indicators.append(f"nth={form}{min(earlier, 3)}")
            for first, past, pattern, field in slots:
                if first < end and start < past:
                    indicators += f"pattern={pattern} {field}", f"field={field}"
                    indicators += (f"named={one}" for one in stem(field.replace("_", " ")).split())
                    indicators.append(f"slot={(first, past) == (start, end)}")
            found.append(Candidate(start, end, sentence, indicators))
    return found


@lru_cache(maxsize=2**15)
def _of_value(value: str, form: str, kind: str) -> tuple[str, ...]:
    stems = list(map(stem, _PIECE.findall(value)))
    shape = value
    for pattern, mark in _SHAPES:
        shape = pattern.sub(mark, shape)
    return (
        f"value={value.lower()}",
        f"form={form}",
        f"kind={kind}",
        f"shape={shape[:12]}",
        f"length={min(value.count(' '), 4)}",
        f"case={value[0].isupper()}{value.rpartition(' ')[2][:1].isupper()}",
        f"ending={value[-3:].lower() if value[-1].isalpha() else ''}",
        *(f"{'common' if value.islower() else 'word'}={one}" for one in stems),
        *(f"first={one}" for one in stems[:1]),
        *(f"last={one}" for one in stems[-1:]),
    )


class _Line:
    """A sentence's tokens as a value's neighbours."""

    def __init__(self, analysis: Analysis) -> None:
        self._tokens = tokens = analysis.tokens
        self._starts = [token.start for token in tokens]
        self._stems = [stem(token[0]) or token[0] for token in tokens]
        self._marks = list(self._stems)
        for word in _flattened(analysis.words):
            if word.kind in _OPAQUE:
                first = bisect_left(self._starts, word.start)
                self._marks[first : word.index + 1] = [word.kind] * (word.index + 1 - first)
        marks = self._marks
        self._steps = [
            at
            for at, mark in enumerate(marks)
            if mark not in ("a", "an", "the") and not (at and mark.isupper() and mark == marks[at - 1])
        ]
        self._telling = [
            at for at, token in enumerate(tokens) if token.pos in _TELLING and marks[at] != ENTITY
        ]

    def around(self, stretch: Stretch) -> list[str]:
        tokens, stems, marks, steps, telling = (
            self._tokens,
            self._stems,
            self._marks,
            self._steps,
            self._telling,
        )
        first, past = bisect_left(self._starts, stretch.start), bisect_left(self._starts, stretch.end)
        left, right = bisect_left(steps, first), bisect_left(steps, past)
        before = ["^", "^", *[marks[at] for at in steps[max(0, left - 2) : left]]]
        after = [*[marks[at] for at in steps[right : right + 2]], "$", "$"]
        left, right = bisect_left(telling, first), bisect_left(telling, past)
        earlier = [stems[at] for at in telling[max(0, left - _BEFORE) : left]]
        later = [stems[at] for at in telling[right : right + _AFTER]]
        head = tokens[stretch.head.index]
        return [
            f"previous={before[-1]}",
            f"previous2={before[-2]} {before[-1]}",
            f"next={after[0]}",
            f"next2={after[0]} {after[1]}",
            f"tags={tokens[first - 1].tag if first else ''}",
            f"tagged={tokens[past].tag if past < len(tokens) else ''}",
            f"entity={head.ner[2:]}",
            f"tag={head.tag}",
            *[f"before={one}" for one in earlier],
            *[f"after={one}" for one in later],
            *[f"just before={one}" for one in earlier[-1:]],
            *[f"just after={one}" for one in later[:1]],
            *self._above(stretch.head.index, first, past),
        ]

    def _above(self, index: int, first: int, past: int) -> Iterator[str]:
        """From the parser's own tree, which errs in other places than the clauses do."""
        tokens = self._tokens
        while tokens[index].head != index and (
            first <= tokens[index].head < past or tokens[index].dep in ("conj", "appos")
        ):
            index = tokens[index].head
        yield f"relation={tokens[index].dep}"
        path, steps = "", 0
        while tokens[index].head != index and steps < 3:
            index, steps = tokens[index].head, steps + 1
            path += f" {self._marks[index]}"
            if steps < 3:
                yield f"path={path}"
            if tokens[index].pos in _TELLING:
                yield f"above={self._stems[index]}"


def _flattened(words: Sequence[Word]) -> Iterator[Word]:
    for word in words:
        yield word
        if word.aside:
            yield from _flattened(word.aside)


def _places(analysis: Analysis) -> dict[int, list[str]]:
    """For each word of a clause, by its start, the indicators of its place there."""
    places: dict[int, list[str]] = defaultdict(list)
    for clause in analysis.clauses:
        subject = clause.subject
        topic = "entity" if subject.is_entity else "part" if clause.is_about_part else "other"
        of_clause = [f"topic={topic}", f"verb={clause.key}", f"status={clause.status}"]
        if not subject.is_entity:
            of_clause += _stems("subject", subject)
        for phrase in clause.phrases:
            own = [*of_clause, *_of_phrase(phrase, clause, topic)]
            places[phrase.head.start] += own
            for word in phrase.words[:-1]:
                places[word.start] += *own, "place=modifier", f"modifies={stem(phrase.head.text)}"
        for phrase in clause.subjects:
            own = [f"does={clause.key}", f"subject to={any(one.is_entity for one in clause.phrases)}"]
            own += (one for other in clause.phrases[:2] for one in _stems("object", other))
            for word in phrase.words:
                places[word.start] += own
    return places


def _of_phrase(phrase: Phrase, clause: Clause, topic: str) -> Iterator[str]:
    if phrase.is_denied:
        yield "place=denied"
    if phrase.follows:
        yield "place=listed"
    yield from (f"modifier={stem(word.text)}" for word in phrase.words[:-1] if word.kind not in _OPAQUE)
    while phrase.parent and phrase.marker in (WITHIN, LOOSE):
        yield f"place=after {phrase.marker}"
        phrase = phrase.parent
    host = phrase.parent
    anchor = clause.key if not host else host.head.kind if host.head.kind in _OPAQUE else stem(host.head.text)
    yield f"marker={phrase.marker}"
    yield f"hangs={anchor} {phrase.marker}"
    yield f"frame={topic} {clause.key} {anchor} {phrase.marker} {phrase.head.kind}"
    if host:
        yield from _stems("host", host)


def _stems(group: str, phrase: Phrase) -> list[str]:
    return [f"{group}={word.kind if word.kind in _OPAQUE else stem(word.text)}" for word in phrase.words]
