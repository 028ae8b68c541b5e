"""The commands of course.ipynb: `%start`, `%%exercise`, `%hint` and `%lesson`.

Each calls `./course`, so a notebook's work is in the same files as a terminal's.
"""

import base64
import html
import os
import re
import subprocess
import tempfile
from datetime import datetime
from pathlib import Path

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class
from IPython.display import display

ROOT = Path(__file__).resolve().parents[2]
REPLAY_HEIGHT = 760


def course(*arguments: str) -> subprocess.CompletedProcess[str]:
    """Runs a command. It gets no terminal, so it installs what is missing without asking."""
    return subprocess.run(
        [ROOT / "course", *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def output_of(*arguments: str) -> str:
    """Like course(), for a command that must succeed."""
    ran = course(*arguments)
    if ran.returncode != 0:
        raise UsageError(ran.stderr.strip())
    return ran.stdout


def show(kind: str, text: str) -> None:
    display({f"text/{kind}": text}, raw=True)  # type: ignore[no-untyped-call]


def file_of(exercise: list[str]) -> Path:
    """The student's file, which is the starter if there was none. No ID means the next exercise."""
    files = output_of("start", "--", *exercise).splitlines()
    if len(files) != 1:
        raise UsageError(f"'{exercise[0]}' has several exercises. Name one of them.")
    return Path(files[0])


def field(file: Path, name: str) -> str:
    """A field of the heading that `start` writes, such as its `Lesson`."""
    found = re.search(rf"^ \* {name}: +(.*)$", file.read_text(errors="replace"), re.MULTILINE)
    if found is None:
        raise UsageError(f"{file} has lost the line '{name}:' of its heading.")
    return found[1]


def save(file: Path, text: str) -> None:
    """Running an old cell must not cost newer work, so the file's last version is put aside."""
    if file.read_bytes() == text.encode():
        return
    history = file.parent / ".history"
    history.mkdir(exist_ok=True)
    (history / f"{file.name}.{datetime.now():%Y-%m-%d.%H%M%S.%f}").write_bytes(file.read_bytes())
    file.write_bytes(text.encode())


def with_lines_of_cell(report: str, file: Path) -> str:
    """The cell's first line is not in the file, so the file's lines come one later there."""
    names = "|".join(re.escape(name) for name in (str(file), os.path.relpath(file)))
    return re.sub(
        rf"(?:{names})(?::(\d+)|\((\d+)\))",
        lambda found: f"line {int(found[1] or found[2]) + 1}",
        report,
    )


def with_pictures(page: Path) -> str:
    """A lesson's Markdown with its pictures in it, since a notebook cannot reach their files."""

    def embed(found: re.Match[str]) -> str:
        picture = base64.b64encode((page.parent / found[2]).read_bytes()).decode()
        return f'<img alt="{html.escape(found[1])}" src="data:image/svg+xml;base64,{picture}">'

    return re.sub(r"!\[([^]]*)\]\(([^)]*\.svg)\)", embed, page.read_text())


@magics_class
class CourseMagics(Magics):
    @line_magic
    def start(self, line: str) -> None:
        """%start [ID]: puts your file of an exercise, or its starter, into a new cell."""
        file = file_of(line.split())
        exercise = line.strip() or field(file, "Check it").removeprefix("./course check ")
        cell = f"%%exercise {exercise}\n{file.read_text(errors='replace')}"
        assert self.shell is not None
        self.shell.set_next_input(cell)
        # Colab and VS Code add no cell when they are asked to.
        show(
            "html",
            "<details><summary>If no new cell has appeared below, copy this into one.</summary>"
            f'<pre style="user-select: all">{html.escape(cell)}</pre></details>',
        )

    @cell_magic
    def exercise(self, line: str, cell: str) -> None:
        """%%exercise ID: saves the cell as your file, checks it, and shows its replay."""
        if len(line.split()) != 1:
            raise UsageError("Name one exercise, as in: %%exercise day15/basics/01")
        file = file_of(line.split())
        save(file, cell)
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "replay.html"
            ran = course("check", f"--replay={page}", "--", line.strip())
            if ran.returncode > 1:
                raise UsageError(ran.stderr.strip())
            report = ran.stdout.replace(f"Wrote the replay '{page}'.\n", "")
            report = re.sub(r"\./course (?:start|check) ", "%start ", report)
            print(with_lines_of_cell(report, file), end="")
            show(
                "html",
                f"<details{' open' if ran.returncode != 0 else ''}><summary>The replay</summary>"
                f'<iframe title="The replay" sandbox="allow-scripts" width="100%" '
                f'height="{REPLAY_HEIGHT}" srcdoc="{html.escape(page.read_text())}"></iframe>'
                "</details>",
            )

    @line_magic
    def hint(self, line: str) -> None:
        """%hint [ID]: gives the next hint, by default for the exercise that you have run last."""
        print(output_of("hint", "--", *line.split()), end="")

    @line_magic
    def lesson(self, line: str) -> None:
        """%lesson [ID]: shows the lesson of an exercise, by default of the next one."""
        show("markdown", with_pictures(ROOT / field(file_of(line.split()), "Lesson")))


def load_ipython_extension(shell: InteractiveShell) -> None:
    print("Setting up. The first time, this takes a few minutes.", flush=True)
    ran = course("start")
    print(ran.stderr if ran.returncode != 0 else "", end="")
    shell.register_magics(CourseMagics)
    print(f"Your work is kept in {os.environ.get('COURSE_EXERCISES') or ROOT / 'exercises'}.")
