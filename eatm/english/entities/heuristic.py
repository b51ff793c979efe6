"""The heuristic of Li, Jiang and Wang (2010), section 4, step 1."""

from collections import Counter
from collections.abc import Sequence

from eatm.english.entities.syntax import Syntax, spelling
from eatm.text.parse import Mention

_FREQUENT_SUBJECTS = 3


def paper_mentions(title: str, sentences: Sequence[Syntax]) -> list[tuple[Mention, ...]]:
    """In each sentence: the title, or else one of the three commonest subjects, or else its subject."""
    subjects = [None if one.subject is None else one.base_phrase(one.subject) for one in sentences]
    counts = Counter(
        sentence.spelling(subject) for sentence, subject in zip(sentences, subjects, strict=True) if subject
    )
    phrases = [spelling(title), *(phrase for phrase, _ in counts.most_common(_FREQUENT_SUBJECTS))]
    mentions: list[tuple[Mention, ...]] = []
    for sentence, subject in zip(sentences, subjects, strict=True):
        found = next((span for phrase in phrases for span in sentence.find([phrase])), subject)
        mentions.append((found,) if found else ())
    return mentions
