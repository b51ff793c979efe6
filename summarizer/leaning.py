"""Which sentences lean on an earlier one, and so cannot stand in a summary without it."""

import re
from dataclasses import dataclass
from operator import methodcaller

import numpy as np

from summarizer.article import NONE, Article
from summarizer.language import word_set

_LINKS = (
    "however|nevertheless|nonetheless|moreover|furthermore|additionally|besides|also|therefore|thus|hence|"
    "consequently|accordingly|meanwhile|similarly|likewise|conversely|secondly|thirdly|lastly|indeed|"
    "in addition|as a result|as a consequence|in contrast|by contrast|on the other hand|on the contrary|"
    "what is more|for example|for instance|in fact|even so|that said|specifically|precisely|in particular"
)
# Without one of these, a sentence still says what it said.
_SUBJECT = r"(?= (?:he|she|it|they|we|i|the|an?|his|her|its|their|there|in|when|after|if|(?-i:[A-Z]\w+)) )"
CONNECTIVE = re.compile(
    rf"(?:(?:(?:{_LINKS}|so|yet)(?: ?,|{_SUBJECT})|(?:but|and)(?: ?,|(?= ))"
    r"|(?:second|third|next|finally|further|still|then|instead|again) ?,)\s*)+",
    re.IGNORECASE,
)
_LEANING = re.compile(
    rf"\W*(?:(?:{_LINKS}|but|and|yet|so|or|nor|then|instead|otherwise|afterwards?|thereafter|subsequently|"
    r"later(?! (?:on )?in)|(?:for )?another|others?|neither|(?:soon|shortly) after(?:wards?|(?=,))|"
    r"after all|finally|"
    r"in (?:other words|turn|return|response|that)|at the same time|eventually|to do so|to that end|both of|"
    r"(?:after|at|by|for|from|since|because of|despite) (?:that|then)|that|those(?! who)|"
    r"the (?:next|following|same|other|rest|former|two|pair|second|third))\b"
    r"(?<!in addition(?= to))(?<!result(?= of))(?<!instead(?= of))(?<!response(?= to))(?<!contrast(?= to))"
    r"|(?:there|here|rather|yes|no|(?:\w++ ){1,4}(?:later|afterwards?|above)),)",
    re.IGNORECASE,
)
_FIRST, _LATER = word_set("first firstly"), word_set("second secondly third thirdly lastly")
_MONTHS = word_set("january february march april may june july august september october november december")
_TIMES = word_set("day night morning evening week month year season time summer winter spring autumn")
_THEN = word_set("that same next following previous")  # before one of those, anywhere in a sentence
_ADVERBS = word_set("however therefore thus")
_POINTERS = word_set("this these such latter aforementioned") | _ADVERBS
# After a pointer, these leave it pointing at nothing in the text.
_SELF_EVIDENT = word_set("""paper article essay study work report research chapter book document guide page
    review survey thesis week month morning evening century days world as that""")
_MALE, _FEMALE, _PLURAL, _NEUTER = map(word_set, ("he him his", "she her", "they them their", "it its"))
_NAMING = word_set("known called spelled referred")
_GROUPS = word_set("people children men women police and")
_SUBORDINATORS = word_set("after before when while as although though since if")
_EMPTY_IT = re.compile(
    r"\bit(?: ?' ?s| is| was| has been| \w+ be| seems| appears)(?: \w+){0,3} (?:that|whether|how)\b"
    r"|\bit(?: ?' ?s| is| was| \w+ be)(?: \w+){0,2} "
    r"(?:\w+(?:ble|ant|ent|al|ful|ary)|easy|hard|better|best|difficult) (?:to|for)\b",
    re.IGNORECASE,
)
# In content words before it. A later pointer or pronoun mostly has its noun in the same sentence.
_LATEST_POINTER, _LATEST_PERSONAL, _LATEST_PLURAL, _LATEST_NEUTER = 6, 8, 3, 1
_NEVER = 10**9


@dataclass(frozen=True)
class References:
    """Each array is [sentences].

    Attributes:
        connects: it opens with a CONNECTIVE.
        points: it leans on the one before in another way, as by "this".
        previous: what its connective follows on: the one before, or for "Secondly" the one with "First".
        antecedent: the sentence with the noun of its pronoun, or NONE.
    """

    connects: np.ndarray
    points: np.ndarray
    previous: np.ndarray
    antecedent: np.ndarray

    @property
    def needs(self) -> np.ndarray:
        """The earlier sentence that each must come with, or NONE."""
        linked = np.where(self.connects, np.maximum(self.previous, self.antecedent), self.antecedent)
        return np.where(self.points, np.arange(len(self.points)) - 1, linked)


def find_references(article: Article) -> References:
    connectives = list(map(CONNECTIVE.match, article.sentences))
    connects = np.array([bool(one) for one in connectives])
    rests = (one.end() if one else 0 for one in connectives)
    leans = np.array([bool(one) for one in map(_LEANING.match, article.sentences, rests)])
    pointers = article.tokens_in(_POINTERS) & ~np.append(article.tokens_in(_SELF_EVIDENT)[1:], False)
    pointers &= (article.place > 0) | ~connects[article.sentence]
    # A later one counts too, if its noun is new to the sentence.
    nouns = np.flatnonzero(
        np.append(False, (pointers & ~article.tokens_in(_ADVERBS))[:-1]) & article.is_content
    )
    _, repeat, use_of_token = article.uses
    leans[article.sentence[nouns[repeat[use_of_token[nouns]] == 0]]] = True
    leans |= article.count(article.tokens_in(_THEN) & np.append(article.tokens_in(_TIMES)[1:], False)) > 0
    leans |= _first(article, pointers) <= _LATEST_POINTER
    adds = (
        article.tokens_in(["also"]) & ~np.append(article.tokens_in(_NAMING)[1:], False) & (article.place > 0)
    )
    leans |= _first(article, adds) <= _LATEST_NEUTER
    return References(connects, leans, _previous_items(article), _antecedents(article))


def _previous_items(article: Article) -> np.ndarray:
    own, is_opening = np.arange(len(article)), article.place == 0
    is_first, is_later = (article.count(article.tokens_in(one) & is_opening) > 0 for one in (_FIRST, _LATER))
    latest = np.append(NONE, np.maximum.accumulate(np.where(is_first | is_later, own, NONE))[:-1])
    return np.where(is_later & (latest != NONE), latest, own - 1)


def _first(article: Article, tokens: np.ndarray) -> np.ndarray:
    """[sentences] how many content words stand before the first of these [tokens]."""
    found, at = np.full(len(article), _NEVER), np.flatnonzero(tokens)[::-1]
    found[article.sentence[at]] = article.content_before[at]
    return found


def _antecedents(article: Article) -> np.ndarray:
    """A run of sentences with one pronoun has one antecedent. That of "he" or "she" has a name."""
    name = _first(article, article.may_be_name & ~article.tokens_in(_MONTHS))
    # As in "When she came, Ida was gone".
    has_own = (article.count(article.tokens_in(_SUBORDINATORS) & (article.place == 0)) > 0) & (name < _NEVER)
    is_male, is_female = (
        (_first(article, article.tokens_in(words)) <= np.minimum(name, _LATEST_PERSONAL)) & ~has_own
        for words in (_MALE, _FEMALE)
    )
    plurals = article.is_content & (article.tokens_where(methodcaller("endswith", "s")) | article.is_name)
    nouns = np.minimum(_first(article, plurals), _first(article, article.tokens_in(_GROUPS)))
    is_plural = _first(article, article.tokens_in(_PLURAL)) <= np.minimum(nouns, _LATEST_PLURAL)
    is_neuter = _first(article, article.tokens_in(_NEUTER)) <= np.minimum(name, _LATEST_NEUTER)
    for at in np.flatnonzero(is_neuter).tolist():
        is_neuter[at] = not _EMPTY_IT.search(article.sentences[at], 0, 100)

    own = np.arange(len(article))
    found = np.full(len(article), NONE)
    has_name = name < _NEVER
    for leans, holds in (is_male, has_name), (is_female, has_name), (is_plural, True), (is_neuter, True):
        latest = np.maximum.accumulate(np.where(~leans & holds, own, NONE))
        found = np.maximum(found, np.where(leans, np.where(latest == NONE, own - 1, latest), NONE))
    return found
