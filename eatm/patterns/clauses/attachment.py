"""Where each phrase of a clause belongs: with the verb, on the phrase before it, or in a list.

Word order decides most of this, since the parser is at its weakest on lists, names and chains of
prepositions. It is asked where the order leaves a doubt.
"""

from collections.abc import Sequence

from eatm.patterns.clauses import english, kinds
from eatm.patterns.clauses.chunks import Chunk, Links
from eatm.patterns.clauses.clause import (
    ASIDE,
    BOUND,
    COPULA,
    CORE,
    GAP,
    UNKNOWN,
    WITHIN,
    Clause,
    Part,
    Phrase,
    Verb,
    implied_verb,
)
from eatm.patterns.clauses.words import Word

LOOK_AHEAD = 8  # chunks

# These seldom take a preposition of their own.
_CLOSED = (kinds.NAME, kinds.DATE, kinds.QUANTITY, kinds.ENTITY)
_PORTIONS = english.word_set("much most parts all half")
_AMOUNTS = english.word_set("number variety range")
_MOST_PARTS = 24


def hangs_on(word: Word, *heads: Word | None) -> bool:
    """Whether the parser attaches `word` to one of `heads`."""
    return any(head and head.first <= word.token.head < head.past for head in heads)


class OpenClause:
    """A clause that is being read. Without a clause, it gathers what comes before a verb into `parts`."""

    def __init__(
        self, clause: Clause | None = None, defines: bool = False, parts: list[Part] | None = None
    ) -> None:
        self.clause = clause
        self.defines = defines  # it says what its subject is, so what follows may describe the subject too
        self.parts = clause.parts if clause else [] if parts is None else parts
        self.path: list[Part] = []  # from one of `parts` down to the latest part

    def add(self, phrase: Phrase, links: Links, ahead: Sequence[Chunk]) -> "OpenClause":
        """Returns itself, or the next clause if the phrase begins one whose verb is left out."""
        if links.relative or max(len(self.path), len(self.parts)) > _MOST_PARTS:
            return OpenClause()
        if self.clause and self.path and (following := self._next_clause(self.clause, phrase, links, ahead)):
            return following
        if links.preposition:
            self._add_object(phrase, links)
        elif not self.path:
            self._add_first(phrase, links)
        elif links.words:
            self._add_conjunct(phrase, links, ahead)
        elif self.path[-1].head.tag.startswith("VB"):  # "for playing" goes on with its object
            self.path[-1].items[-1].words += phrase.words
        else:
            self.attach(Part(CORE if phrase.head.kind is kinds.DATE else ASIDE, phrase), links)
        return self

    def read_links(self, links: Links) -> "OpenClause":
        """Returns itself, unless the links end the clause."""
        if self.path and links.words[0].text == "of" and len(links.words) > 1:
            self.path[-1].children.append(Part(GAP, UNKNOWN.items[0]))
        return OpenClause() if links.stop else self

    def attach(self, part: Part, links: Links) -> None:
        if self.path and self._continues_latest(part, links):
            self.path[-1].children.append(part)
            self.path.append(part)
        else:
            self.parts.append(part)
            self.path = [part]

    def antecedent(self, verb: Verb, links: Links) -> Part:
        """The subject of a relative or reduced clause that comes next, if it is this clause's own."""
        clause = self.clause
        if clause is None:
            return UNKNOWN
        if self.defines:
            return clause.subject if self.path and self._describes_subject(clause, verb, links) else UNKNOWN
        is_adverbial = links.comma and not verb.finite and verb.word.token.dep not in ("acl", "relcl")
        return clause.subject if is_adverbial and (verb.word.tag == "VBG" or clause.verb.passive) else UNKNOWN

    def _describes_subject(self, clause: Clause, verb: Verb, links: Links) -> bool:
        """In "a film by Ann Lee released in May", it is the film that was released."""
        core, latest, is_copula = clause.core, self.path[-1], clause.predicate == COPULA
        if any(part.items[0].is_verbal for part in self.path):
            return False
        if is_copula and hangs_on(verb.word, clause.verb.word, core.items[-1].head if core else None):
            return True
        if latest is core:
            return is_copula
        if any(_is_open_ended(part) and part.items[-1].determiner for part in self.path if part is not core):
            return False
        if latest.head.kind is not kinds.NAME:
            return is_copula or latest.head.kind is kinds.DATE
        if links.has("who", "which"):
            return latest.head.label == "GPE" and latest.marker != "by" and not (core and core.children)
        return latest.marker not in ("of", "at", "for") or latest.head.label == "PERSON"

    def _next_clause(
        self, clause: Clause, phrase: Phrase, links: Links, ahead: Sequence[Chunk]
    ) -> "OpenClause | None":
        head, core = phrase.head, clause.core
        subject, verb, part = clause.subject, clause.verb, Part(CORE, phrase)
        parts = []
        if head.kind is kinds.DIRECTION and links.preposition in ("", "to"):
            if clause.predicate == COPULA and not verb.negated:
                verb = implied_verb("located", "locate", head, passive=True)
        elif links.preposition:
            # "won the cup in 1990 and in 1994"
            if not (links.conjunction and any(own.preposition == links.preposition for own in self.parts)):
                return None
            parts, part = [core] if core else [], Part(links.preposition, phrase)
        elif self.defines and head.tag == "JJ" and len(phrase.words) == 1 and _next_preposition(ahead):
            # "a fern native to Peru"
            verb = implied_verb("is", "be", head)
            subject = self.antecedent(verb, links)
        elif not (core and links.words and self._repeats_core(core, phrase, links, ahead)):
            return None
        following = OpenClause(Clause(subject, verb, parts), self.defines)
        following.attach(part, links)
        return following

    def _repeats_core(self, core: Part, phrase: Phrase, links: Links, ahead: Sequence[Chunk]) -> bool:
        """Whether this is the second object in "is a painter from Oslo and a member of the Academy"."""
        latest, kind = self.path[-1], phrase.head.kind
        if kind is not core.head.kind or latest.preposition == "between":
            return False
        if self.path[0] is not core and _next_preposition(ahead) == self.path[0].preposition:
            return True
        if not (links.conjunction or _list_goes_on(phrase, ahead)):
            return False
        if latest is core:
            return (
                kind is kinds.PLAIN
                and bool(phrase.determiner)
                and core.head.kind is kinds.PLAIN
                and self.defines
            )
        is_title = phrase.head.text in english.TITLES
        return (
            is_title or kind is not latest.items[-1].head.kind or hangs_on(phrase.head, core.items[-1].head)
        )

    def _add_first(self, phrase: Phrase, links: Links) -> None:
        is_object = self.clause is not None and not links.words
        if self.clause and is_object:
            verb = self.clause.verb
            verb.negated |= phrase.determiner in english.NEGATIONS
            # A participle after "and" that has an object is a past tense that the tagger mistook.
            if (
                not verb.auxiliaries
                and verb.word.text != "born"
                and verb.word.token.dep == "conj"
                and phrase.head.kind in (kinds.NAME, kinds.PLAIN)
            ):
                verb.passive, verb.finite = False, True
        self.attach(Part(CORE if is_object else ASIDE, phrase), links)

    def _add_object(self, phrase: Phrase, links: Links) -> None:
        latest = self.path[-1] if self.path else None
        if latest and links.preposition == "of":
            outer = latest.items[-1]
            is_portion = outer.head.text in _PORTIONS and phrase.head.kind is kinds.NAME
            if is_portion or (outer.head.text in _AMOUNTS and outer.determiner == "a"):
                latest.items[-1] = phrase  # for "in much of Asia" or "a number of books", the last will do
                return
            for item in latest.items[-4:-1]:  # "founder and chairman of Acme"
                if item.head.text in english.TITLES and not item.children:
                    item.children = latest.children
        self.attach(Part(links.preposition, phrase), links)

    def _add_conjunct(self, phrase: Phrase, links: Links, ahead: Sequence[Chunk]) -> None:
        """A phrase after a comma or "and": a list's next item, a wider place, or an apposition."""
        latest, core = self.path[-1], self.clause.core if self.clause else None
        kind, previous = phrase.head.kind, latest.items[-1]
        is_alike = _are_alike(phrase, previous)
        is_listed = links.conjunction or _list_goes_on(phrase, ahead)
        is_lone_name = kind is kinds.NAME and not is_listed
        if latest.preposition == "between" and links.conjunction:
            self.attach(Part("and", phrase), links)
        elif is_lone_name and not is_alike and self._is_named_next(latest, phrase):
            previous.words += phrase.words
        elif is_lone_name and previous.head.kind is kinds.NAME and self._is_place(latest, phrase):
            self.attach(Part(WITHIN, phrase), links)
        elif is_alike and (is_listed or not phrase.determiner) and latest.marker != ASIDE:
            latest.items.append(phrase)
        elif (
            core
            and self.defines
            and not is_listed
            and self.path[0] is core
            and previous.head.kind is kinds.PLAIN
        ):
            self.path = [core]  # "a kind of fern, a plant in the family ..." describes the subject still
        elif is_listed and (
            peer := next((part for part in reversed(self.path) if part.head.kind is kind), None)
        ):
            peer.items.append(phrase)
            del self.path[self.path.index(peer) + 1 :]
        else:
            self.attach(Part(ASIDE, phrase), links)

    def _is_named_next(self, latest: Part, name: Phrase) -> bool:
        """Whether a name after a comma belongs to the noun before it: "by the pianist, Ann Lee"."""
        noun = latest.items[-1]
        if self.clause is None or noun.head.tag != "NN" or name.determiner or noun.children:
            return False
        is_place = latest.preposition in ("in", "at", "near") and name.head.label in ("GPE", "LOC")
        return not is_place and not (self.defines and latest is self.clause.core)

    def _is_place(self, part: Part, wider: Phrase) -> bool:
        """Whether a name after a comma says where the part is."""
        if wider.head.label == "GPE" and part.items[-1].head.label == "ORG":
            return True
        if part.head.tag == "QUOTED" or part.marker in (CORE, "by") or len(part.items) > 2:
            return False
        if part.marker == "of" and self.path[0].marker in english.LOCATIVES:
            return True
        return part.marker in (WITHIN, "in", "at", "near", "within") or part.head.label == "GPE"

    def _continues_latest(self, part: Part, links: Links) -> bool:
        """Whether a part belongs to the one before it, and not to the verb."""
        latest, clause = self.path[-1], self.clause
        if (
            part.marker in BOUND
            or part.marker == ASIDE
            or (latest.marker == "from" and part.marker in ("to", "until"))
        ):
            return True
        if latest.head.kind is kinds.QUANTITY and part.marker == "in" and part.head.kind is kinds.PLAIN:
            return not part.items[0].determiner  # "2 m in height"
        if part.marker == "at" and part.head.kind is kinds.NAME and clause:
            return self.path[0].marker == ASIDE or any(own.items[0].is_verbal for own in self.path)
        if clause is None or not links.words:
            return False
        core, preposition = clause.core, links.words[-1]
        governors = [own for own in self.path if own is not core and _is_open_ended(own)]
        if not governors:
            return False
        if governors[-1].items[0].is_verbal:
            return True
        if part.head.kind is latest.head.kind is kinds.PLAIN and len(links.words) == 1:
            return part.marker in ("in", "on", "to", "about") or not hangs_on(preposition, clause.verb.word)
        if hangs_on(preposition, clause.verb.word, core.items[-1].head if core else None):
            return False
        # "in the valley of the Elbe in Saxony"
        is_wider = (
            self.path[0].marker in ("in", "at", "on")
            and part.head.kind in _CLOSED
            and latest.head.kind in _CLOSED
        )
        return not is_wider or governors[-1].marker == ASIDE


def _is_open_ended(part: Part) -> bool:
    """Whether what follows may belong to the part. "Of physics" is rather the end of a compound."""
    phrase = part.items[-1]
    return part.marker == ASIDE or (
        phrase.head.kind not in _CLOSED and bool(phrase.determiner or part.marker != "of")
    )


def _are_alike(one: Phrase, other: Phrase) -> bool:
    """Names go with names, even where one has a word in lower case after it: "Carex and Salix alba"."""
    are_names = one.words[0].kind is other.words[0].kind is kinds.NAME and not (
        one.determiner or other.determiner
    )
    return are_names or one.head.kind is other.head.kind


def _next_preposition(ahead: Sequence[Chunk]) -> str:
    return ahead[0].preposition if ahead and isinstance(ahead[0], Links) and len(ahead[0].words) == 1 else ""


def _list_goes_on(phrase: Phrase, ahead: Sequence[Chunk]) -> bool:
    """Whether phrases like this one follow, the last of them after "and". A long run is always a list."""
    is_last = False
    for chunk in ahead:
        if isinstance(chunk, Phrase):
            if is_last:
                return _are_alike(chunk, phrase) and not chunk.head.token.dep.startswith("nsubj")
        elif isinstance(chunk, Verb) or chunk.preposition or chunk.relative or chunk.stop:
            return False
        else:
            is_last = chunk.conjunction
    return len(ahead) == LOOK_AHEAD
