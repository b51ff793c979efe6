"""From words to chunks: noun phrases, verb groups, prepositions, and what lies between them."""

from dataclasses import dataclass, field

from eatm.patterns.clauses import english, kinds, lexicon
from eatm.patterns.clauses.clause import OWNED, Phrase, Verb
from eatm.patterns.clauses.words import NO_WORD, Word

_NOMINAL = frozenset(["NN", "NNS", "NNP", "NNPS", "CD", "FW", "QUOTED", "PRP"])
_ADJECTIVAL = frozenset(["JJ", "JJR", "JJS"])
_ADVERBIAL = frozenset(["RB", "RBR", "RBS"])
_NEVER_IN_A_PHRASE = frozenset(["IN", ".", "TO", "DT", "VBZ"])
_FINITE = frozenset(["VBD", "VBZ", "VBP", "MD"])
_VERBAL = _FINITE | {"VB", "VBN", "VBG"}
_MISTAKEN = frozenset(["NN", "NNS", "DT", "JJ", "VBD"])
_CONTRASTS = english.NEGATIONS | {"rather", "instead"}
_LINKING = frozenset(["IN", ",", ".", "CC", "TO", ":", "WP", "WDT"])
_MODIFYING = frozenset(["amod", "compound", "nmod"])


@dataclass(slots=True)
class Links:
    """The small words and punctuation between two phrases or verbs."""

    words: list[Word] = field(default_factory=list)
    preposition: str = ""
    conjunction: bool = False
    comma: bool = False
    relative: bool = False
    stop: bool = False  # nothing after it belongs to the clause before it

    def has(self, *texts: str) -> bool:
        return any(word.text in texts for word in self.words)

    def add(self, word: Word) -> None:
        self.words.append(word)
        if word.text in english.PREPOSITIONS or word.text in english.LONG_PREPOSITIONS:
            # Where markup was dropped, as in "released in on 5 May", the last one has the object.
            pair = f"{self.preposition} {word.text}".lstrip()
            is_idiom = self.preposition in english.PARTICLES or word.text in ("of", "to") or pair == "to as"
            self.preposition = pair if is_idiom else word.text
        elif word.text in english.RELATIVES:
            self.relative = True
        elif word.tag == ",":
            self.comma = True
        elif word.tag == "CC" and word.text not in english.NEGATIONS:
            self.conjunction = True
        else:
            self.stop = True


Chunk = Phrase | Verb | Links


def read_chunks(words: list[Word]) -> list[Chunk]:
    """Reflexives, and adverbs outside verb groups, are dropped."""
    words = [word for word in words if word.tag != "PRP" or not word.text.endswith("self")]
    words += [NO_WORD] * 3
    _mend_tags(words)
    chunks: list[Chunk] = []
    position = 0
    while words[position] is not NO_WORD:
        word = words[position]
        found = _verb_at(words, position) if word.tag in _VERBAL or word.tag in _ADVERBIAL else None
        if phrasal := found or (word.tag not in _LINKING and _phrase_at(words, position)):
            chunks.append(phrasal[0])
            position = phrasal[1]
            continue
        if word.tag == "," or not _is_dropped(word):
            if not (chunks and isinstance(chunks[-1], Links)):
                chunks.append(links := Links())
            links.add(word)
        position += 1
    return chunks


def _is_dropped(word: Word) -> bool:
    if word.text in english.PREPOSITIONS or word.text in english.RELATIVES or word.text in _CONTRASTS:
        return False
    return word.tag in _ADVERBIAL or word.tag in ("DT", "POS", "PDT") or word.text in ("both", "either")


def _mend_tags(words: list[Word]) -> None:
    """Undo the tagger's usual mistakes on short, formulaic sentences."""
    has_verb = False
    for word in words:
        if word.text in english.RELATIVES or (has_verb := word.tag in _FINITE):
            break
    for position, word in enumerate(words):
        is_suspect = word.tag in _MISTAKEN or word.text in english.NAMING_NOUNS
        if not (is_suspect and position and word.kind is kinds.PLAIN):
            continue
        before, after = words[position - 1], words[position + 1]
        if word.text in english.NAMING_NOUNS and before.tag == "JJ":
            word.tag = "NNS" if word.text.endswith("s") else "NN"
        elif word.tag in ("NN", "NNS"):
            may_be_verb = word.tag == "NNS" or not has_verb
            follows_entity = before.kind is kinds.ENTITY and before.tag != "PRP$" and after.tag not in _FINITE
            is_before_person = before.text == "and" and after.kind is kinds.NAME and after.label == "PERSON"
            if may_be_verb and (follows_entity or is_before_person):  # "It supplies Acme"
                word.tag, has_verb = "VBZ", True
            elif (
                not has_verb
                and position == 2
                and words[0].text == "the"
                and after.tag == "IN"
                and after.text != "of"
            ):
                before.tag, word.tag, has_verb = (
                    "NNS" if word.tag == "NN" else "NN",
                    "VBP",
                    True,
                )  # "The fry feed on"
            elif after.text == "to" and word.text.endswith(("ive", "ic")):  # "native to"
                word.tag = "JJ"
        elif word.tag == "DT" and after.text == "of":  # "some of"
            word.tag = "NN"
        elif word.tag in ("JJ", "VBD") and _reads_as_passive(word, after, words[position + 2]):
            word.tag = "VBN"


def _reads_as_passive(word: Word, second: Word, third: Word) -> bool:
    """As in "owned by" and "referred to as"."""
    lacks_object = second.text == "by" or (second.text, third.text) == ("to", "as")
    return lacks_object and english.looks_like_participle(word.text)


def _verb_at(words: list[Word], first: int) -> tuple[Verb, int] | None:
    verbs: list[Word] = []
    adverbs: list[str] = []
    position = past = first
    while True:
        word = words[position]
        if word.tag in _ADVERBIAL or word.text in ("not", "neither") or (verbs and word.text == "since"):
            adverbs.append(word.text)
        elif word.tag in _VERBAL and word.text not in english.PREPOSITIONS:
            verbs.append(word)
            past = position + 1
            if word.text not in english.AUXILIARIES and word.tag != "MD":
                break
        elif not (verbs and word.text == "both"):
            break
        position += 1
    if not verbs:
        return None
    *auxiliaries, main = verbs
    if (
        not auxiliaries
        and main.tag in ("VBN", "VBG")
        and main.token.dep == "amod"
        and words[past].tag[:2] == "NN"
    ):
        return None
    helpers = [word.text for word in auxiliaries]
    participle = main.tag in ("VBN", "VBD") and main.text not in english.BE
    passive = participle and (helpers[-1] in english.BE if helpers else main.tag == "VBN")
    passive |= main.text == "born"
    negated = any(text in english.NEGATIONS or text in english.DOUBTS for text in (*adverbs, *helpers))
    adverb = adverbs[-1] if adverbs and past > position else ""
    return Verb(main, helpers, adverb, verbs[0].tag in _FINITE, passive, negated), past


def _phrase_at(words: list[Word], position: int) -> tuple[Phrase, int] | None:
    word = words[position]
    determiner = ""
    if word.tag in ("DT", "PRP$") and word.text not in ("that", "both", "either"):
        determiner = word.text
        position += 1
    members: list[Word] = []
    owner: Word | None = None
    while (word := words[position]) is not NO_WORD:
        if word.tag == "POS" and members:
            if members[-1].kind is kinds.ENTITY:
                determiner, members = OWNED, []
            elif not any(member.text in english.NAMING_NOUNS for member in members):  # "the name Lee's fern"
                determiner, members, owner = "'s", [], owner or members[0]
        elif word.tag not in _NEVER_IN_A_PHRASE and _goes_on(
            members, bool(determiner), word, words[position + 1]
        ):
            members.append(word)
        else:
            break
        position += 1
    while members and members[-1].tag not in _NOMINAL and members[-1].tag not in _ADJECTIVAL:
        members.pop()
        position -= 1
    if members and members[-1].kind is kinds.DEMONYM:
        members[-1].kind = kinds.NAME
    return (Phrase(determiner, members, owner=owner), position) if members else None


def _goes_on(members: list[Word], determined: bool, word: Word, after: Word) -> bool:
    """Whether `word` belongs to the phrase that has `members` so far."""
    last = members[-1] if members else NO_WORD
    if (
        last.kind is kinds.ENTITY
        or last.tag == "PRP"
        or (members and (word.kind is kinds.ENTITY or word.tag == "PRP"))
    ):
        return False
    if word.kind is kinds.DATE and last.tag in _NOMINAL:
        return False
    if word.kind is kinds.QUANTITY and last.tag in _NOMINAL and after.text in lexicon.DIMENSIONS:
        return False  # "a pod 2 mm long"
    if last.kind is kinds.DATE and not determined:
        return False
    if word.tag in _NOMINAL:
        return word.kind is not kinds.PLAIN or word.text[0].isalnum()
    before_noun = after.tag in _NOMINAL or after.tag in _ADJECTIVAL
    if word.tag in _ADJECTIVAL:
        if members and after.text == "to" and word.kind is kinds.PLAIN:
            return False
        return (
            before_noun or last.tag not in _NOMINAL or last.kind is kinds.QUANTITY or after.tag in ("CC", ",")
        )
    if word.tag in ("VBN", "VBG", "VBD"):
        if last.text in english.NAMING_NOUNS:
            return before_noun
        is_compound = (
            word.tag == "VBG" and last.kind is kinds.NAME and after.tag in ("NN", "JJ")
        )  # "Oscar winning"
        opens = last.tag not in _NOMINAL or last.kind is kinds.DATE or is_compound
        return (before_noun or after.tag in ("VBN", ",")) and (
            (determined and opens) or word.token.dep in _MODIFYING
        )
    if word.tag in _ADVERBIAL:
        return determined and last.tag not in _NOMINAL and (before_noun or after.tag == "VBN")
    if (
        word.tag in ("CC", ",")
        and determined
        and last.tag in ("JJ", "VBN")
        and after.tag in ("RB", "VBN", "VBG")
    ):
        return True
    if word.tag in ("CC", ",") and members and before_noun:
        if last.tag in _ADJECTIVAL or last.tag == "VBN":
            return determined or last.token.dep in _MODIFYING
        return word.tag == "CC" and last.kind is kinds.PLAIN and last.token.dep in _MODIFYING
    return False
