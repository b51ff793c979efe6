"""Unfolding a sentence into clauses, in one pass from left to right."""

from dataclasses import replace

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.attachment import LOOK_AHEAD, OpenClause, hangs_on
from eatm.patterns.clauses.chunks import Chunk, Links, read_chunks
from eatm.patterns.clauses.clause import COPULA, CORE, OWNED, UNKNOWN, Clause, Part, Phrase, Verb
from eatm.patterns.clauses.lifespans import lifespan_clauses
from eatm.patterns.clauses.words import read_words
from eatm.patterns.labelled import LabelledSentence

_NO_LINKS = Links()


def read_clauses(sentence: LabelledSentence) -> list[Clause]:
    """The clauses that the sentence asserts, and whose subject is known."""
    return _Reader(read_chunks(read_words(sentence.sentence.tokens, sentence.mentions))).read()


def _in_passive(clause: Clause) -> Clause | None:
    """ "Ann Lee wrote the score" also says that the score was written by Ann Lee."""
    agent, core, verb = clause.subject, clause.core, clause.verb
    if (
        core is None
        or verb.passive
        or verb.word.token.lemma in english.LIGHT_VERBS
        or (core.children[:1] and core.head.kind is kinds.ENTITY)
    ):
        return None
    is_named = agent.head.kind is kinds.NAME and agent.head.tag != "QUOTED"
    if not (is_named or agent.head.tag == "PRP") or not (
        core.head.kind is kinds.ENTITY or core.items[0].determiner in ("the", OWNED)
    ):
        return None
    by = [Part("by", agent.items[0])] if is_named else []
    return Clause(
        core, replace(verb, passive=True, finite=False, auxiliaries=[]), by + clause.parts[1:], True
    )


def _hands_on(clause: Clause, verb: Verb, links: Links) -> bool:
    is_linked = links.preposition in ("to", "on to") or (not links.words and verb.word.tag == "VBG")
    is_phase = clause.verb.word.token.lemma in english.PHASE_VERBS and not clause.verb.passive
    return is_phase and is_linked and not (verb.finite or clause.parts)


class _Reader:
    def __init__(self, chunks: list[Chunk]) -> None:
        self.chunks = chunks
        self.last_finite = max(
            (i for i, c in enumerate(chunks) if isinstance(c, Verb) and c.finite), default=-1
        )
        self.clauses: list[Clause] = []
        self.subject = UNKNOWN  # of the main clause
        self.awaits_verb = False
        self.is_asserted = True
        self.main: Clause | None = None
        self.first: Clause | None = None  # of the main clauses
        self.finite: Clause | None = None  # the latest with a finite verb, which may be a relative clause
        self.fronted: list[Part] = []  # "In 1950, ..."
        self.current = OpenClause(parts=self.fronted)

    def read(self) -> list[Clause]:
        links = _NO_LINKS
        for position, chunk in enumerate(self.chunks):
            if isinstance(chunk, Links):
                links, self.current = chunk, self.current.read_links(chunk)
                continue
            if isinstance(chunk, Verb):
                self._read_verb(chunk, links, position)
            elif self._is_subject(chunk, links, position):
                self._read_subject(chunk, links, position)
            else:
                self._go_on(
                    self.current.add(chunk, links, self.chunks[position + 1 : position + 1 + LOOK_AHEAD])
                )
            links = _NO_LINKS
        if self.first:
            self.first.parts += [part for part in self.fronted if part.head.kind is kinds.DATE]
        clauses = [
            clause for clause in self.clauses if clause.subject is not UNKNOWN and not clause.verb.negated
        ]
        return clauses + [passive for clause in clauses if (passive := _in_passive(clause))]

    def _go_on(self, following: OpenClause) -> None:
        if following is not self.current and following.clause:
            self.clauses.append(following.clause)
        self.current = following

    def _is_subject(self, phrase: Phrase, links: Links, position: int) -> bool:
        is_entity = phrase.head.kind is kinds.ENTITY
        if position == 0 and self.last_finite < 0:  # a caption: "Music composed by Ann Lee."
            return any(isinstance(chunk, Verb) and chunk.passive for chunk in self.chunks[1:2])
        if position > self.last_finite or (self.awaits_verb and not is_entity):
            return False
        following = self.chunks[position + 1]
        is_parsed_so = phrase.head.token.dep.startswith("nsubj")
        is_before_verb = isinstance(following, Verb) and following.finite
        if (links.preposition and not links.relative) or self.awaits_verb:
            may_begin = links.preposition in ("", "after", "before", "until", "since", "as")
            return may_begin and is_parsed_so and is_before_verb
        if self.subject is UNKNOWN:
            return is_parsed_so or is_entity or position == 0
        if is_before_verb and (links.conjunction or links.stop or links.relative):
            return True
        return is_parsed_so and (is_before_verb or bool(links.words))

    def _read_subject(self, phrase: Phrase, links: Links, position: int) -> None:
        subject = Part(CORE, phrase)
        if self.subject is UNKNOWN:
            for clause in self.clauses:  # "Born in Oslo, ..."
                clause.subject = subject
        self.subject, self.awaits_verb = subject, True
        self.is_asserted = phrase.determiner not in english.NEGATIONS and not links.has(
            "if", "unless", "whether", "that", "neither", "nor"
        )
        self.current = OpenClause(parts=subject.children)
        if phrase.head.kind is kinds.ENTITY and self.main is None:
            self.clauses += self._lifespan(position)

    def _lifespan(self, position: int) -> list[Clause]:
        """The brackets may come after titles or another name."""
        for chunk in self.chunks[position : position + 2 * LOOK_AHEAD]:
            if isinstance(chunk, Verb):
                if chunk.finite:
                    break
                continue
            if clauses := [
                c for word in chunk.words if word.aside for c in lifespan_clauses(self.subject, word.aside)
            ]:
                return clauses
        return []

    def _read_verb(self, verb: Verb, links: Links, position: int) -> None:
        previous, is_first = self.current.clause, self.subject is UNKNOWN
        verb.negated |= links.has("neither", "nor")
        is_joined = (links.conjunction or links.comma) and not (links.relative or links.preposition)
        if previous and is_joined and not previous.parts and not verb.auxiliaries and verb.word.tag != "VBG":
            # "written and directed by": the verbs share all else.
            shared = replace(
                previous.verb, word=verb.word, adverb="", negated=previous.verb.negated or verb.negated
            )
            self._open(Clause(previous.subject, shared, previous.parts), self.current.defines)
        elif previous and _hands_on(previous, verb, links):
            # "began writing novels" is about writing, and says nothing else.
            self.clauses.pop()
            verb.negated |= previous.verb.negated
            following = self._open(Clause(previous.subject, verb, previous.parts))
            self.main = following if self.main is previous else self.main
            self.first = following if self.first is previous else self.first
        elif links.relative and verb.finite:
            self.finite = self._open_dependent(verb, links)
        elif links.preposition in ("after", "before", "upon", "on to") or (
            is_first and verb.word.tag == "VBG"
        ):
            self._open(Clause(self.subject, verb))
        elif links.preposition and not verb.finite and links.words[-1].tag != "CC":
            self.current.attach(Part(links.preposition, Phrase("", [verb.word])), links)
        elif self.awaits_verb and (
            verb.finite or (position > self.last_finite and not (links.words or previous))
        ):
            verb.negated |= not self.is_asserted
            self.awaits_verb = False
            self.main = self.finite = self._open(Clause(self.subject, verb))
            self.first = self.first or self.main
        elif links.conjunction or (is_joined and verb.finite):
            self._open_conjunct(verb, links)
        elif verb.finite and (verb.word.tag != "VBD" or verb.auxiliaries):
            self._open(Clause(UNKNOWN, verb))
        else:
            # Right after a noun, a second past tense is a participle.
            verb.passive, verb.finite = verb.passive or verb.finite, False
            self._open_dependent(verb, links)

    def _open(self, clause: Clause, defines: bool = False) -> Clause:
        self._go_on(OpenClause(clause, defines or clause.predicate == COPULA))
        return clause

    def _open_dependent(self, verb: Verb, links: Links) -> Clause:
        """A relative or reduced clause."""
        follows_subject = (
            self.awaits_verb and not self.current.clause and (links.comma or not self.current.parts)
        )
        subject = self.subject if follows_subject else self.current.antecedent(verb, links)
        verb.negated |= bool(
            self.current.clause and self.current.clause.verb.negated and not self.awaits_verb
        )
        return self._open(Clause(subject, verb), defines=True)

    def _open_conjunct(self, verb: Verb, links: Links) -> None:
        """A verb after "and" has the subject of the verb that it continues."""
        sibling = self.finite if verb.finite else self.current.clause
        if sibling is None or (self.main and hangs_on(verb.word, self.main.verb.word)):
            sibling = self.main
        if sibling and not verb.finite and not verb.auxiliaries:
            first = sibling.verb
            verb.negated |= first.negated
            if (
                first.finite
                and not first.passive
                and verb.word.text != "born"
                and (first.auxiliaries or verb.word.text.endswith("ed"))
            ):
                verb.passive, verb.finite, verb.auxiliaries = False, True, first.auxiliaries
        is_denied_too = sibling is not None and sibling.verb.negated and links.has("or")
        verb.negated |= is_denied_too or not self.is_asserted
        clause = self._open(
            Clause(sibling.subject if sibling else UNKNOWN, verb), self.current.defines and not verb.finite
        )
        if verb.finite:
            self.finite = clause
