import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from bidloom.cli import ask, bidloom
from bidloom.cli import library as library_command
from bidloom.errors import BadInput
from tests.library.helpers import write


@pytest.fixture
def run(library, monkeypatch):
    for module in (ask, library_command):
        monkeypatch.setattr(module, "services", lambda: SimpleNamespace(library=library))
    return lambda *words, **options: CliRunner().invoke(bidloom, list(map(str, words)), **options)


@pytest.fixture
def folder(tmp_path):
    bid = "Prepared for: Oakhurst College\n\nWe will paint the gates."
    return write(tmp_path / "firm", {"oak/proposal.md": bid, "doors.md": "Doors are locked."})


def test_add_list_show_and_remove(run, folder):
    assert "nothing changed" in run("library", "add", "--dry-run", folder).stdout
    assert "empty" in run("library", "list").stderr
    assert "customer Oakhurst College (guessed)" in run("library", "add", folder).stdout
    assert run("library", "add", folder).stdout == "2 unchanged.\n"
    assert "We will paint the gates." in run("library", "show", "oak").stdout
    assert run("library", "remove", "oak").stdout == "Removed oak\n"
    assert [entry["id"] for entry in json.loads(run("library", "list", "--json").stdout)] == [
        "doors"
    ]


def test_an_unreadable_file_is_reported_and_the_rest_added(run, folder, library):
    result = run("library", "add", write(folder, {"scan.pdf": "not a PDF"}))
    assert result.exit_code == 1
    assert "Failed firm/scan.pdf: " in result.stderr
    assert len(library.entries()) == 2


def test_ask_answers_a_batch_line_by_line(run, folder):
    run("library", "add", folder)
    batch = (
        '{"id": 7, "question": "Are doors locked?"}\r\n\r\n{"id": "b", "question": "Is tea free?"}'
    )
    output = run("ask", "--batch", "-", input=batch.encode("utf-8-sig")).stdout
    yes, gap = map(json.loads, output.splitlines())
    assert (yes["id"], yes["status"], gap["id"], gap["status"]) == (7, "answered", "b", "gap")
    assert yes["evidence"][0]["document"] == "firm/doors.md"
    assert len(gap["evidence"]) == 2
    assert "Answered: " in run("ask", "--text", "Are doors locked?").stdout


def test_ask_names_the_line_that_it_cannot_read(run):
    error = run("ask", "--batch", "-", input='{"question": "Why?"}\n{"id": 2}').exception
    assert isinstance(error, BadInput)
    assert "Line 2" in str(error)
    assert run("ask").exit_code == 2
