"""What a corpus tells about its entities and its vocabulary as a whole."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from eatm.patterns.clauses import kinds
from eatm.patterns.clauses.clause import COPULA, Clause
from eatm.patterns.clauses.words import ENT
from eatm.patterns.labelled import LabelledSentence

_MOST_STRAYS = 0.15

Analysed = tuple[LabelledSentence, list[Clause]]


@dataclass(frozen=True)
class Category:
    about_people: bool
    about_works: bool
    noun: str  # by which most are defined
    documents: int
    sentences: int
    nouns: Counter[str]  # common nouns in the singular
    verbs: set[str]  # the lemmas of past forms and participles, about which the tagger is seldom wrong
    name_words: Counter[str]  # proper nouns, as they are written
    classifiers: dict[str, Counter[str]]  # by a name's last word

    def classifier(self, last_word: str) -> str:
        """The noun that keeps introducing names that end so, if there is one: "the label Acme Records"."""
        found = self.classifiers.get(last_word, Counter()).most_common(1)
        return next((noun for noun, count in found if count >= 3), "")


def without_strays(sample: Sequence[Analysed]) -> Sequence[Analysed]:
    """Leave out the few people who are among a category of things: they are born, or are "he" or "she"."""
    documents, people = set(), set()
    for sentence, clauses in sample:
        documents.add(id(sentence.document))
        for clause in clauses:
            is_personal = clause.verb.word.text == "born" or clause.subject.head.text in ("he", "she")
            if is_personal and clause.topic == ENT:
                people.add(id(sentence.document))
    if len(people) > _MOST_STRAYS * len(documents):
        return sample
    return [analysed for analysed in sample if id(analysed[0].document) not in people]


def survey(sample: Sequence[Analysed]) -> Category:
    """People are "he" or "she". A work is defined with its year or its maker: "a 1950 play by ..."."""
    tokens = [token for sentence, _ in sample for token in sentence.sentence.tokens]
    pronouns = Counter(
        token.word.lower() for token in tokens if token.tag == "PRP" and token.dep.startswith("nsubj")
    )
    credited = []
    definitions: Counter[str] = Counter()

    classifiers: dict[str, Counter[str]] = defaultdict(Counter)
    for _, clauses in sample:
        first = clauses[0] if clauses else None
        if first and first.core and first.predicate == COPULA and first.topic == ENT:
            definitions[first.core.head.text] += 1
            is_dated = any(word.kind is kinds.DATE for word in first.core.items[0].words)
            credited.append(
                is_dated or any(part.marker == "by" for clause in clauses for part in clause.parts)
            )
        for pair in (part.items[0].words[-2:] for clause in clauses for part in clause.parts):
            if pair[-1].kind is kinds.NAME and pair[0].tag == "NN":
                classifiers[pair[-1].text.rpartition(" ")[2]][pair[0].text] += 1
    return Category(
        about_people=pronouns["he"] + pronouns["she"] > 2 * pronouns["it"],
        about_works=3 * sum(credited) > len(credited),
        noun=max(definitions, key=definitions.__getitem__, default=""),
        documents=len({id(sentence.document) for sentence, _ in sample}),
        sentences=len(sample),
        nouns=Counter(token.word.lower() for token in tokens if token.tag == "NN"),
        verbs={token.lemma.lower() for token in tokens if token.tag in ("VBD", "VBN", "VBG")},
        name_words=Counter(token.word for token in tokens if token.pos == "PROPN"),
        classifiers=dict(classifiers),
    )
