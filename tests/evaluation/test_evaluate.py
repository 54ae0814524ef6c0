import json
import shutil

import pytest
from click.testing import CliRunner

from apikin_builder import sample
from apikin_builder.build import build_index
from apikin_builder.commands.evaluate import evaluate
from apikin_builder.evaluation.judged import JudgedQuery, load_judged_set
from apikin_builder.evaluation.metrics import mean_scores, standard_scores
from apikin_builder.evaluation.strategies import score_strategies, score_strategy
from apikin_builder.settings import Settings
from apikin_core import engine as engine_module
from apikin_core.engine import Engine

# Model-labelled: a record is relevant to the query about its domain.
QUERIES = [
    {"id": "weather", "text": "weather forecast with temperature, rain and wind"},
    {"id": "payments", "text": "charge a card and refund the payment"},
    {"id": "books", "file": "catalog/quillshelf-bookshop.wsdl"},
]


def write_set(folder, queries, judgments):
    (folder / "queries.jsonl").write_text("\n".join(map(json.dumps, queries)))
    (folder / "qrels.tsv").write_text("".join(f"{query}\t{item}\t1\n" for query, item in judgments))
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judged")
    shutil.copytree(sample.CATALOG, folder / "catalog")
    judgments = [
        (query["id"], json.loads(line)["id"])
        for query in QUERIES
        for line in (sample.CATALOG / f"{query['id']}.jsonl").read_bytes().splitlines()
    ]
    return write_set(folder, QUERIES, judgments)


@pytest.fixture(scope="module")
def index(folder):
    build_index([folder / "catalog"], folder / "index", Settings())
    return folder / "index"


def run(*arguments):
    return CliRunner().invoke(evaluate, list(map(str, arguments)), catch_exceptions=False)


def report_of(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def metrics_of(report):
    return {result["strategy"]: result["metrics"] for result in report["strategies"]}


def test_a_temporary_index_scores_as_a_given_one_does(folder, index):
    built = metrics_of(report_of(folder, "--at", 10, "--at", 5))
    assert built == metrics_of(report_of(folder, "--index", index, "--at", 5, "--at", 10))
    assert " ".join(built["topic-mfi"]) == "P@5 recall@5 nDCG@5 P@10 recall@10 nDCG@10 MAP"
    assert built["topic-mfi"]["P@5"] > 0.4  # chance is about 0.11


def test_stopping_at_the_last_relevant_item_changes_no_score(folder, index, monkeypatch):
    monkeypatch.setattr(engine_module, "STREAM_PAGE", 2)
    engine, queries = Engine.open(index), load_judged_set(folder).queries
    judged, whole = [], []
    for _, query, _ in queries:
        ranking = [item for page in engine.stream(query) for item in page.ids]
        grades = {ranking[0]: 1, ranking[len(ranking) // 2]: 3}
        judged.append(JudgedQuery("q", query, grades))
        whole.append(standard_scores(ranking, grades, [1, 10]))
    result = score_strategy(engine, engine.strategies[0], judged, [1, 10])
    assert result.metrics == mean_scores(whole)


def test_a_strategy_that_refuses_is_skipped_with_its_reason(folder, index):
    engine = Engine.open(index)
    engine.strategies = ("unheard-of", "topic-mfi")
    queries = load_judged_set(folder).queries
    results, skipped = score_strategies(engine, queries, [10], lambda *_: None)
    assert [result.strategy for result in results] == ["topic-mfi"]
    assert "query 'weather': there is no strategy" in skipped["unheard-of"]


def test_the_sweep_agrees_with_an_index_built_at_the_same_setting(folder):
    report = report_of(folder, "--sweep", "--assign", 3, "--minsup", 2)
    cells = {(cell["assign"], cell["minsup"]): cell for cell in report["sweep"]}
    assert list(cells) == [(assign, minsup) for assign in range(2, 11) for minsup in range(1, 7)]
    assert cells[3, 2]["metrics"] == metrics_of(report)["topic-mfi"]
    for (_, minsup), cell in cells.items():
        assert cell["mean_pattern_size"] >= minsup
        assert cell["paper_metrics"]["P@10"] >= cell["metrics"]["P@10"]


def test_the_table_labels_the_papers_definitions(folder, index):
    output = run(folder, "--index", index, "--sweep").stdout
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert "Strategy P@10 recall@10 nDCG@10 MAP ms/query" in lines
    assert "Assign Minsup Patterns Size P@10 recall@10 nDCG@10 MAP P@10* nDCG@10*" in lines
    assert "* The paper's own definitions" in output


def test_what_was_not_scored_is_reported_as_plain_text(tmp_path, index):
    write_set(tmp_path, QUERIES[:2], [("weather", "rain-radar"), ("weather", "[red]\x1b[2Jgone")])
    output = run(tmp_path, "--index", index).stdout
    assert "with nothing relevant: 'payments'" in output
    assert r"not in the index, so missed: '[red]\x1b[2Jgone'" in output


def test_operations_are_judged_at_their_own_level(tmp_path, index):
    query = {"id": "q", "text": "send an SMS text message to a phone", "level": "operation"}
    write_set(tmp_path, [query], [("q", "chirpwire-messages.json#POST /sms")])
    report = report_of(tmp_path, "--index", index)
    assert report["absent_items"] == []
    assert metrics_of(report)["topic-mfi"]["recall@10"] == 1


def test_an_unreadable_query_file_is_an_error_naming_the_query(tmp_path, index):
    (tmp_path / "broken.wsdl").write_text("<definitions")
    write_set(tmp_path, [{"id": "q7", "file": "broken.wsdl"}], [("q7", "refunds")])
    result = run(tmp_path, "--index", index)
    assert result.exit_code == 1
    assert "query 'q7'" in result.stderr


def test_build_options_are_refused_with_a_built_index(folder, index):
    result = run(folder, "--index", index, "--topics", 5)
    assert result.exit_code == 2
    assert "cannot change a built index" in result.stderr
