"""The manual's examples run, against the sample, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from apikin_builder.sample import CATALOG

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
RUN = ("README.md", "queries.md", "overlap.md", "api.md")  # the others need systemd or a cluster
# Installing and downloading are left to CI and to the reader, and one daemon serves them all.
NOT_RUN = re.compile(r"(make|pip|npm|cd|apikin serve|apikin build package)\b")


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.S | re.M)
    return [b for page in PAGES if page.name in RUN for b in pattern.findall(page.read_text())]


def commands():
    lines = (line for block in blocks("sh") for line in block.replace("\\\n", "").splitlines())
    return [line for line in lines if not NOT_RUN.match(line)]


@pytest.fixture(scope="module")
def run(daemon, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    (folder / "server").symlink_to(ROOT / "server")
    shutil.copy(ROOT / "server/apikin_server/draft.yaml", folder)
    shutil.copytree(CATALOG, folder / "path/to/specs")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"APIKIN_ADDRESS": daemon.address, "PATH": path, "no_proxy": "*"}

    def run(shell, example):
        example = example.replace("127.0.0.1:50051", daemon.address)
        command = [shell, "-c", example.replace("127.0.0.1:8080", daemon.http)]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("command", commands(), ids=lambda command: command[:50])
def test_a_command_works(run, command):
    program = command.split()[0]
    if program != "apikin" and not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = run("bash", command)
    assert done.returncode == (1 if "--check" in command else 0), done.stderr
    assert done.stdout.strip() and '"error"' not in done.stdout and "Nothing" not in done.stdout


@pytest.mark.parametrize("program", blocks("python"), ids=lambda program: program[:30])
def test_a_program_works(run, program):
    done = run(sys.executable, program)
    assert done.returncode == 0 and done.stdout, done.stderr


@pytest.mark.parametrize("session", blocks("console"), ids=lambda session: session[:30])
def test_a_shown_answer_is_the_real_one(run, session):
    command, *shown = session.removeprefix("$ ").splitlines()
    printed = iter(" ".join(line.split()) for line in run("bash", command).stdout.splitlines())
    assert all(" ".join(line.split()) in printed for line in shown)  # in order, with gaps


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
