"""The notebook, run without a screen, and its replay as Chromium shows it."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
NOTEBOOK = ROOT / "tools/notebook/course.ipynb"
SOLUTION = (ROOT / "day15_math/basics/01_add_vectors.cu").read_text()
HOSTILE = '// "></iframe><script>document.title = "ran"</script> {ROOT} $HOME é'
WRONG = f"{HOSTILE}\n{SOLUTION.replace('b[i];', 'b[i + 1];')}"

# Stands in for Colab, whose Drive is then an ordinary folder.
COLAB = """
import sys, types
colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules["google"] = types.ModuleType("google")
colab.drive = types.SimpleNamespace(mount=lambda folder: print("mounted", folder))
"""


def execute(notebook, folder, workspace):
    """Runs in a process of its own, since Playwright has this one's event loop."""
    file = workspace.parent / "run.ipynb"
    nbformat.write(notebook, file)
    script = (
        "import nbclient, nbformat, sys; notebook = nbformat.read(sys.argv[1], 4);"
        "nbclient.NotebookClient(notebook, allow_errors=True).execute();"
        "nbformat.write(notebook, sys.argv[1])"
    )
    environment = {**os.environ, "COURSE_EXERCISES": str(workspace)}
    subprocess.run([sys.executable, "-c", script, file], cwd=folder, env=environment, check=True)
    return [cell for cell in nbformat.read(file, 4).cells if cell.cell_type == "code"]


def text_of(cell):
    return "".join(
        output.get("text") or output.get("evalue") or "".join(output.data.values())
        for output in cell.outputs
    )


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("notebook") / "my work"


@pytest.fixture(scope="module")
def cells(workspace):
    """The notebook's own cells, and after them what a student would add."""
    notebook = nbformat.read(NOTEBOOK, 4)
    added = {
        "wrong": f"%%exercise day15/basics/01\n{WRONG}",
        "right": f"%%exercise day15/basics/01\n{SOLUTION}",
        "next": "%start",
        "unknown": "%%exercise day15/basics/99\nint x;",
        "several": "%%exercise day15/basics\nint x;",
    }
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in added.values()]
    ran = execute(notebook, NOTEBOOK.parent, workspace)
    return dict(zip(["set-up", "lesson", "start", "hint", *added], ran, strict=True))


def test_its_own_cells_run(cells, workspace):
    assert f"Your work is kept in {workspace}." in text_of(cells["set-up"])
    assert "__global__" in text_of(cells["lesson"])
    assert 'src="data:image/svg+xml;base64,' in text_of(cells["lesson"])
    assert "%%exercise day15/basics/01\n/*" in text_of(cells["start"])
    assert "day15/basics/01, hint 1 of" in text_of(cells["hint"])


def test_a_report_names_the_line_of_the_cell(cells):
    line = 1 + next(
        i for i, text in enumerate(cells["wrong"].source.split("\n")) if "b[i + 1]" in text
    )
    assert f"line {line}: in add" in text_of(cells["wrong"])


def test_a_pass_leads_to_the_next_exercise(cells):
    assert "pass\nNext: %start day15/basics/02" in text_of(cells["right"])
    assert "%%exercise day15/basics/02" in text_of(cells["next"])


def test_every_version_is_kept(cells, workspace):
    folder = workspace / "day15/basics"
    assert (folder / "01_add_vectors.cu").read_text() == SOLUTION
    starter, wrong = (file.read_text() for file in sorted((folder / ".history").iterdir()))
    assert "TODO" in starter
    assert wrong == WRONG


def test_a_bad_name_gets_its_cause(cells):
    assert "day15/basics/99" in text_of(cells["unknown"])
    assert "has several exercises" in text_of(cells["several"])


def test_the_replay_works_in_a_cell(cells, browser):
    page = browser.new_page()
    page.set_content(cells["wrong"].outputs[-1].data["text/html"])
    replay = page.frame_locator("iframe")
    assert "out of bounds" in replay.locator(".report").text_content()
    assert replay.locator(".line code").first.text_content() == HOSTILE
    before = replay.locator("#position").text_content()
    replay.locator("#back").click()
    assert replay.locator("#position").text_content() != before
    assert page.title() == ""


def test_in_colab_the_course_is_fetched_and_the_work_goes_to_the_drive(tmp_path):
    origin = tmp_path / "origin"
    (origin / "tools/notebook").mkdir(parents=True)
    (origin / "tools/notebook/course_magics.py").write_text(
        "import os\ndef load_ipython_extension(shell): print(os.environ['COURSE_EXERCISES'])\n"
    )
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "A course"]):
        subprocess.run([*git, *words], check=True)

    notebook = nbformat.read(NOTEBOOK, 4)
    set_up = notebook.cells[1].source
    sources = [COLAB, set_up, set_up.replace('ADDRESS = ""', f"ADDRESS = {origin.as_uri()!r}")]
    notebook.cells = [nbformat.v4.new_code_cell(source) for source in sources]
    _, without_address, with_address = execute(notebook, tmp_path, tmp_path / "unused")
    assert "Fill in ADDRESS" in text_of(without_address)
    assert "mounted /content/drive\n/content/drive/MyDrive/cuda_course" in text_of(with_address)
