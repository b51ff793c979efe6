"""What decides how a model is trained."""

from dataclasses import dataclass, field

DEFAULT_FEATURES = (
    *("T", "S", "L", "I", "position", "tenth", "start", "end", "paragraph&place", "paragraph_size"),
    *("L&cued_paragraph", "centrality", "lead", "conclusion", "topic", "reach", "title_share", "size"),
    *("length", "commas", "names", "dangling"),
    *("words", "paragraph&words", "third&words", "phrases", "opening", "closing"),
    *("third&introduces", "third&cast", "third&deeds", "endings"),
)


@dataclass(kw_only=True)
class Training:
    """How a model is trained. Naive Bayes uses `features` alone, as they are."""

    features: list[str] = field(default_factory=lambda: list(DEFAULT_FEATURES))
    classifier: str = "maxent"  # or bayes
    conjunctions: int = 1  # join up to so many of the paper's features
    selection: str = "cutoff"  # or all, or gain
    cutoff: int = 2  # selection=cutoff keeps the indicators of more sentences than this
    min_gain: float = 2.0  # selection=gain stops below so many nats
    variance: float = 0.15  # of the Gaussian prior
    cue_weight: float = 0.0  # log odds added to what is learned for a strengthening cue in an argument
    device: str = "cpu"
