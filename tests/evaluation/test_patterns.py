import csv
import io
import json

import hypothesis
import openpyxl
import pytest
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from eatm import EatmError, EatmWarning, InferenceSettings, PatternSettings, Settings
from eatm.experiments.evaluation import pattern_baselines
from eatm.experiments.evaluation.judge_sheet import write_sheet
from eatm.experiments.evaluation.pattern_baselines import baseline_patterns, verb_scores
from eatm.experiments.evaluation.pool import Entry, Pool, anonymous
from eatm.experiments.evaluation.template_tasks import evaluate_template
from eatm.io.document import Document
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.template import Aspect, Pattern, Template
from eatm.text.parse import ParsedDocument, Sentence, Token, pack

HEADER = ["id", "pattern", "meaningful", "group"]
# Text, methods, our aspects, mark and group.
WORKED = [
    ("ENT was born in ?", ["ours"], [0], "yes", "birth"),
    ("ENT was born", ["BL-1", "BL-2", "ours"], [0, 1], "yes", "birth"),
    ("ENT won ?", ["ours"], [1], "yes", "honours"),
    ("ENT won the émile cup", ["ours"], [1], "yes", "honours"),
    ("ENT the of", ["ours"], [0], "no", "birth"),
    ("ENT died", ["BL-1"], [], "yes", "death"),
    ("may 1920", ["BL-1"], [], "no", ""),
    ("=1+1", ["BL-1"], [], "no", ""),
]


def document(*clauses):
    """Sentences of the form "Ada word object", in which a word in capitals is an auxiliary."""
    text, sentences = "", []
    for clause in clauses:
        words, tokens, start = ["Ada", *clause.split()], [], len(text)
        tags = "PROPN", "AUX" if words[1].isupper() else "VERB", "NOUN"
        for word, tag, relation in zip(words, tags, ("nsubj", "ROOT", "dobj"), strict=True):
            tokens.append(Token(word, len(text), len(text) + len(word), word, tag, tag, 1, relation, ""))
            text += f"{word} "
        sentences.append(Sentence(start, len(text) - 1, tuple(tokens)))
    count = len(clauses)
    roles = [("entity", "aspect", "document")] * count
    return LabelledDocument(
        ParsedDocument(Document(text), pack(sentences)), range(count), roles, [((0, 1),)] * count
    )


def saved_pool(folder, table=WORKED):
    """Write the sheet and its key, and return the rows with the judge's marks."""
    pool = Pool([Entry(*row[:3]) for row in table], {"documents": 3})
    pool.save(folder)
    write_sheet(pool, folder / "sheet.csv")
    return [[*row[:2], *marked[3:]] for row, marked in zip(read(folder)[1:], table, strict=True)]


def read(folder):
    return list(csv.reader(io.StringIO((folder / "sheet.csv").read_text("utf-8-sig"))))


def score(folder, rows, header=HEADER, encoding="utf-8", out=None, **dialect):
    with (folder / "marked.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return evaluate_template("patterns", folder=out, judgements=folder / "marked.csv").metrics()


def figures(metrics, method):
    return [metrics.get(f"patterns.{method}.{key}") for key in ("precision", "recall", "f1")]


def test_filatovas_score_counts_documents_and_leaves_auxiliaries_out():
    documents = [document("won cups", "won races", "WAS tall"), document("Won cups", "sang hymns")]
    assert verb_scores(documents) == pytest.approx({"won": 3 / 4 * 2 / 2, "sang": 1 / 4 * 1 / 2})


def test_baselines_ignore_aspects_and_roles_and_need_three_sentences(monkeypatch):
    monkeypatch.setattr(pattern_baselines, "_TOP_VERBS", 1)
    documents = [
        document("won cups", "sang hymns", "WAS tall", "kept bees", "won cups"),
        document("WAS tall", "won cups", "sang songs", "sold bees", "won races"),
        document("sang hymns", "WAS tall", "ate bees", "kept hens"),
    ]
    found = {name: sorted(texts) for name, texts in baseline_patterns(documents).items()}
    assert found == {
        "BL-1": ["ENT sang", "ENT was tall", "ENT won cups", "bees"],
        "BL-1 with ENT": ["ENT sang", "ENT was tall", "ENT won cups"],
        "BL-2": ["ENT sang"],  # 3 times in 3 documents beats 4 times in 2
    }


@pytest.mark.parametrize(
    ("clause", "subtree"),
    [
        ("ENT ({birth date} – {death}) won the Amber Cup", "ENT ? ? won the amber cup"),
        ("ENT's Ph.D., in {year}", "ENT 's ph.d. in ?"),
        ("ENT didn't sell 1,000 hats", "ENT did n't sell 1,000 hats"),
    ],
)
def test_notation_betrays_no_method(clause, subtree):
    assert anonymous(clause) == anonymous(subtree) == anonymous(anonymous(subtree))


def test_a_shared_wording_is_one_row_and_the_seed_shuffles():
    ours = Template((Aspect(4, "", (), (Pattern("4.1", "ENT won Cups", 2), Pattern("4.2", "ENT {x}", 2))),))
    baselines = {"BL-1": ["ENT won cups", *(f"word{number}" for number in range(20))]}
    first, again, other = (Pool.of(ours, baselines, {}, seed) for seed in (0, 0, 1))
    assert Entry("ENT won cups", ["BL-1", "ours"], [4]) in first.entries and len(first.entries) == 22
    assert first == again and first.entries != other.entries and first.code != other.code


def test_the_sheet_has_only_ids_and_text(tmp_path):
    saved_pool(tmp_path)
    assert (tmp_path / "sheet.csv").read_bytes().startswith(b"\xef\xbb\xbfid,pattern,meaningful,group\r\n")
    assert [row[1:] for row in read(tmp_path)[-2:]] == [["“may 1920”", "", ""], ["“=1+1”", "", ""]]


def test_the_worked_example(tmp_path):
    metrics = score(tmp_path, saved_pool(tmp_path))
    assert figures(metrics, "ours") == pytest.approx([4 / 5, 4 / 5, 4 / 5])
    assert figures(metrics, "BL_1") == pytest.approx([2 / 4, 2 / 5, 4 / 9])
    assert figures(metrics, "BL_2") == pytest.approx([1, 1 / 5, 1 / 3])
    # Aspect 0 has birth twice, and aspect 1 has birth once and honours twice.
    assert [metrics[f"groups.{key}"] for key in ("groups", "patterns", "purity")] == pytest.approx(
        [3, 5, 4 / 5]
    )


@pytest.mark.filterwarnings("ignore::eatm.EatmWarning")
@hypothesis.settings(max_examples=25)
@hypothesis.given(st.lists(st.tuples(st.booleans(), st.sampled_from(["yes", "no", ""])), max_size=12))
def test_the_measures_are_scikit_learns_on_the_judged_rows(tmp_path_factory, drawn):
    drawn, folder = [(True, "no"), (False, "yes"), *drawn], tmp_path_factory.mktemp("pool")
    table = [(f"word{n}", ["ours" if own else "BL-1"], [], mark, "") for n, (own, mark) in enumerate(drawn)]
    truth, found = zip(*((mark == "yes", own) for own, mark in drawn if mark), strict=True)
    expected = precision_recall_fscore_support(truth, found, average="binary")[:3]
    assert figures(score(folder, saved_pool(folder, table)), "ours") == pytest.approx(expected)


@pytest.mark.filterwarnings("error::eatm.EatmWarning")
def test_however_it_is_saved_a_sheet_scores_the_same(tmp_path):
    rows = saved_pool(tmp_path)
    expected = score(tmp_path, rows)
    assert score(tmp_path, rows[::-1], encoding="cp1252", delimiter=";") == expected
    assert score(tmp_path, [HEADER, [], *rows, rows[0]], ["My marks"], "utf-16", delimiter="\t") == expected
    typed = [
        ["a note", group.title(), f" {mark[0].upper()}", text[1:-1], id_.upper()]
        for id_, text, mark, group in rows
    ]
    assert score(tmp_path, typed, ["Notes", "Group", " Meaningful", "PATTERN", "ID"]) == expected
    workbook = openpyxl.Workbook()
    for row in [
        HEADER,
        *([id_, text, mark == "yes", len(group)] for id_, text, mark, group in rows[:5]),
        *rows[5:],
    ]:
        workbook.active.append(row)
    workbook.save(tmp_path / "marked.xlsx")
    assert evaluate_template("patterns", judgements=tmp_path / "marked.xlsx").metrics() == expected


@pytest.mark.parametrize(
    ("alter", "message"),
    [
        (lambda row: [[*row[:2], "", ""]], "without a mark"),
        (lambda row: [[*row[:2], "?", ""]], "without a mark"),
        (lambda row: [], "missing from marked.csv"),
        (lambda row: [[row[0], "ENT was born in Paris", *row[2:]]], "whose pattern was changed"),
        (lambda row: [["", *row[1:]]], "an id that this pool lacks"),
    ],
)
@pytest.mark.filterwarnings("ignore::eatm.EatmWarning")
def test_a_row_without_a_usable_mark_counts_nowhere(tmp_path, alter, message):
    first, *rest = saved_pool(tmp_path)
    with pytest.warns(EatmWarning, match=message):
        metrics = score(tmp_path, [*alter(first), *rest])
    assert figures(metrics, "ours") == pytest.approx([3 / 4] * 3)
    assert (metrics["patterns.ours.patterns"], metrics["patterns.ours.judged"]) == (5, 4)


@pytest.mark.parametrize("blank", ["", "-", "n/a", "NaN", "#REF!"])
def test_groups_are_optional(tmp_path, blank):
    rows = saved_pool(tmp_path)
    assert "groups.purity" not in score(tmp_path, [row[:3] for row in rows], HEADER[:3])
    with pytest.warns(EatmWarning, match="without a group"):
        assert score(tmp_path, [[*rows[0][:3], blank], *rows[1:]])["groups.purity"] == 3 / 4


@pytest.mark.parametrize(
    ("alter", "header", "message"),
    [
        (lambda rows: [[*rows[0][:2], "x", ""]], HEADER, "line 2: 'x' is no mark"),
        (lambda rows: [*rows, [*rows[0][:2], "no", ""]], HEADER, "line 10: .* judged a second time"),
        (lambda rows: [[*row[:2], "", ""] for row in rows], HEADER, "No pattern .* is judged"),
        (lambda rows: [], HEADER, "No row .* has its id"),
        (lambda rows: [["bbbbbb-1", *rows[0][1:]]], HEADER, "key-bbbbbb.json, is neither in out"),
        (list, ["id", "pattern", "ok", "group"], "no column 'meaningful'"),
        (list, ["id", "words", "meaningful", "group"], "no column 'pattern'.*\nGive the judge's sheet"),
        (list, ["id", "pattern", "meaningful", "meaningful"], "two columns 'meaningful'"),
    ],
)
def test_an_unusable_sheet_is_explained(tmp_path, alter, header, message):
    with pytest.raises(EatmError, match=message):
        score(tmp_path, alter(saved_pool(tmp_path)), header)


def test_an_altered_key_is_refused(tmp_path):
    rows = saved_pool(tmp_path)
    (key,) = tmp_path.glob("key-*.json")
    key.write_text(key.read_text("utf-8").replace("BL-2", "ours"), "utf-8")
    with pytest.raises(EatmError, match="damaged"):
        score(tmp_path, rows)


@pytest.mark.filterwarnings("ignore::eatm.EatmWarning")
def test_reruns_keep_marks_and_the_keys_of_earlier_sheets(tmp_path):
    out, settings = (
        tmp_path / "out",
        Settings(inference=InferenceSettings(burn_in=10, samples=2), chains=1, threads=1),
    )
    texts = [f"She was born in {1800 + n}. She tended the lamp. She died in {1870 + n}." for n in range(8)]
    pooled = evaluate_template("patterns", texts, out, settings).metrics()
    sent = [[*row[:2], "yes", "life"] for row in read(out)[1:]]
    assert "“ENT was born in ?”" in [row[1] for row in sent]

    evaluate_template("patterns", texts[1:], out, settings, seed=1)
    assert read(out)[1][0] != sent[0][0]
    judged = score(tmp_path, sent, out=out)
    assert pooled.items() <= judged.items() and judged["patterns.ours.precision"] == 1
    assert judged.items() <= json.loads((out / "metrics.json").read_text()).items()

    marked = (out / "sheet.csv").read_bytes().replace(b",,", b",no,", 1)
    (out / "sheet.csv").write_bytes(marked)
    with pytest.raises(EatmError, match="may hold a judge's marks"):
        evaluate_template("patterns", texts, out, settings)
    assert (out / "sheet.csv").read_bytes() == marked


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (["words"], {}, "task=words is not known"),
        (["aspects"], {}, "needs documents"),
        (["aspects"], {"judgements": "sheet.csv"}, "takes no judgements"),
        (["patterns"], {"judgements": "absent.csv"}, "no file 'absent.csv'"),
        (["patterns", ["A text."]], {}, "Give a folder"),
        (
            ["patterns", ["A text."], "unused"],
            {"patterns": PatternSettings(enabled=False)},
            "nothing to judge",
        ),
    ],
)
def test_a_mistaken_call_is_explained(arguments, keywords, message):
    with pytest.raises(EatmError, match=message):
        evaluate_template(*arguments, **keywords)
