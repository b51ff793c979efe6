import csv
import gc
import json
import shutil
from dataclasses import replace
from itertools import count, islice

import pytest
import yaml

from eatm import EatmError, EatmWarning, Summarizer, Template, TemplateLearner
from eatm.cli.main import main
from eatm.tables import applier, tally
from eatm.text import parsing

FULL = {
    "id": "full",
    "title": "Blue Ladle",
    "text": "Blue Ladle is a restaurant in Denver. "
    "It was founded by Nora Quill in 1988. It serves soup and pie.",
}
SHORT = {"id": "short", "title": "Tin Cup", "text": "Tin Cup was founded by Gil Marsh in 2001."}
TYPED = "aspects:\n- name: menu\n  words: [serve]\n  patterns:\n  - ENT serves {dish}\n- name: prizes\n"


def load(path):
    return TemplateLearner.load(path, threads=1)


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def edit(run, change):
    """`change` gets the aspects by name, and returns those to keep."""
    content = yaml.safe_load((run / "template.yaml").read_bytes())
    content["aspects"] = change({aspect["name"]: aspect for aspect in content["aspects"]})
    (run / "template.yaml").write_text(yaml.safe_dump(content))
    return load(run)


def aspect_names(learner, description):
    names = {aspect.id: aspect.name for aspect in learner.template_.aspects} | {None: None}
    return [names[sentence.aspect] for sentence in description.sentences()]


def test_transform_gives_aspects_roles_facts_and_gaps(run):
    learner = load(run)
    full, short = learner.transform([FULL, SHORT])
    assert aspect_names(learner, full) == ["kind", "origin", "menu"]
    last = full.sentences()[2]
    assert list(zip(last.words, last.roles, strict=True))[:2] == [("It", "entity"), ("serves", "aspect")]
    assert [fact.value for fact in last.facts] == ["soup", "pie"]
    assert full.infobox["founder"] == ["Nora Quill"]
    assert (full.missing_aspects, set(short.missing_aspects)) == ((), {"kind", "menu"})
    assert "Gil Marsh" in repr(short)
    assert gc.isenabled()


def test_a_result_does_not_depend_on_its_batch(run, diners, monkeypatch):
    documents = [*diners[:3], FULL, SHORT]
    together = list(load(run).transform(documents))
    monkeypatch.setattr(applier, "_CHARACTERS_AT_ONCE", 1)
    assert list(load(run).transform(documents)) == together


def test_an_endless_input_is_read_only_as_far_as_asked(run, monkeypatch):
    monkeypatch.setattr(parsing, "_DOCUMENTS_IN_FLIGHT", 4)
    monkeypatch.setattr(applier, "_DOCUMENTS_AT_ONCE", 4)
    numbers = count()
    results = load(run).transform({**SHORT, "id": number} for number in numbers)
    assert [one.document.id for one in islice(results, 6)] == list(range(6))
    assert next(numbers) == 8


def test_the_command_keeps_every_row_and_its_facts_point_at_the_text(run, tmp_path, capsys, monkeypatch):
    rows = [["Ref", "Name", "Description"], ["=1", FULL["title"], FULL["text"]], ["2", "Gone", ""]]
    rows.append(["3", "Tin Cup", "Tin Cup does not serve soup. Nobody knows why."])
    with (tmp_path / "more.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    out = tmp_path / "out"
    monkeypatch.setattr("sys.argv", ["eatm"])
    main(["apply", f"template={run}", f"input={tmp_path / 'more.csv'}", f"out={out}", "threads=1"])
    assert "3 documents" in capsys.readouterr().out

    with (out / "facts.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert list(table[0])[:3] == rows[0]
    assert [(row["Ref"], row["founder"]) for row in table] == [("'=1", "Nora Quill"), ("2", ""), ("3", "")]
    patterns = {
        one.id: (aspect.id, one.text) for aspect in load(run).template_.aspects for one in aspect.patterns
    }
    facts = lines(out / "facts.jsonl")
    for fact in facts:
        assert " ".join(fact) == "doc aspect pattern slot type value start sentence qualifier confidence end"
        assert fact["doc"] == 0 and FULL["text"].startswith(fact["value"], fact["start"])
        aspect, text = patterns[fact["pattern"]]
        assert aspect == fact["aspect"] and f"{{{fact['slot']}}}" in text
    assert [line["doc"] for line in lines(out / "sentences.jsonl")] == [0, 0, 0, 2, 2]
    assert [len(line["missing_aspects"]) for line in lines(out / "documents.jsonl")][:2] == [0, 3]
    assert {"text": "Nobody knows why.", "count": 1} in lines(out / "unmatched.jsonl")
    metrics = json.loads((out / "metrics.json").read_text())
    assert (metrics["facts"], metrics["matched_share"]) == (len(facts), 3 / 5)
    assert "Nora Quill" in (out / "report.html").read_text(encoding="utf-8")


def test_renaming_reordering_and_merging(run):
    learner = edit(
        run, lambda a: [a["menu"] | {"name": "basics"}, a["origin"], a["kind"] | {"name": "basics"}]
    )
    menu, origin, _ = (aspect.id for aspect in learner.template_.aspects)
    full, short = learner.transform([FULL, SHORT])
    assert [sentence.aspect for sentence in full.sentences()] == full.aspects == [menu, origin, menu]
    assert {fact.aspect for fact in full.facts} == {menu, origin}
    assert short.missing_aspects == ("basics",)


def test_a_deleted_aspect_leaves_its_sentences_to_patterns_or_to_none(run):
    typed = {"name": "food", "patterns": ["ENT serves {dish}"]}
    learner = edit(run, lambda aspects: [aspects["origin"], typed])
    (full,) = learner.transform([FULL])
    assert aspect_names(learner, full) == [None, "origin", "food"]
    assert full.infobox["dish"] == ["soup", "pie"]
    assert "Denver" not in {fact.value for fact in full.facts}
    (summary,) = Summarizer.load(stand_alone=False).transform([FULL], template=learner)
    assert summary.arranged()[-1].text == "Blue Ladle is a restaurant in Denver."
    (summary,) = Summarizer.load().transform([FULL], template=learner)
    assert [section.name for section in summary.sections] == ["other", "origin", "food"]


def test_a_renamed_and_retyped_slot(run):
    path = run / "template.yaml"
    text = path.read_text().replace("{founder}", "{chef}")
    path.write_text(text.replace("name: founder, type: person", "name: chef, type: organisation"))
    (short,) = load(run).transform([SHORT])
    assert ("chef", "organisation", "Gil Marsh") in [
        (fact.slot, fact.type, fact.value) for fact in short.facts
    ]


def test_facts_need_no_model(run, tmp_path):
    copied = shutil.copy(run / "template.yaml", tmp_path / "copy.yaml")
    (alone,), (beside,) = load(copied).transform([FULL]), load(run).transform([FULL])
    assert alone.facts == beside.facts and alone.aspects == beside.aspects

    (tmp_path / "typed.yaml").write_text(TYPED)
    (full,) = load(tmp_path / "typed.yaml").transform([FULL])
    assert (full.infobox, full.missing_aspects) == ({"dish": ["soup", "pie"]}, ("prizes",))
    assert full.sentences()[2].roles == ("entity", "aspect", "document", "stop", "document", "stop")


def test_a_typed_pattern_that_matches_nothing_is_named(tmp_path):
    (tmp_path / "typed.yaml").write_text(f"{TYPED}  patterns:\n  - ENT won {{prize}}\n")
    with pytest.warns(EatmWarning, match=r"matched nothing: 'ENT won \{prize\}'\. "):
        load(tmp_path / "typed.yaml").apply([FULL], tmp_path / "facts")


def test_another_runs_model_is_not_used(run):
    with pytest.warns(EatmWarning, match="model is not used"):
        learner = edit(run, lambda aspects: [one | {"words": ["goal"]} for one in aspects.values()])
    assert "founder" in next(learner.transform([SHORT])).infobox


def test_another_pipeline_is_warned_of(run):
    manifest = json.loads((run / "model/model.json").read_text())
    manifest["preprocessing"]["parser"] = "en_core_web_sm-0.1"
    (run / "model/model.json").write_text(json.dumps(manifest))
    with pytest.warns(EatmWarning, match="learned with en_core_web_sm-0.1"):
        next(load(run).transform([SHORT]))


@pytest.mark.parametrize("documents", [[], ["", " "], ["..."], [{"text": "a", "sentences": [""]}]])
@pytest.mark.filterwarnings("ignore::eatm.errors.EatmWarning")
def test_a_batch_without_words(run, tmp_path, documents):
    metrics = load(run).apply(documents, tmp_path / "out")
    assert (metrics["documents"], metrics["facts"]) == (len(documents), 0)


def test_the_papers_slots_are_filed_under_their_types(tmp_path):
    slots = "[{name: null, type: date}]"
    (tmp_path / "template.yaml").write_text(
        f"{TYPED}  patterns:\n  - text: ENT opened in ?\n    slots: {slots}\n"
    )
    with pytest.warns(EatmWarning, match="matched nothing"), pytest.warns(EatmWarning, match="no names"):
        load(tmp_path).apply(["It opened in 1931."], tmp_path)
    table = (tmp_path / "facts.csv").read_text(encoding="utf-8-sig")
    assert table.splitlines() == ["text,dish,date", "It opened in 1931.,,1931"]


def test_apply_replaces_neither_its_input_nor_a_run(run, tmp_path):
    learner, out = load(run), tmp_path / "out"
    learner.apply([FULL], out)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    (tmp_path / "link.csv").symlink_to(out / "facts.csv")
    for source, folder, complaint in [
        (out / "facts.csv", out, "its own input"),
        (tmp_path / "link.csv", out / ".." / "out", "its own input"),
        (out, out / "inner", "within the input"),
        ([FULL], run, "did not write"),
        ([SHORT, 7], out, "Item 1"),
        (tmp_path / "absent.csv", tmp_path / "unmade", "no file"),
    ]:
        with pytest.raises(EatmError, match=complaint):
            learner.apply(source, folder)
    (tmp_path / "link.csv").unlink()
    assert not (tmp_path / "unmade").exists()
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_an_edited_template_is_kept_wherever_it_is_saved(run, tmp_path):
    learned = load(run)
    learned.save(run)
    edited = edit(run, lambda aspects: [aspects["menu"]])
    edited.save(tmp_path / "copy")
    assigned = load(run)
    assigned.template_ = Template(learned.template_.aspects[:2])
    assigned.save(tmp_path / "assigned")
    for folder in (run, tmp_path / "copy", tmp_path / "assigned"):
        with pytest.raises(EatmError, match="overwrite=true"):
            learned.save(folder)
        assert len(load(folder).template_.aspects) < 3
        learned.save(folder, overwrite=True)
        assert load(folder).template_ == learned.template_


def test_an_assigned_template_is_checked_used_and_shown(run, capsys):
    learner = load(run)
    next(learner.transform([SHORT]))
    menu = next(aspect for aspect in learner.template_.aspects if aspect.name == "menu")
    with pytest.raises(EatmError, match="braces"):
        learner.template_ = Template(
            (replace(menu, patterns=(replace(menu.patterns[0], text="ENT has {"),)),)
        )
    learner.template_ = Template((replace(menu, name="<food>"),))
    assert next(learner.transform([SHORT])).missing_aspects == ("<food>",)
    assert "&lt;food&gt;" in learner._repr_html_()
    learner.show()
    assert "ENT serves" in capsys.readouterr().out


def test_unmatched_sentences_are_counted_by_shape_in_bounded_memory(run):
    texts = ["Storms hit Denver in 1950.", "Storms hit New York in 1961."]
    first, second = (one.sentences()[0] for one in load(run).transform(texts))
    unmatched = tally.UnmatchedSentences(capacity=5)
    for number in range(100):
        token = first.sentence.tokens[1]._replace(word=f"verb{number}")
        unmatched.add(replace(first, sentence=first.sentence._replace(tokens=(token,)), roles=("aspect",)))
        if number >= 50:
            unmatched.add(second if number % 2 else first)
    assert unmatched.commonest()[0] == (texts[0], 50)
    assert len(unmatched.commonest()) <= 10


def test_a_sentences_line_is_its_record(run):
    learner = TemplateLearner.load(run)
    text = 'Tin "Cup" \\ café\u2028was founded by Gil\tMarsh.'
    for description in learner.transform([{"id": 'a"b', "text": text}, {"id": 7, "text": text}]):
        for sentence in description.sentences():
            for one in (sentence, replace(sentence, aspect=None)):
                line = json.loads(one.json_line())
                assert (line["doc"], line["text"], line["aspect"]) == (one.document.id, one.text, one.aspect)
                assert [token["text"] for token in line["tokens"]] == list(one.words)
                assert one.json_line() == json.dumps(line, ensure_ascii=False) + "\n"
