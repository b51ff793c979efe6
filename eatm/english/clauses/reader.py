"""Where a reading of one sentence stands: its clauses so far, and what still waits for a verb."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from eatm.english.clauses.clause import ASSERTED, Clause, Phrase, Word
from eatm.english.clauses.letters import COMMA, CONJUNCTION, PREPOSITION, PRONOUN, RELATIVE
from eatm.english.clauses.verb_groups import Chunk, VerbGroup
from eatm.english.morphology import is_past
from eatm.english.value_grammar import DATE, NAME, NOUN, QUANTITY

LOOKAHEAD = 12  # chunks


@dataclass(slots=True)
class Opening:
    """What stands before a verb yet to come. `waiting` clauses take its subject: "Born in Oslo, she"."""

    status: str = ASSERTED
    is_main: bool = True
    subjects: list[Phrase] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    waiting: list[Clause] = field(default_factory=list)


class Reader:
    """A phrase goes to the `current` clause, or else to the last of the `openings`.

    Attributes:
        at: the place of the chunk that is being read.
        links, kinds: the small words before that chunk, and their kinds.
        last: the phrase before those, unless a verb stands there.
        main: the last clause with a subject and a tense of its own.
    """

    __slots__ = ("at", "chunks", "clauses", "current", "kinds", "last", "links", "main", "openings")

    def __init__(self, chunks: Sequence[Chunk], last: Phrase | None) -> None:
        self.chunks, self.at, self.kinds, self.last = chunks, 0, "", last
        self.links: list[Word] = []
        self.clauses: list[Clause] = []
        self.openings = [Opening()]
        self.current: Clause | None = None
        self.main: Clause | None = None

    @property
    def awaited(self) -> list[Phrase]:
        """The subjects that have no verb yet."""
        return self.openings[-1].subjects if self.openings else []

    @property
    def phrases(self) -> list[Phrase]:
        if self.current is None and not self.openings:
            self.openings.append(Opening())
        return self.current.phrases if self.current else self.openings[-1].phrases

    def has(self, word: str) -> bool:
        return any(link.text == word for link in self.links)

    def ahead(self, steps: int = 1) -> Chunk | None:
        return self.chunks[self.at + steps] if self.at + steps < len(self.chunks) else None

    def begin(self, clause: Clause) -> None:
        self.clauses.append(clause)
        self.current = clause

    def open(self, opening: Opening) -> None:
        self.openings.append(opening)
        self.current = None

    def is_subject(self, phrase: Phrase, steps: int = 0) -> bool:
        """Whether the phrase so many steps ahead begins a clause."""
        head, awaited = phrase.words[-1], self.awaited
        is_parsed_so = head.token.dep.startswith(("nsubj", "expl"))
        if awaited and awaited[0].is_entity and head.kind != PRONOUN:
            return is_parsed_so and phrase.is_entity and self.current is not None
        if is_parsed_so:
            return any(isinstance(chunk, VerbGroup) for chunk in self.chunks[self.at + steps :])
        verb = self.ahead(steps + 1)
        if isinstance(verb, VerbGroup) and verb.is_finite and not awaited:
            return bool(verb.auxiliary) or not is_past(verb.word.text) or phrase.is_entity
        return False

    def verb_comes(self, kinds: str | None = None) -> bool:
        """Whether the next verb is finite, with no other small words before it than those `kinds`."""
        for chunk in self.chunks[self.at : self.at + LOOKAHEAD]:
            if isinstance(chunk, VerbGroup):
                return chunk.is_finite
            if kinds and isinstance(chunk, Word) and chunk.kind not in kinds:
                break
        return False

    def main_verb_comes(self) -> bool:
        """Whether a later finite verb has no subject but the awaited one."""
        for before, chunk in zip(self.chunks[self.at :], self.chunks[self.at + 1 :], strict=False):
            if isinstance(chunk, VerbGroup) and chunk.is_finite:
                if isinstance(before, Word) and before.kind not in (RELATIVE, CONJUNCTION):
                    return True
                if isinstance(before, Phrase) and (before.is_entity or "subj" not in before.head.token.dep):
                    return True
        return False

    def list_end(self) -> int:
        """How many steps ahead the item after the "and" of the list that goes on here stands, or else 0."""
        for steps, chunk in enumerate(self.chunks[self.at + 1 : -1], 1):
            if isinstance(chunk, Word) and chunk.kind == CONJUNCTION:
                item = self.ahead(steps + 1)
                is_item = isinstance(item, Phrase) and not (self.current and self.is_subject(item, steps + 1))
                return steps + 1 if is_item else 0
            if isinstance(chunk, VerbGroup) or (isinstance(chunk, Word) and chunk.kind != COMMA):
                return int(steps == 1 and isinstance(chunk, Word) and chunk.text == "as")  # "Ida as Hamlet"
        return 0

    def antecedent(self, modifier: Word, is_relative: bool) -> list[Phrase]:
        """What a relative clause or a participle is about: the phrase before it, or what is described."""
        last, clause, has_comma = self.last, self.current, COMMA in self.kinds
        if last is None:
            return []
        if clause is None:
            return [last.names or last] if not self.awaited or last.head.kind == NOUN else self.awaited[:1]
        clause.is_cut |= not has_comma and (last.article == "the" or (last.parent or last).head.text == "one")
        if last.names:
            return [last.names]
        defined = [one.names for one in clause.phrases if one.names][-1:]
        described = defined or (clause.subjects if clause.is_inferred else [])
        is_parsed_so = modifier.token.head >= (last.follows or last).words[0].index
        if last.head.kind == NOUN:
            # Not in "a species of moth found in", nor in "a plant in the mint family known as".
            is_classifying = last.marker == "of" and not (last.article or last.owner)
            is_classifying |= (
                bool(defined) and last.article == "the" and last.marker in ("in", "of") and not self.kinds
            )
            is_own = is_parsed_so and not is_classifying
        else:
            is_own = last.head.kind == NAME and is_relative and (has_comma or not described)
            is_own &= is_parsed_so or not defined
        if last.head.kind in (DATE, QUANTITY) or (not is_own and clause.is_passive and has_comma):
            return described or clause.subjects
        return [last] if is_own or not described else described

    def precedes_preposition(self) -> bool:
        following = self.ahead()
        return isinstance(following, Word) and following.kind == PREPOSITION
