"""Unfolding a sentence into clauses.

One pass from left to right over the chunks. Word order decides most attachments, since the parser is at its
weakest on lists, names and chains of prepositions. It is asked where the order leaves a doubt.
"""

from dataclasses import replace

from eatm.templates.clauses import english
from eatm.templates.clauses.chunks import Chunk, Link, read_chunks
from eatm.templates.clauses.clause import (
    ASIDE,
    BOUND,
    COPULA,
    CORE,
    WITHIN,
    Clause,
    Part,
    Phrase,
    Verb,
    implied_verb,
)
from eatm.templates.clauses.lifespans import lifespan_clauses
from eatm.templates.clauses.words import Kind, Word, read_words
from eatm.templates.labelled import LabelledSentence

_CLOSED = (Kind.NAME, Kind.DATE, Kind.QUANTITY, Kind.ENTITY)  # these seldom take a preposition of their own
_MOST_PARTS = 24


def read_clauses(sentence: LabelledSentence) -> list[Clause]:
    """The clauses that the sentence asserts, and whose subject is known."""
    return unfold(read_chunks(read_words(sentence.sentence.tokens, sentence.mentions)))


def unfold(chunks: list[Chunk]) -> list[Clause]:
    clauses = [clause for clause in _Reader(chunks).read() if clause.subject and not clause.verb.negated]
    for clause in clauses:
        clause.parts += clause.fronted
    return clauses


def _hangs_on(word: Word, *heads: Word | None) -> bool:
    """Whether the parser attaches `word` to one of `heads`."""
    return any(head and head.first <= word.token.head < head.past for head in heads)


class _Reader:
    def __init__(self, chunks: list[Chunk]) -> None:
        self.chunks = chunks
        self.last_finite_verb = max(
            (i for i, c in enumerate(chunks) if isinstance(c, Verb) and c.finite), default=-1
        )
        self.clauses: list[Clause] = []
        self.subject: Part | None = None  # of the main clause
        self.awaits_verb = False
        self.main: Clause | None = None
        self.finite: Clause | None = None  # the latest with a finite verb, which may be a relative clause
        self.fronted: list[Part] = []  # "In 1950, ..."
        self.orphans: list[Clause] = []  # "Born in Oslo, ..."
        self.clause: Clause | None = None  # the one that is being read
        self.defines = False  # whether it says what the subject is, so that what follows describes it too
        self.parts: list[Part] = self.fronted  # where its parts go
        self.path: list[Part] = []  # from one of `parts` down to the latest part
        self.links: list[Link] = []  # since the latest phrase or verb

    def read(self) -> list[Clause]:
        for position, chunk in enumerate(self.chunks):
            if isinstance(chunk, Link):
                if chunk.role == "stop":
                    self._open(None)
                self.links.append(chunk)
                continue
            if isinstance(chunk, Verb):
                self._read_verb(chunk)
            elif self._is_subject(chunk, position):
                self._read_subject(chunk, position)
            else:
                self._read_phrase(chunk, position)
            self.links = []
        return self.clauses

    def _has_link(self, *roles: str) -> bool:
        return any(link.role in roles for link in self.links)

    def _preposition(self) -> str:
        return " ".join(link.word.text for link in self.links if link.role == "preposition")

    def _open(self, clause: Clause | None, defines: bool = False) -> None:
        self.clause, self.defines, self.path = clause, defines, []
        self.parts = clause.parts if clause else []
        if clause:
            self.clauses.append(clause)

    # Subjects

    def _is_subject(self, phrase: Phrase, position: int) -> bool:
        if position > self.last_finite_verb or (self.awaits_verb and phrase.head.kind is not Kind.ENTITY):
            return False
        parsed_so = phrase.head.token.dep.startswith("nsubj")
        following = self.chunks[position + 1]
        before_verb = isinstance(following, Verb) and following.finite
        if self.links and self.links[-1].role == "preposition":
            is_conjunction = self.links[-1].word.text in ("after", "before", "until", "since", "as")
            return is_conjunction and parsed_so and before_verb
        if self.awaits_verb:
            return parsed_so and before_verb
        if self.subject is None and (position == 0 or phrase.head.kind is Kind.ENTITY):
            return True
        if before_verb and self._has_link("and", "stop", "relative"):
            return True
        return parsed_so and (self.subject is None or before_verb or bool(self.links))

    def _read_subject(self, phrase: Phrase, position: int) -> None:
        self.subject, self.awaits_verb = Part(CORE, [phrase]), True
        self._open(None)
        self.parts, self.path = self.subject.children, []
        for orphan in self.orphans:
            orphan.subject = self.subject
        self.orphans = []
        if any(link.word.text in ("if", "unless", "whether") for link in self.links):
            self.subject = Part(CORE, [Phrase("no", phrase.words)])
        if phrase.head.kind is Kind.ENTITY and self.main is None:
            self._read_lifespan(self.subject, position)

    def _read_lifespan(self, subject: Part, position: int) -> None:
        """The brackets may come after titles or another name."""
        for chunk in self.chunks[position : position + _MOST_PARTS]:
            if isinstance(chunk, Verb) and chunk.finite:
                break
            words = chunk.words if isinstance(chunk, Phrase) else [chunk.word]
            if clauses := [c for word in words if word.aside for c in lifespan_clauses(subject, word.aside)]:
                self.clauses += clauses
                break

    # Verbs

    def _read_verb(self, verb: Verb) -> None:
        previous, preposition = self.clause, self._preposition()
        joined = self._has_link("and", "comma") and not self._has_link("relative", "preposition")
        if previous and joined and not previous.parts and not verb.auxiliaries and verb.word.tag != "VBG":
            # "written and directed by": the verbs share all else.
            shared = replace(
                previous.verb, word=verb.word, adverb="", negated=previous.verb.negated or verb.negated
            )
            self._open(Clause(previous.subject, shared, previous.parts), self.defines)
            self._adopt_if_fronted()
        elif self._has_link("relative") and verb.finite:
            antecedent = self._antecedent(verb)
            self._open(Clause(antecedent, verb), defines=antecedent is not None)
            self.finite = self.clause
        elif preposition in ("after", "before", "upon", "on to") or (
            verb.word.tag == "VBG" and not self.subject
        ):
            self._open(Clause(self.subject, verb))
            self._adopt_if_fronted()
        elif preposition and not verb.finite:
            self._attach(Part(preposition, [Phrase("", [verb.word])]))
        elif self.awaits_verb and (
            verb.finite or not (self.links or self.clause or self._verb_follows(verb))
        ):
            self._open_main(verb)
        elif self._has_link("and") or (joined and verb.finite):
            self._open_conjunct(verb)
        else:
            if verb.word.tag == "VBD" and not verb.auxiliaries:
                verb.finite, verb.passive = False, True
            antecedent = None if verb.finite else self._antecedent(verb)
            self._open(Clause(antecedent, verb), defines=antecedent is not None)
            self._adopt_if_fronted()

    def _verb_follows(self, verb: Verb) -> bool:
        last = self.chunks[self.last_finite_verb]
        return isinstance(last, Verb) and last.word.start > verb.word.start

    def _adopt_if_fronted(self) -> None:
        if self.clause and self.subject is None:
            self.orphans.append(self.clause)

    def _open_main(self, verb: Verb) -> None:
        assert self.subject
        self.awaits_verb = False
        verb.negated |= self.subject.items[0].determiner in english.NEGATIONS
        self.main = self.finite = Clause(self.subject, verb)
        self._open(self.main, defines=self.main.predicate == COPULA)
        self.main.fronted = [part for part in self.fronted if part.head.kind is Kind.DATE]
        self.fronted = []

    def _open_conjunct(self, verb: Verb) -> None:
        """A verb after "and" has the subject of the verb that it continues."""
        bare_participle = verb.passive and not verb.auxiliaries
        sibling = self.clause if bare_participle or not verb.finite else self.finite
        if sibling is None or (self.main and _hangs_on(verb.word, self.main.verb.word)):
            sibling = self.main
        if sibling and not verb.finite and not verb.auxiliaries:
            verb.negated |= sibling.verb.negated
            if bare_participle and not sibling.verb.passive and sibling.verb.auxiliaries:
                verb.passive, verb.auxiliaries, verb.finite = False, sibling.verb.auxiliaries, True
        clause = Clause(sibling.subject if sibling else None, verb)
        self._open(clause, defines=(self.defines and not verb.finite) or clause.predicate == COPULA)
        self._adopt_if_fronted()
        if verb.finite:
            self.finite = clause

    def _antecedent(self, verb: Verb) -> Part | None:
        """The subject of a relative or reduced clause, if it is that of the main clause."""
        clause = self.clause
        if clause is None:
            return self.subject if self.awaits_verb and (not self.parts or self._has_link("comma")) else None
        core = clause.core.items[-1].head if clause.core else None
        if not self.defines:
            continues = verb.word.tag == "VBG" or clause.verb.passive
            adverbial = not verb.finite and continues and self._has_link("comma")
            return clause.subject if adverbial and verb.word.token.dep not in ("acl", "relcl") else None
        if not self.path:
            return None
        latest = self.path[-1]
        if clause.predicate == COPULA and _hangs_on(verb.word, clause.verb.word, core):
            return clause.subject
        if latest is clause.core:
            return clause.subject if clause.predicate == COPULA else None
        if any(
            part.items[-1].head.kind not in _CLOSED and part.items[-1].determiner
            for part in self.path
            if part is not clause.core
        ):
            return None
        if latest.head.kind is not Kind.NAME:
            return clause.subject if clause.predicate == COPULA or latest.head.kind is Kind.DATE else None
        if any(link.word.text in ("who", "which") for link in self.links):
            is_place = latest.head.label == "GPE" and latest.marker != "by"
            return clause.subject if is_place else None
        return (
            None
            if latest.marker in ("of", "at", "for", CORE) and latest.head.label != "PERSON"
            else clause.subject
        )

    # Phrases

    def _read_phrase(self, phrase: Phrase, position: int) -> None:
        preposition = self._preposition()
        if self.clause and phrase.determiner == "no" and not self.parts:
            self.clause.verb.negated = True
        if self._has_link("relative") or len(self.path) > _MOST_PARTS or len(self.parts) > _MOST_PARTS:
            self._open(None)
        elif self.clause and self.parts and phrase.head.kind is Kind.DIRECTION and preposition in ("", "to"):
            located = implied_verb("located", phrase.head, passive=True)
            verb = (
                located
                if self.clause.predicate == COPULA and not self.clause.verb.negated
                else self.clause.verb
            )
            self._open(Clause(self.clause.subject, verb), self.defines)
            self._attach(Part(CORE, [phrase]))
        elif preposition:
            if (
                self.clause
                and self._has_link("and")
                and any(p.preposition == preposition for p in self.parts)
            ):
                core = [self.clause.core] if self.clause.core else []
                self._open(Clause(self.clause.subject, self.clause.verb, core), self.defines)
            self._attach(Part(preposition, [phrase]))
        elif not self.path:
            if (
                self.clause
                and not self.links
                and self.clause.verb.passive
                and not self.clause.verb.auxiliaries
            ):
                self._mend_voice(self.clause.verb, phrase)
            self._attach(Part(CORE if self.clause and not self.links else ASIDE, [phrase]))
        elif self.links:
            self._read_conjunct(phrase, position)
        elif self.path[-1].head.tag.startswith("VB"):  # "for playing" goes on with its object
            self.path[-1].items[-1].words += phrase.words
        else:
            self._attach(Part(CORE if phrase.head.kind is Kind.DATE else ASIDE, [phrase]))

    def _mend_voice(self, verb: Verb, phrase: Phrase) -> None:
        """A participle after "and" that has an object is a past tense that the tagger mistook."""
        if verb.word.token.dep == "conj" and phrase.head.kind in (Kind.NAME, Kind.PLAIN):
            verb.passive, verb.finite = False, True

    def _read_conjunct(self, phrase: Phrase, position: int) -> None:
        """A phrase after a comma or "and": a list's next item, a wider place, or an apposition."""
        latest, clause = self.path[-1], self.clause
        kind, previous = phrase.head.kind, latest.items[-1]
        alike = kind is previous.head.kind or Kind.DEMONYM in (kind, previous.head.kind)
        listed = self._has_link("and") or self._list_goes_on(position)
        core = clause.core if clause else None
        if latest.preposition == "between" and self._has_link("and"):
            self._attach(Part("and", [phrase]))
        elif kind is Kind.NAME and alike and not listed and self._is_place(latest):
            self._attach(Part(WITHIN, [phrase]))
        elif clause and core and listed and self._repeats_core(phrase, core, alike):
            self._open(Clause(clause.subject, clause.verb), self.defines)
            self._attach(Part(CORE, [phrase]))
        elif alike and (listed or not phrase.determiner) and latest.preposition != ASIDE:
            latest.items.append(phrase)
        elif (
            core and self.defines and not listed and self.path[0] is core and previous.head.kind is Kind.PLAIN
        ):
            self.path = [core]  # "a kind of fern, a plant in the family ..." describes the subject still
        elif listed and (peer := next((p for p in reversed(self.path) if p.head.kind is kind), None)):
            peer.items.append(phrase)
            del self.path[self.path.index(peer) + 1 :]
        else:
            self._attach(Part(ASIDE, [phrase]))

    def _repeats_core(self, phrase: Phrase, core: Part, alike: bool) -> bool:
        """Whether this is the second object in "is a painter from Oslo and a member of the Academy"."""
        if self.path[-1] is core:
            return bool(phrase.determiner) and phrase.head.kind is Kind.PLAIN
        return phrase.head.kind is core.head.kind and (
            not alike or _hangs_on(phrase.head, core.items[-1].head)
        )

    def _is_place(self, part: Part) -> bool:
        if part.preposition in (WITHIN, "in", "at", "near", "within"):
            return part.head.tag != "QUOTED"
        return part.head.label == "GPE" or (
            part.preposition == "of" and self.path[0].preposition in english.LOCATIVES
        )

    def _list_goes_on(self, position: int) -> bool:
        """Whether more phrases follow, the last of them after "and". A long run is a list in any case."""
        joined = False
        for chunk in self.chunks[position + 1 : position + 12]:
            if isinstance(chunk, Verb) or (isinstance(chunk, Link) and chunk.role not in ("and", "comma")):
                return False
            if isinstance(chunk, Link):
                joined = chunk.role == "and"
            elif joined:
                first = self.chunks[position]
                assert isinstance(first, Phrase)
                return chunk.head.kind is first.head.kind and not chunk.head.token.dep.startswith("nsubj")
        return position + 12 < len(self.chunks)

    def _attach(self, part: Part) -> None:
        if self.path and self._continues_latest(part):
            self.path[-1].children.append(part)
            self.path.append(part)
        else:
            self.parts.append(part)
            self.path = [part]

    def _continues_latest(self, part: Part) -> bool:
        """Whether a part belongs to the one before it, and not to the verb."""
        latest, clause = self.path[-1], self.clause
        if part.preposition in BOUND or part.preposition == ASIDE:
            return True
        if part.preposition in ("to", "until") and latest.preposition == "from":
            return True
        if clause is None or not self.links:
            return False
        core = clause.core
        open_ended = [
            other
            for other in self.path
            if other.preposition == ASIDE
            or (
                other is not core
                and other.items[-1].head.kind not in _CLOSED
                and (other.items[-1].determiner or other.preposition != "of")
            )
        ]
        if not open_ended:
            return False
        if open_ended[-1].head.tag.startswith("VB") or open_ended[-1].items[0].words[0].tag == "VB":
            return True
        if _hangs_on(self.links[-1].word, clause.verb.word, core.items[-1].head if core else None):
            return False
        in_a_place = self.path[0].preposition in ("in", "at", "on") and part.head.kind in _CLOSED
        return not (in_a_place and latest.head.kind in _CLOSED and open_ended[-1].preposition != ASIDE)
