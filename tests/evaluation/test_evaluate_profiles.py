import shutil
import sys

import pytest

from apikin_builder import sample
from apikin_builder.build import build_index
from apikin_builder.settings import Settings
from tests.evaluation.test_evaluate import QUERIES, report_of, run, write_set

# Four groups of five identical towns, so that four clusters can fall only one way.
SIGHTS = ("church", "cathedral", "beach", "lake")
TAXONOMY = (
    "child,parent\ncathedral,church\nchurch,building\nbeach,nature\nlake,nature\n"
    "building,sight\nnature,sight\n"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("towns")
    towns = "".join(f"{sight} town {n},{sight}\n" for sight in SIGHTS for n in range(5))
    (folder / "catalog.csv").write_text(f"name,sights\n{towns}")
    (folder / "taxonomy.csv").write_text(TAXONOMY)
    (folder / "profiles.csv").write_text("profile,sights\npilgrim,church\n$\\x$\x1b[2J,beach\n")
    return folder


@pytest.fixture(scope="module")
def index(folder):
    settings = Settings(taxonomy=folder / "taxonomy.csv", clusters=4)
    build_index([folder / "catalog.csv"], folder / "index", settings)
    return folder / "index"


def test_the_grid_finds_planted_groups(folder, index):
    pilgrim = report_of(folder, "--index", index)["profiles"][0]
    cells = {(c["clusters"], c["max_distance"], c["n"]): c for c in pilgrim["grid"]}
    assert len(cells) == 90
    assert pilgrim["best"] == cells[1, 0.1, 5]
    assert pilgrim["best"]["f1"] == 1
    assert (cells[1, 0.5, 10]["precision"], cells[1, 0.5, 10]["recall"]) == (1, 0.5)
    assert (cells[3, 0.5, 10]["recommended"], cells[3, 0.5, 10]["f1"]) == (10, 1)
    assert cells[3, 0.5, 30]["ideal"] == pilgrim["full_scan_distances"] == 20
    assert [work["total"] for work in pilgrim["distances"]] == [4 + 5, 4 + 10, 4 + 15]


def test_a_folder_its_parts_and_its_index_give_one_report(folder, index):
    report = report_of(folder, "--clusters", 4)
    assert report["taxonomy"] == "taxonomy.csv"
    assert report == report_of(folder, "--index", index)
    parts = ("--profiles", folder / "profiles.csv", "--taxonomy", folder / "taxonomy.csv")
    assert report == report_of(folder / "catalog.csv", *parts, "--clusters", 4)


def test_a_given_taxonomy_wins_and_the_grid_stops_at_the_clusters_built(folder, tmp_path):
    (tmp_path / "other.csv").write_text(TAXONOMY)
    report = report_of(folder, "--taxonomy", tmp_path / "other.csv", "--clusters", 2)
    assert report["taxonomy"] == "other.csv"
    assert {cell["clusters"] for cell in report["profiles"][0]["grid"]} == {1, 2}


def test_a_judged_set_uses_its_taxonomy_too(tmp_path):
    shutil.copytree(sample.CATALOG, tmp_path / "catalog")
    shutil.copy(sample.TAXONOMY, tmp_path)
    write_set(tmp_path, QUERIES[:1], [("weather", "daily-forecast")])
    assert "Taxonomy: taxonomy.ttl" in run(tmp_path).stdout


def test_names_stay_text_in_the_table_and_the_plot(folder, index, tmp_path):
    output = run(folder, "--index", index, "--plot", tmp_path / "f1.svg").stdout
    assert "Profile 'pilgrim': best F1 1.00 (clusters 1, distance 0.1, n = 5)" in output
    assert "\x1b" not in output
    assert "Profile 'pilgrim', 3 clusters" in (tmp_path / "f1.svg").read_text()


def test_a_plot_without_matplotlib_says_what_to_install(folder, index, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "apikin[plot]" in run(folder, "--index", index, "--plot", tmp_path / "f1.png").stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--plot", "f1.doc"], "end the name in .png"),
        (["--plot", "absent/f1.png"], "cannot write"),
        (["--profiles", "absent.csv"], "cannot read"),
        (["--profiles", "typo.csv"], "profile 'a': "),
        (["--sweep"], "apply to judged queries"),
        (["--at", 5], "apply to judged queries"),
    ],
)
def test_mistakes_are_explained(folder, index, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "typo.csv").write_text("profile,sights\na,churhc\n")
    result = run(folder, "--index", index, *options)
    assert result.exit_code != 0
    assert message in result.stderr
