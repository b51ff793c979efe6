"""Writing a frame as a sentence, in the words that its instances use most."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.clause import BOUND, CORE, OWNED, WHEN, WITHIN, Clause
from eatm.patterns.clauses.frames import OPEN, QUOTES, Filling, Frame, Segment
from eatm.patterns.clauses.words import ENT

Example = tuple[Clause, list[Filling]]


_WRITABLE = re.compile(r"""(?:\{\w+\}|[\w .,'"/-])+""")
_PLURALS = {"is": "are", "was": "were", "has": "have"}


def commonest(texts: Iterable[str], default: str = "") -> str:
    """Of equals, the first."""
    counts = Counter(texts)
    return max(counts, key=counts.__getitem__, default=default)


def write_pattern(frame: Frame, examples: Sequence[Example], names: dict[tuple[int, int], str]) -> str | None:
    """`names` holds the name of each slot by its segment, counted from the subject's, and its element.

    None if a fixed word has characters that mean something else in a pattern.
    """
    segments = [*frame.subject, *frame.segments]
    if (
        frame.subject[0].elements != (ENT,) and not frame.subject[0].article
    ):  # the verb must agree with the subject's number
        noun = commonest(fillings[0].phrase.head.text for _, fillings in examples)
        examples = [
            (clause, fillings) for clause, fillings in examples if fillings[0].phrase.head.text == noun
        ]
    texts = [
        _segment(
            segment,
            [fillings[i] for _, fillings in examples],
            {j: n for (s, j), n in names.items() if s == i},
            i == 0,
            i + 1 < len(segments) and segments[i + 1].marker in BOUND,
        )
        for i, segment in enumerate(segments)
    ]
    first = len(frame.subject)
    order = sorted(range(first, len(segments)), key=lambda i: _place(i, first, examples))
    verb = _verb(
        [clause for clause, _ in examples],
        examples[0][1][0].phrase.head.tag == "NNS" and not frame.subject[0].article,
    )
    text = " ".join([*texts[:first], verb, *(texts[i] for i in order)])
    if not _WRITABLE.fullmatch(text) or text.count("{") != len(names):
        return None
    return text[0].upper() + text[1:].replace(f" {WITHIN}", WITHIN)


def _place(segment: int, first: int, examples: Sequence[Example]) -> tuple[float, int]:
    """The mean place in the clause of the part that the segment is, or hangs on."""
    total = 0
    for clause, fillings in examples:
        top = next(f.part for f in reversed(fillings[first : segment + 1]) if f.part in clause.parts)
        total += clause.parts.index(top)
    return total / len(examples), segment


def _verb(clauses: Sequence[Clause], is_plural: bool) -> str:
    """Reduced clauses take their tense from full ones, if there are any."""
    verbs = [clause.verb for clause in clauses]
    finite = [
        verb
        for verb in verbs
        if verb.finite and (verb.auxiliaries or not (verb.passive or verb.word.tag == "VBG"))
    ]
    lemma = commonest(
        verb.word.token.lemma.lower() for verb in verbs if verb.word.past <= verb.word.first + 1
    )
    if verbs[0].passive:
        is_event = lemma not in english.STATIVE_VERBS
        voters = finite if is_event else verbs
        auxiliary = commonest((" ".join(verb.auxiliaries) or "is" for verb in voters), "was")
        adverb = commonest(verb.adverb for verb in verbs)
        adverbs = [adverb] if adverb in ("best", "also") and " " not in auxiliary else []
        words = [
            *auxiliary.split(),
            *adverbs,
            commonest((verb.word.text for verb in verbs if verb.word.tag == "VBN"), verbs[0].word.text),
        ]
    else:
        is_known = lemma and not (lemma.endswith("ing") and verbs[0].word.tag == "VBG")
        present = english.third_person(lemma) if is_known else "is " + verbs[0].word.text
        forms = (
            present if verb.word.tag == "VBP" else " ".join([*verb.auxiliaries, verb.word.text])
            for verb in finite
        )
        words = commonest(forms, present).split()
        if is_plural and words == [present] and lemma != "be":
            return lemma
    agreeing = {plural: singular for singular, plural in _PLURALS.items()} if not is_plural else _PLURALS
    if words[0] == "had" and len(words) > 1:  # there is no earlier past for it to go back from
        words[0] = "have" if is_plural else "has"
    return " ".join([agreeing.get(words[0], words[0]), *words[1:]])


def _segment(
    segment: Segment, fillings: Sequence[Filling], names: dict[int, str], is_subject: bool, is_completed: bool
) -> str:
    if segment.elements[0] == {kinds.QUANTITY}:  # a count takes the plural
        fillings = [filling for filling in fillings if filling.phrase.head.tag == "NNS"] or fillings
    words = [
        f"{{{names[i]}}}" if i in names else _literal(str(e), fillings)
        for i, e in enumerate(segment.elements)
    ]
    if isinstance(segment.elements[-1], str):  # the article must agree with the noun's number
        fillings = [f for f in fillings if f.phrase.head.text == words[-1].lower()] or fillings
    if segment.article == QUOTES:
        return QUOTES + words[0] + QUOTES
    determiner = _determiner(segment, fillings, is_subject)
    # "Received the award" points back at another sentence, and "is the bank in" has lost its superlative.
    is_picked_out = is_completed or any(not isinstance(e, str) and e != OPEN for e in segment.elements)
    if determiner == "the" and segment.marker == CORE and not (is_subject or is_picked_out):
        is_unique = words[-1].lower() in english.TITLES or fillings[0].phrase.head.tag != "NN"
        determiner = "the" if is_unique else "a"
    if determiner == "a" and fillings[0].phrase.head.tag == "NNS" and isinstance(segment.elements[-1], str):
        determiner = ""
    if determiner == "a" and words[0].strip("{")[0].lower() in "aeio":
        determiner = "an"
    preposition = segment.marker
    if preposition == WHEN:
        preposition = commonest((f.part.preposition for f in fillings if f.part.preposition != CORE), "on")
    return " ".join(filter(None, [preposition, determiner, *words]))


def _literal(element: str, fillings: Sequence[Filling]) -> str:
    def spellings() -> Iterator[str]:
        for filling in fillings:
            for word in filling.phrase.words:
                if word.key == element:
                    is_abbreviation = word.past == word.first + 1 and not word.token.word[1:].islower()
                    yield word.token.word if is_abbreviation else word.text

    return ENT if element == ENT else commonest(spellings())


def _determiner(segment: Segment, fillings: Sequence[Filling], is_subject: bool) -> str:
    """ "His" and "her" give way to an article wherever the corpus allows one."""
    if segment.article:
        return segment.article if segment.article != QUOTES else ""
    if segment.elements == ({kinds.DIRECTION},) and segment.marker != CORE:
        return "the"
    if segment.elements[0] == ENT or not any(isinstance(element, str) for element in segment.elements):
        return ""
    if segment.elements[0] == {kinds.QUANTITY} and fillings[0].phrase.head.tag == "NNS":
        return ""
    counts = Counter("a" if f.phrase.determiner == "an" else f.phrase.determiner for f in fillings)
    owned = sum(counts[word] for word in (*english.POSSESSIVES, OWNED))
    article = max(("the", "a", ""), key=counts.__getitem__)
    if is_subject:
        return OWNED if owned > counts[article] else article
    if counts["its"] > counts[article]:
        return "its"
    takes_article = fillings[0].phrase.head.tag == "NN" and segment.marker == CORE
    if takes_article and (counts["a"] >= 0.25 * len(fillings) or owned > counts[article]):
        return "the" if segment.elements[0] == {kinds.ORDINAL} else "a"
    return article if counts[article] >= 0.15 * owned else "their"
