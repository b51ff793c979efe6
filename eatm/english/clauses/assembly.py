"""From a sentence's chunks to its clauses. Word order decides, and the parse is asked where it leaves a doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from eatm.english import lexicon
from eatm.english.clauses.clause import (
    ASSERTED,
    CLAIMED,
    CONDITIONAL,
    CORE,
    DENIED,
    PLANNED,
    WITHIN,
    Clause,
    Phrase,
    Word,
)
from eatm.english.clauses.phrases import Chunk, VerbGroup
from eatm.english.clauses.words import (
    COLON,
    COMMA,
    CONJUNCTION,
    NEGATION,
    PREPOSITION,
    PRONOUN,
    RELATIVE,
    STOP,
    SUBORDINATOR,
)
from eatm.english.morphology import is_past, stem
from eatm.english.values import ADJECTIVE, DATE, DIRECTION, NAME, NOUN, QUANTITY
from eatm.text.parse import Token

_LOOKAHEAD = 12
_PLACES = ("GPE", "LOC")


@dataclass(slots=True)
class _Opening:
    """What stands before a verb that is yet to come."""

    status: str = ASSERTED
    subjects: list[Phrase] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    waiting: list[Clause] = field(default_factory=list)  # for its subject: "Born in Oslo, she"
    is_main: bool = True


def copula(subject: Phrase, complement: Phrase) -> Clause:
    """The clause that an apposition stands for."""
    complement.names = subject
    return Clause([subject], "is", "be", "be", phrases=[complement], is_finite=False, is_inferred=True)


class Assembler:
    """Reads chunks from left to right. Phrases go to the `current` clause, or else to the last opening."""

    def __init__(self, tokens: Sequence[Token], chunks: Sequence[Chunk], host: Phrase | None = None) -> None:
        """`host` is the phrase before the brackets that hold these chunks."""
        self.tokens, self.chunks = tokens, chunks
        self.clauses: list[Clause] = []
        self.openings = [_Opening()]
        self.current: Clause | None = None
        self.main: Clause | None = None
        self.last = host  # the phrase that was just read
        self.gerunds: list[tuple[Clause, str, Clause]] = []
        self.by_verb: dict[int, Clause] = {}

    def run(self) -> list[Clause]:
        links: list[Word] = []
        for at, chunk in enumerate(self.chunks):
            if isinstance(chunk, Word):
                links.append(chunk)
                continue
            kinds = "".join([link.kind for link in links]) if links else ""
            if kinds[:2] in ("p,", "pp", "pc"):
                self._dangle(links[0])
            if isinstance(chunk, Phrase):
                self._phrase(at, chunk, links, kinds)
                self.last = chunk
            else:
                self._verb(at, chunk, links, kinds)
                self.last = None
            links = []
        if links and links[0].kind == PREPOSITION:
            self._dangle(links[0])
        for clause, marker, gerund in self.gerunds:  # "known for bridging the gap"
            verb = next(self.tokens[at] for at, one in self.by_verb.items() if one is gerund)
            own = [
                one
                for one in gerund.phrases
                if one is gerund.phrases[0] or (one.parent and one.marker != "+")
            ]
            if own and own[0].head.start > verb.start and verb.tag == "VBG":
                deed = replace(
                    own[-1].head, kind=NOUN, text=f"{gerund.verb} {own[0].head.text}", start=verb.start
                )
                clause.phrases.append(Phrase([deed], marker=marker))
                clause.is_cut = False
        return [clause for clause in self.clauses if clause.subjects]

    def _dangle(self, preposition: Word) -> None:
        """Where markup has dropped a value, "a height of" is none."""
        if self.last and preposition.text == "of":
            self.last.is_denied = True

    def _phrase(self, at: int, phrase: Phrase, links: list[Word], kinds: str) -> None:
        if phrase.owner and phrase.owner[0].text == "whose":
            antecedent = self._antecedent(None, kinds + RELATIVE)
            phrase.owner = antecedent[0].words[-1:] if antecedent else phrase.owner
            self._open(_Opening(is_main=False))
        elif kinds and kinds != PREPOSITION:
            self._cross(at, links, kinds)
        if kinds[-1:] == PREPOSITION and not self._is_subject(at, phrase, links[-1].token.dep == "mark"):
            phrase.marker = " ".join([link.text for link in links[len(kinds.rstrip(PREPOSITION)) :]])
        elif (
            phrase.head.kind == DATE
            and not phrase.article
            and COMMA not in kinds
            and CONJUNCTION not in kinds
        ):
            if not (self.current and self.current.key == "be" and not self.current.phrases):
                phrase.marker = "in"  # "born 4 May 1901"
        if phrase.marker in ("including", "such as") and self.last and self.last.head.token.tag == "NNS":
            phrase.marker, phrase.parent = self.last.marker, self.last.parent  # "crops such as hops"
            phrase.follows = self.last
            (self.current.phrases if self.current else []).append(phrase)
            return
        if NEGATION in kinds:
            if phrase.marker in ("until", "till"):
                phrase.marker = "in"
            else:
                phrase.is_denied = True
        following = self.chunks[at + 1] if at + 1 < len(self.chunks) else None
        if phrase.marker:
            self._attach(phrase, links, kinds)
        elif phrase.head.kind == ADJECTIVE and self._is_postposed(phrase, following, kinds):
            self._begin(replace(copula(phrase, phrase), subjects=self._antecedent(phrase.head, kinds)))
            phrase.names = None
        elif (
            self.current is None
            or (kinds and self._is_subject(at, phrase, True))
            or self._follows_opener(phrase)
        ):
            self._subject(at, phrase, links, kinds)
        elif self.last and (CONJUNCTION in kinds or COMMA in kinds or COLON in kinds or NEGATION in kinds):
            self._continue_list(at, phrase, links, kinds, self.current.phrases)
        else:
            self._complement(phrase, self.current)

    def _is_postposed(self, adjective: Phrase, following: Chunk | None, kinds: str) -> bool:
        """As in "a plant native to Peru"."""
        is_completed = isinstance(following, Word) and following.kind == PREPOSITION and not adjective.article
        return (
            is_completed
            and kinds in ("", COMMA)
            and bool(self.last and self.last.head.kind in (NOUN, NAME, "E"))
        )

    def _cross(self, at: int, links: list[Word], kinds: str) -> None:
        """Open a clause if these small words end the current one."""
        words = [link.text for link in links]
        mood = next(
            (lexicon.MOODS[word] for word in words if word in lexicon.SUBORDINATORS & _MOOD_WORDS), ""
        )
        mood = CONDITIONAL if SUBORDINATOR in kinds and words[-1] in lexicon.MOODS else mood
        if RELATIVE in kinds or SUBORDINATOR in kinds:
            if self.current and COMMA not in kinds and "that" in words:
                self.current.is_cut = True
            opening = _Opening(mood or (CLAIMED if "that" in words else ASSERTED), is_main=False)
            if "where" in words and self.last and self.last.head.kind == NAME:
                opening.phrases.append(self.last.moved("in"))
            if mood and self.current and self.current is self.main and "whether" not in words:
                self.current.status = self.current.status if self.current.verb[:4] == "know" else mood
            self._open(opening)
        elif self.current and (
            (
                STOP in kinds
                and not (self.openings and self.openings[-1].subjects)
                and self._verb_comes(at, True)
            )
            or (CONJUNCTION + PREPOSITION in kinds.replace(COMMA, "") and self._verb_comes(at))
        ):
            self._open(_Opening())

    def _open(self, opening: _Opening) -> None:
        self.openings.append(opening)
        self.current = None

    def _verb_comes(self, at: int, after_subject: bool = False) -> bool:
        """Whether only phrases stand between here and a finite verb."""
        for chunk in self.chunks[at : at + _LOOKAHEAD]:
            if isinstance(chunk, VerbGroup):
                return chunk.is_finite
            if isinstance(chunk, Word) and chunk.kind not in (PREPOSITION, COMMA) and not after_subject:
                break
        return False

    def _is_subject(self, at: int, phrase: Phrase, is_possible: bool) -> bool:
        if not is_possible or (phrase.marker and phrase.head.kind == DATE):
            return False
        following = self.chunks[at + 1] if at + 1 < len(self.chunks) else None
        is_awaited = bool(self.openings and self.openings[-1].subjects)
        if is_awaited and self.openings[-1].subjects[0].is_entity and phrase.head.kind != PRONOUN:
            return phrase.is_entity and self.current is not None and phrase.head.token.dep.startswith("nsubj")
        if phrase.head.token.dep.startswith(("nsubj", "expl")):
            return any(isinstance(chunk, VerbGroup) for chunk in self.chunks[at:])
        if isinstance(following, VerbGroup) and following.is_finite and not is_awaited:
            return bool(following.auxiliary) or not is_past(following.word.text) or phrase.is_entity
        return False

    def _follows_opener(self, phrase: Phrase) -> bool:
        """A subject may come with no comma: "Born in Oslo she", "He said it was"."""
        return phrase.head.token.dep.startswith("nsubj") and (
            phrase.head.token.tag == "PRP" or phrase.is_entity
        )

    def _subject(self, at: int, phrase: Phrase, links: list[Word], kinds: str) -> None:
        if not self.openings or (self.current and (self.openings[-1].subjects or self.current.is_finite)):
            is_reported = self.current is not None and not kinds and self.last is None
            if self.current and is_reported:
                self.current.is_cut = True
            status = CLAIMED if is_reported else ASSERTED
            if self.current and self.current.status in (CLAIMED, CONDITIONAL) and kinds == CONJUNCTION:
                status = self.current.status if links[0].text != "but" else status
            if not self.openings or self.openings[-1].subjects or not self.openings[-1].waiting:
                self.openings.append(_Opening(status, is_main=kinds[-1:] != PREPOSITION))
        opening, self.current = self.openings[-1], None
        if not opening.subjects:
            if opening.phrases and kinds == COMMA and not self._is_subject(at, phrase, True):
                if phrase.head.kind == NAME and self.last and self.last.head.kind == NAME:
                    return self._continue_list(at, phrase, links, kinds, opening.phrases)
            opening.subjects.append(phrase)
        elif CONJUNCTION in kinds or NEGATION in kinds:
            phrase.follows = opening.subjects[-1]
            opening.subjects.append(phrase)
        elif phrase.is_entity or phrase.head.kind == PRONOUN:
            if (first := opening.subjects[0]).head.kind == NOUN and first.article and phrase.is_entity:
                own = [one for one in opening.phrases if one.head.start > first.head.start]
                self.clauses.append(replace(copula(phrase, first), phrases=[first, *own]))
                opening.phrases = [one for one in opening.phrases if one not in own]
            opening.subjects[:] = [phrase]
        elif (
            phrase.head.kind == NOUN
            and phrase.article
            and kinds == COMMA
            and self.last is opening.subjects[-1]
        ):
            self._begin(copula(self.last, phrase))
        elif phrase.head.token.dep.startswith("nsubj") and not opening.subjects[0].is_entity:
            opening.subjects[:] = [phrase]

    def _begin(self, clause: Clause) -> None:
        self.clauses.append(clause)
        self.current = clause

    def _complement(self, phrase: Phrase, clause: Clause) -> None:
        last = self.last
        if last and last.marker and last.head.kind != DATE:
            phrase.marker, phrase.parent = "+", last  # nothing that a pattern could ask for
        elif last and last.head.kind == QUANTITY and phrase.head.kind == ADJECTIVE:
            phrase.words[:0] = last.words  # "3 m long"
            clause.phrases.remove(last) if last in clause.phrases else None
        elif last and last.marker == CORE and phrase.head.kind in (QUANTITY, DIRECTION, ADJECTIVE):
            phrase.marker, phrase.parent = (CORE, None) if phrase.head.kind == DIRECTION else ("+", last)
        elif (
            clause.key == "be"
            and clause.subjects
            and clause.subject.head.token.tag != "EX"
            and not last
            and phrase.head.kind == NOUN
        ):
            phrase.names = phrase.names or clause.subject
        clause.phrases.append(phrase)

    def _attach(self, phrase: Phrase, links: list[Word], kinds: str) -> None:
        """Hang a phrase with a preposition on its clause."""
        last, clause = self.last, self.current
        if clause is None and not self.openings:
            self.openings.append(_Opening())
        phrases = clause.phrases if clause else self.openings[-1].phrases
        if clause and CONJUNCTION in kinds:
            phrases = self._repeat(clause, phrase.marker, links)
        elif last and kinds[0:1] == PREPOSITION and (last in phrases or not clause):
            is_restricting = not clause and last in self.openings[-1].subjects
            if phrase.marker == "of" or is_restricting:
                phrase.parent = last
            elif phrase.head.kind != DATE:
                host: Phrase | None = last
                while host and not (host.words[0].index <= links[0].token.head <= host.head.index):
                    host = host.parent
                while host and host.head.kind not in (NOUN, ADJECTIVE):
                    host = host.parent
                phrase.parent = host
        if phrase.is_denied and not clause and phrase.article == "no":
            self.openings[-1].status = DENIED  # "at no time"
        phrases.append(phrase)

    def _repeat(
        self, clause: Clause, marker: str, links: list[Word], item: Phrase | None = None
    ) -> list[Phrase]:
        """The phrases of a second clause with the same verb: "taught at X in 1950 and at Y in 1960"."""
        earlier = (one for one in reversed(clause.phrases) if one.marker == marker and one.parent is None)
        is_corrected = clause.status == DENIED and any(link.text == "but" for link in links)
        item = item or next(earlier, clause.phrases[0] if is_corrected and clause.phrases else None)
        if item is None:
            return clause.phrases
        while item.follows in clause.phrases and item.follows:
            item = item.follows
        shared = clause.phrases[: clause.phrases.index(item)]
        status = ASSERTED if is_corrected else clause.status
        self._begin(replace(clause, phrases=shared, status=status, is_cut=False))
        return shared

    def _continue_list(
        self, at: int, phrase: Phrase, links: list[Word], kinds: str, phrases: list[Phrase]
    ) -> None:
        last = self.last
        assert last is not None
        if CONJUNCTION not in kinds and NEGATION not in kinds and self._is_no_item(at, phrase, last, kinds):
            phrases.append(phrase)
            return
        item = max(reversed(phrases[-_LOOKAHEAD:]), key=lambda one: self._likeness(one, phrase), default=last)
        if item.marker == "+" and item.parent:
            phrase.marker, phrase.parent = item.marker, item.parent
        else:
            phrase.marker, phrase.parent, phrase.names = item.marker, item.parent, item.names
        words = [link.text for link in links]
        phrase.is_denied |= item.is_denied and "but" not in words
        is_apart = item is not last and any(
            one.marker != WITHIN and not one.follows for one in phrases[phrases.index(item) + 1 :]
        )
        if self.current and ((is_apart and item.parent is None) or "but" in words) and item in phrases:
            phrases = self._repeat(self.current, item.marker, links, item)
        else:
            phrase.follows = last if last.marker == item.marker and last.parent is item.parent else item
        phrases.append(phrase)

    def _is_no_item(self, at: int, phrase: Phrase, last: Phrase, kinds: str) -> bool:
        """After a comma comes a list's item, a wider place, or another description of the same thing."""
        are_names = phrase.head.kind == last.head.kind == NAME
        if not (
            COLON in kinds or last.head.kind == NOUN and phrase.head.kind == NAME and last.follows is None
        ):
            is_place = are_names and phrase.head.token.ner.endswith(_PLACES)
            if (ending := self._list_ends(at)) and not (is_place and ending == 2):
                return False
            if are_names and (is_place or last.marker in lexicon.LOCATIVES or last.marker == WITHIN):
                phrase.marker, phrase.parent = WITHIN, last.parent if last.marker == WITHIN else last
                return True
            if last.head.kind == phrase.head.kind and not (are_names and len(phrase.words) > 1):
                return False
            if phrase.head.kind in (DIRECTION, DATE):
                phrase.marker = "in" if phrase.head.kind == DATE else CORE
            else:
                phrase.marker, phrase.parent = "+", last
            return True
        phrase.marker, phrase.parent = last.marker, last.parent  # "three ports: Bergen", "his wife, Ida"
        if COLON not in kinds:
            phrase.words[:0], phrase.article, phrase.owner = last.words, last.article, last.owner
        if self.current and last in self.current.phrases and (COLON in kinds or not last.names):
            self.current.phrases.remove(last)
        return True

    def _list_ends(self, at: int) -> int:
        """0 if no "and" closes the list that goes on here, 2 if its last item has a comma too, or else 1."""
        chunks = self.chunks
        for place in range(at + 1, len(chunks) - 1):
            chunk = chunks[place]
            if isinstance(chunk, VerbGroup) or (isinstance(chunk, Word) and chunk.kind not in ",c"):
                is_parallel = isinstance(chunk, Word) and chunk.text == "as" and place == at + 1
                return int(is_parallel)
            if isinstance(chunk, Word) and chunk.kind == CONJUNCTION:
                item, comma, wider, *_ = *chunks[place + 1 : place + 4], None, None
                if not isinstance(item, Phrase) or self._is_subject(place + 1, item, True):
                    return 0
                is_paired = getattr(comma, "kind", "") == COMMA and isinstance(wider, Phrase)
                return 1 + (is_paired and wider.head.kind == NAME)  # type: ignore[union-attr]
        return 0

    def _likeness(self, item: Phrase, phrase: Phrase) -> float:
        """How well `phrase` would go on with the list of `item`."""
        token = phrase.head.token
        is_parsed_so = token.dep == "conj" and item.words[0].index <= token.head <= item.head.index
        is_alike = item.head.kind == phrase.head.kind
        return (
            2 * is_alike + 1.5 * is_parsed_so + (item.article == phrase.article) - 3 * (item.marker == WITHIN)
        )

    def _verb(self, at: int, group: VerbGroup, links: list[Word], kinds: str) -> None:
        word, before = group.word, self.current
        words = [link.text for link in links]
        if before is None and self.main and self.openings and self.openings[-1].is_main and group.is_finite:
            if self.openings[-1].phrases and not self.openings[-1].subjects:  # "and in 2002 received"
                before, kinds = self.main, kinds + CONJUNCTION
        following = self.chunks[at + 1] if at + 1 < len(self.chunks) else None
        clause = Clause(
            [], word.text, stem(word.text), word.token.lemma.lower(), group.is_passive, group.status
        )
        clause.auxiliary, clause.is_finite = group.auxiliary, group.is_finite
        is_bare_past = not group.auxiliary and is_past(word.text) and word.kind != "x"
        has_object = isinstance(following, Phrase) and following.head.kind != DATE
        has_agent = isinstance(following, Word) and following.text == "by"
        opening = self.openings[-1] if self.openings else None
        is_awaited = bool(opening and opening.subjects and RELATIVE not in kinds and PREPOSITION not in kinds)
        is_reduced = not group.is_finite or (is_bare_past and has_agent)
        if is_awaited and (is_reduced or is_bare_past) and self._main_verb_comes(at):
            is_awaited = False
        if is_awaited and not (before and CONJUNCTION in kinds):
            self._take_opening(clause)
            clause.is_passive |= is_bare_past and (has_agent or (word.token.tag == "VBN" and not has_object))
            clause.has_either_voice = is_bare_past and clause.is_passive and not has_agent
        elif RELATIVE in kinds:
            clause.subjects, clause.is_inferred = self._antecedent(word, kinds), True
        elif PREPOSITION in kinds and (before or words[-1] == "to"):
            self._take_subject_of(before, clause, words[-1])
        elif before and (CONJUNCTION in kinds or NEGATION in kinds or self._goes_on(before, group, kinds)):
            self._coordinate(before, clause, group, words, has_object, has_agent)
        else:
            clause.is_finite, clause.is_inferred = False, True
            clause.is_passive |= is_bare_past
            clause.has_either_voice = (
                is_bare_past and not has_agent and (has_object or word.token.tag == "VBD")
            )
            self._reduce(clause, word, kinds)
        for link in words:
            if link not in lexicon.SUBORDINATORS or link in lexicon.MOODS:
                clause.status = (
                    DENIED if link in lexicon.NEGATIONS else lexicon.MOODS.get(link, clause.status)
                )
        self.by_verb[word.index] = clause
        self._begin(clause)

    def _main_verb_comes(self, at: int) -> bool:
        chunks = self.chunks
        return any(
            isinstance(chunks[place], VerbGroup)
            and chunks[place].is_finite  # type: ignore[union-attr]
            and getattr(chunks[place - 1], "kind", "") not in (RELATIVE, CONJUNCTION)
            and not (
                isinstance(one := chunks[place - 1], Phrase)
                and one.head.token.dep.startswith("nsubj")
                and not one.is_entity
            )
            for place in range(at + 1, len(chunks))
        )

    def _take_opening(self, clause: Clause) -> None:
        opening = self.openings.pop()
        clause.subjects, clause.phrases, clause.is_finite = opening.subjects, opening.phrases, True
        clause.status = clause.status if opening.status == ASSERTED else opening.status
        if any(subject.is_denied for subject in clause.subjects):
            clause.status = DENIED
        for waiting in opening.waiting:
            waiting.subjects = clause.subjects
        if opening.is_main:
            if clause.status == ASSERTED and self.main is None and self.clauses:
                clause.status = CONDITIONAL if self.clauses[0].status == CONDITIONAL else ASSERTED
            self.main = clause

    def _take_subject_of(self, before: Clause | None, clause: Clause, preposition: str) -> None:
        """An infinitive or a gerund."""
        clause.is_finite, clause.is_inferred = False, True
        if before is None:
            clause.status = PLANNED
            return
        clause.subjects, before.is_cut = before.subjects, preposition not in ("before", "after")
        if preposition != "to":
            self.gerunds.append((before, preposition, clause))
            is_done = preposition in lexicon.FACTUAL_PREPOSITIONS
            clause.status = (
                (clause.status if before.status == ASSERTED else before.status) if is_done else CLAIMED
            )
        elif before.lemma in lexicon.IMPLICATIVES and not before.objects:
            clause.status, clause.phrases = before.status, list(before.phrases)
        elif self.last and self.last.names and any(word.kind == "R" for word in self.last.words):
            clause.status = before.status  # "the first to win"
        else:
            clause.status = CLAIMED if before.is_passive else PLANNED

    def _goes_on(self, before: Clause, group: VerbGroup, kinds: str) -> bool:
        """A list of verbs with a comma for its "and"."""
        if group.is_finite and (group.auxiliary or not is_past(group.word.text)):
            return True
        return kinds[:1] == COMMA and (group.word.token.dep == "conj" or not before.phrases)

    def _coordinate(
        self,
        before: Clause,
        clause: Clause,
        group: VerbGroup,
        words: list[str],
        has_object: bool,
        has_agent: bool,
    ) -> None:
        word = group.word
        is_bare_past = not group.auxiliary and is_past(word.text) and word.kind != "x"
        is_shared = not group.auxiliary and self.last is None and word.kind != "x" and before.key != "be"
        first = before
        if not is_shared:
            parsed = self.by_verb.get(word.token.head) if word.token.dep == "conj" else None
            is_finite = group.is_finite and not (is_bare_past and has_agent)
            is_finite |= is_bare_past and has_object and word.token.tag == "VBD"
            if is_finite:
                fitting = parsed if parsed and parsed.is_finite else self.main or before
                first = (
                    before
                    if is_bare_past
                    and not has_object
                    and before.is_passive
                    and not before.is_finite
                    and parsed is before
                    else fitting
                )
            elif word.text.endswith("ing") or not before.is_passive:
                first = parsed or before
        clause.subjects, clause.is_finite, clause.is_inferred = (
            first.subjects,
            first.is_finite,
            first.is_inferred,
        )
        if not first.subjects and self.openings:
            self.openings[-1].waiting.append(clause)
        elif self.openings and not self.openings[-1].subjects and before is not self.current:
            clause.phrases = self.openings.pop().phrases
        if is_bare_past:
            is_participle = (is_shared or word.token.tag == "VBN") and first.is_passive
            clause.is_passive = has_agent or is_participle
            clause.has_either_voice = not has_object and (first.is_passive or word.token.tag == "VBN")
            clause.auxiliary = first.auxiliary if clause.is_passive == first.is_passive else ""
        if is_shared:
            clause.phrases = before.phrases
        is_under_scope = first.status != DENIED or "or" in words or "nor" in words
        if first.status != ASSERTED and is_under_scope and "but" not in words:
            if not group.auxiliary or first.status == CLAIMED:
                clause.status = first.status

    def _reduce(self, clause: Clause, word: Word, kinds: str) -> None:
        """A participle, which takes its subject from the phrase before it or from the main clause."""
        before = self.current
        if before and not self.last and not kinds:  # "began selling", "denied selling"
            clause.subjects, before.is_cut = before.subjects, True
            is_done = before.lemma in lexicon.IMPLICATIVES or before.key == "be" or clause.is_passive
            clause.status = before.status if is_done else CLAIMED
            clause.phrases = list(before.phrases)
        elif self.last is None or (
            before is None
            and self.openings
            and not self.openings[-1].subjects
            and self.chunks[0] is not None
            and self.last in self.openings[-1].phrases
        ):
            if self.openings:
                self.openings[-1].waiting.append(clause)
            elif self.main:
                clause.subjects = self.main.subjects
        elif (
            kinds and before and (not clause.is_passive or word.token.dep == "advcl" or SUBORDINATOR in kinds)
        ):
            clause.subjects = before.subjects
            clause.status = before.status if before.status != DENIED else clause.status
        else:
            clause.subjects = self._antecedent(word, kinds)

    def _antecedent(self, verb: Word | None, kinds: str) -> list[Phrase]:
        """What a relative clause is about: the phrase before it, or one that this hangs on."""
        last, clause = self.last, self.current
        if last is None:
            return []
        if clause is None:
            subjects = self.openings[-1].subjects if self.openings else []
            return [last.names or last] if not subjects or last.head.kind == NOUN else subjects[:1]
        if COMMA not in kinds and (last.article == "the" or last.head.text == "one"):
            clause.is_cut = True
        if last.names:
            return [last.names]
        described = next((one for one in reversed(clause.phrases) if one.names), None)
        earlier = (
            [described.names]
            if described and described.names
            else clause.subjects
            if clause.is_inferred
            else []
        )
        head = verb.token.head if verb else -1
        while 0 <= head < len(self.tokens) and self.tokens[head].dep in ("compound", "conj", "appos"):
            head, previous = self.tokens[head].head, head
            if head >= previous:
                break
        is_parsed_so = head >= last.words[0].index or (last.follows and head >= last.follows.words[0].index)
        is_own = (
            last.head.kind == NOUN
            and bool(is_parsed_so)
            and bool(last.article or last.owner or last.marker != "of")
        )
        is_own &= not (described and last.article == "the" and last.marker in ("in", "of") and not kinds)
        is_own |= (
            last.head.kind == NAME
            and RELATIVE in kinds
            and (COMMA in kinds or not earlier)
            and (bool(is_parsed_so) or not described)
        )
        if last.head.kind in (DATE, QUANTITY) or (
            not is_own and not earlier and clause.is_passive and COMMA in kinds
        ):
            return earlier or clause.subjects
        return [last] if is_own or not earlier else earlier


_MOOD_WORDS = frozenset(lexicon.MOODS)
