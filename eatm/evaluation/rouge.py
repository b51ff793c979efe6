"""ROUGE, from Google's rouge-score."""

from functools import cache

from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenize import tokenize


class _Tokenizer:
    """The library's own stemming tokenizer, but for stemming each word only once."""

    def __init__(self) -> None:
        self.stem = cache(PorterStemmer().stem)

    def tokenize(self, text: str) -> list[str]:
        return tokenize(text, self)


class Rouge:
    def __init__(self) -> None:
        self._scorer = RougeScorer(["rouge1", "rouge2"], tokenizer=_Tokenizer())

    def __call__(self, reference: str, summary: str) -> list[float]:
        """ROUGE-1 F and ROUGE-2 F, from 0 to 1."""
        return [score.fmeasure for score in self._scorer.score(reference, summary).values()]
