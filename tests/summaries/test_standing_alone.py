import pytest

from eatm import Summarizer, SummarySettings
from eatm.io.document import Document
from eatm.summaries.split_document import english, split_document
from summarizer.article import NONE
from summarizer.leaning import find_references
from summarizer.subject import find_subject

LIFE = (
    "The tide laws were old. Ida Voss was born in Aarhus in 1950. She studied the tide laws in Oslo. "
    "Voss wrote on the tide laws of the harbour. However, she left the harbour court over the tide laws. "
    "This led to new tide laws for the harbour court. Gulls nest there. "
    "Voss chaired the court. Her book on the tide laws of the harbour court won a prize."
)


@pytest.fixture(scope="module")
def summarizer():
    return Summarizer.load()


def article_of(text, title=None):
    return split_document(Document(text, title=title), english(SummarySettings())).article


@pytest.mark.parametrize(
    ("sentence", "needed"),
    [
        ("However, the pier fell.", 1),
        ("The pier, however, fell.", 1),
        ("As a result the pier fell.", 1),
        ("Two years later, the pier fell.", 1),
        ("This led to a flood.", 1),
        ("Storms broke these piers.", 1),
        ("It fell in May.", 1),
        ("They fell in May.", 1),
        ("She left.", 0),
        ("In 1950 her boat sank.", 0),
        ("The old stone pier of the town fell that year.", 1),
        ("Storms, tides, ships, ice, worms, rot and rust broke this pier.", 1),
        ("Storms, tides, ships, ice, worms and rot broke a pier, and this pier sank.", NONE),
        ("The storm also broke a pier.", 1),
        ("In October she left.", 0),
        ("The pier, also known as Tin, fell.", NONE),
        ("For the reasons above, piers fall.", 1),
        ("This paper is about piers.", NONE),
        ("It is clear that piers fall.", NONE),
        ("It is hard to build piers.", NONE),
        ("In addition to piers, the town has boats.", NONE),
        ("As a result of the storm, the pier fell.", NONE),
        ("Boats such as skiffs sank.", NONE),
        ("When she came, Ida was late.", NONE),
        ("Voss sold her boat.", NONE),
        ("Boats lose their sails.", NONE),
    ],
)
def test_what_a_sentence_needs(sentence, needed):
    article = article_of(f"The judge was Ida Voss. The storm came. {sentence}")
    assert find_references(article).needs.tolist() == [NONE, NONE, needed]


def test_a_second_point_needs_the_first():
    article = article_of("Piers matter. First, boats land. Nets dry. Secondly, gulls nest.")
    assert find_references(article).needs.tolist() == [NONE, NONE, NONE, 1]


def test_a_run_of_pronouns_needs_only_the_name():
    article = article_of("Tin Cup is a café. It serves soup. It opened in 1950. Its owner is old.")
    assert find_references(article).needs.tolist() == [NONE, 0, 0, 0]


@pytest.mark.parametrize(
    ("title", "text", "named"),
    [
        (
            "Ida Voss (judge)",
            "Rain fell. Snow fell. Voss came. Odo Voss left. The Voss Prize is new. Ida Voss sang.",
            [2, 5],
        ),
        (None, "Ida Voss is a judge. Voss is old. Rain fell.", [0]),
        ("Harbour seal", "The harbour seal is a mammal. Pups swim.", [0]),
        ("Why piers fall down", "Piers are old. Storms are strong.", None),
        ("Ida McBrell", "Rain fell. Snow fell. McBrell came.", [2]),
        (None, "It is a pier. Storms are strong.", None),
    ],
)
def test_the_sentences_that_name_the_entity(title, text, named):
    subject = find_subject(article_of(text, title))
    assert (subject and subject.named.nonzero()[0].tolist()) == named


@pytest.mark.parametrize(
    "length", [*({"max_sentences": n} for n in range(1, 7)), *({"max_words": n} for n in range(8, 60, 5))]
)
def test_a_summary_opens_with_the_name_and_leaves_no_reference_open(summarizer, length):
    (summary,) = summarizer.transform([{"title": "Ida Voss", "text": LIFE}], **length)
    assert "Voss" in summary.sentences[0].text
    assert all(LIFE.startswith(one.text, one.start) and one.changes is None for one in summary.sentences)
    needed = {
        "She studied": "was born",
        "However": "Voss wrote",
        "This led": "However",
        "Her book": "chaired",
    }
    assert all(earlier in summary.text for later, earlier in needed.items() if later in summary.text)


def test_a_whole_sentence_that_leans_is_better_than_a_cut_one(summarizer):
    text = "Ida Voss is a Danish poet who lives in Aarhus and writes. She won a prize."
    assert summarizer.transform([text], max_words=5)[0].text == "She won a prize."


def test_a_trained_summarizer_stands_alone_only_if_asked(corpus):
    text = "Besides gilby dunton. Notably this fenmar corwick."
    trained = Summarizer(threads=1).fit(corpus)
    assert trained.transform([text], max_sentences=1)[0].text.startswith("Notably")
    trained.settings.stand_alone = True
    assert trained.transform([text], max_sentences=1)[0].text.startswith("Besides")


def resolved(summarizer, monkeypatch, text, chosen, title="Ida Voss"):
    monkeypatch.setattr("eatm.summaries.drawing_up.Chooser.choose", lambda *_: chosen)
    return summarizer.transform([{"title": title, "text": text}], resolve=True)[0]


@pytest.mark.parametrize(
    ("chosen", "text"),
    [
        ([4], "Voss left the harbour court over the tide laws."),
        (
            [3, 4],
            LIFE[LIFE.index("Voss wrote") : LIFE.index(" This led")],
        ),
        (
            [1, 8],
            "Ida Voss was born in Aarhus in 1950. "
            "Voss's book on the tide laws of the harbour court won a prize.",
        ),
    ],
)
def test_resolving_changes_only_what_lacks_its_sentence_and_marks_it(summarizer, monkeypatch, chosen, text):
    summary = resolved(summarizer, monkeypatch, LIFE, chosen)
    assert summary.text == text
    for sentence in summary.record()["sentences"]:
        own = LIFE[sentence["start"] :]
        for change in sentence.get("changes", ()):
            assert LIFE.startswith(change["original"], change["start"])
            own = own.replace(change["original"], change["replacement"], 1)
        assert own.startswith(sentence["text"])


@pytest.mark.parametrize(
    ("title", "text", "last"),
    [
        ("Ida Voss", "Voss came. Rain fell. But the pier held.", "The pier held."),
        ("Ida Voss", "Voss came. Voss's aunt was a judge. She left.", "She left."),
        ("Ida Voss", "She came. Voss married Odo Brell. He left.", "He left."),
        ("Ida Voss", "Voss came. Voss hired Eva Brell. She left.", "She left."),
        ("Acme", "Acme is a firm. Acme makes the Rocket. It flies.", "It flies."),
        ("Acme", "Acme is a firm. Rain fell. So called experts came.", "So called experts came."),
        ("Acme", "Acme is a firm. Rain fell. And so, the roof fell.", "The roof fell."),
        ("Ida Voss", "Voss came. Eva Brell met Voss. She left.", "She left."),
        ("Tin Cup", "The Tin Cup is a café. It is old. Its soup is hot.", "The Tin Cup's soup is hot."),
    ],
)
def test_only_the_entitys_own_pronoun_gets_its_name(summarizer, monkeypatch, title, text, last):
    assert resolved(summarizer, monkeypatch, text, [2], title).text == last


def test_the_semantic_model_reads_embeddings(article):
    pytest.importorskip("sentence_transformers")
    summary, empty = Summarizer.load("semantic").transform([article, "..."], explain=True)
    assert summary.text.startswith("The harbour of Velmora reopened") and empty.text == ""
    assert any(reason.feature == "gist" and reason.weight for reason in summary.sentences[0].explanation)
