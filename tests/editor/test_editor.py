"""After `start`, an editor understands every starter and solution."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
WARNING = 2


class Clangd:
    def __init__(self):
        self.process = subprocess.Popen(
            [os.environ.get("CLANGD", "clangd"), "--background-index=false", "--log=error"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.ask("initialize", {"capabilities": {}})

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        length = int(self.process.stdout.readline().split()[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def ask(self, method, params):
        self.send(method, params, id=1)
        while "result" not in (message := self.receive()):
            pass
        return message["result"]

    def open(self, file, text=None):
        """Returns the file's errors and warnings."""
        document = {"uri": file.as_uri(), "languageId": "cuda", "version": 1}
        self.send(
            "textDocument/didOpen", {"textDocument": {**document, "text": text or file.read_text()}}
        )
        while (found := self.receive().get("params", {})).get("version") != 1:
            pass
        return [
            f"{file.name}:{each['range']['start']['line'] + 1}: {each['message']}"
            for each in found["diagnostics"]
            if each["severity"] <= WARNING
        ]

    def close(self, file):
        self.send("textDocument/didClose", {"textDocument": {"uri": file.as_uri()}})


@pytest.fixture
def clangd():
    server = Clangd()
    yield server
    server.process.kill()


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my work")
    days = [day.name[:5] for day in sorted(ROOT.glob("day[0-9]*"))]
    for name in [ROOT / "teaching/histogram", *days, "challenges"]:
        environment = {**os.environ, "COURSE_EXERCISES": str(folder)}
        subprocess.run([ROOT / "course", "start", name], env=environment, check=True)
    return folder


def problems_in(clangd, files):
    """Each file gets a mistake at its end, which shows that clangd has read that far."""
    found = []
    for file in files:
        *others, last = clangd.open(file, file.read_text() + "int planted = undeclared_name;\n")
        assert "undeclared_name" in last
        found += others
        clangd.close(file)
    return found


def test_no_starter_has_an_error(clangd, workspace):
    starters = sorted(workspace.rglob("*.cu"))
    assert len(starters) > 60
    assert problems_in(clangd, starters) == []


def test_no_solution_has_an_error(clangd, workspace):
    patterns = ["day*/*/[0-9][0-9]_*.c", "day*/*/[0-9][0-9]_*.cu", "day*/challenges/*/solution.cu"]
    solutions = sorted(file for pattern in patterns for file in ROOT.glob(pattern))
    assert len(solutions) > 80
    assert problems_in(clangd, solutions) == []


def test_a_mistake_is_shown(clangd, workspace):
    file = workspace / "day17/transpose/03_padding.cu"
    text = file.read_text().replace("job.rows", "job.height", 1)
    (found,) = clangd.open(file, text)
    assert "'height'" in found


@pytest.mark.parametrize(
    ("name", "field"),
    [("day17/transpose/03_padding.cu", "columns"), ("day16/fwt/04_shuffles.cu", "scale")],
)
def test_the_fields_of_a_job_are_offered(clangd, workspace, name, field):
    file = workspace / name
    before = file.read_text().partition(" job.")[0] + " job."
    position = {"line": before.count("\n"), "character": len(before.rpartition("\n")[2])}
    clangd.open(file)
    offered = clangd.ask(
        "textDocument/completion", {"textDocument": {"uri": file.as_uri()}, "position": position}
    )
    assert field in [item["insertText"] for item in offered["items"]]


def test_the_commands_for_vs_code_compile(workspace, tmp_path):
    settings = json.loads((workspace / ".vscode/settings.json").read_text())
    database = settings["C_Cpp.default.compileCommands"].replace(
        "${workspaceFolder}", str(workspace)
    )
    commands = {
        entry["file"]: entry["arguments"] for entry in json.loads(Path(database).read_text())
    }
    assert {str(file) for file in workspace.rglob("*.cu")} <= set(commands)
    for name in ["day16/fwt/04_shuffles.cu", "histogram.cu"]:
        subprocess.run([*commands[str(workspace / name)], "-o", tmp_path / "object"], check=True)


def test_a_students_own_settings_stay(tmp_path):
    (tmp_path / ".clangd").write_text("# mine\n")
    environment = {**os.environ, "COURSE_EXERCISES": str(tmp_path)}
    subprocess.run([ROOT / "course", "start"], env=environment, check=True)
    assert (tmp_path / ".clangd").read_text() == "# mine\n"
