"""Makes the downloads and rosters of gradebook_test.sh, in the current folder.

The arguments are the starter of day17/transpose/03, and the folder of that track's solutions.
"""

import io
import sys
import unicodedata
import zipfile
from pathlib import Path

starter = Path(sys.argv[1]).read_text()
track = Path(sys.argv[2])
right = (track / "03_padding.cu").read_text()
shared_tile = (track / "02_shared_tile.cu").read_text()
short = starter.replace("tile[TILE][TILE]", "tile[TILE][TILE + 2]")
racy = right.replace("__syncthreads();", "")


def variant(text, name):
    return text.replace("tile", name)


def archive(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as out:
        for name, content in files.items():
            out.writestr(name, content)
    return packed.getvalue()


def save(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


canvas = {
    "latestlee_101_900_03_padding-1.cu": variant(right, "mended"),
    "latestlee_101_800_03_padding.cu": racy,
    "headerhal_LATE_102_901_03_padding-2.cu": '#include "side.h"\n'
    + right.replace("TILE + 1", "SIDE"),
    "headerhal_LATE_102_902_side-2.h": "#define SIDE 33\n",
    "zippedzoë_103_903_work.zip": archive(
        {
            "__MACOSX/._03_padding.cu": "rubbish",
            'my "work"/inner.zip': archive({"day17/transpose/03_padding.cu": right}),
        }
    ),
    "copycat_104_904_final.cu": starter.split("*/")[0]
    + "*/ // My own work.\r\n"
    + right.split("*/", 1)[1].replace("    ", "\t").replace("\n", "\r\n"),
    "idleida_105_905_03_padding.cu": starter + "// I will do this later.\n",
    "shortsam_106_906_03_padding.cu": short,
    "escapeeve_107_907_work.zip": archive({"../../escaped.cu": right}),
    "bigben_108_908_work.zip": archive({"03_padding.cu": right, "zeros": bytes(70 << 20)}),
    "brokenbo_109_909_work.zip": "This is no archive.",
    "droppeddan_110_910_03_padding.cu": racy,
    "2024001_111_text.html": "<p>I could not upload.</p>",
    "readme.txt": "",
    "Screenshot_20270102_141500_Chrome.png": "",
    "escapeeve_107_907_notes.tar.gz": "",
    "latestlee_101_950_03_padding-2.cu": starter,
    "l13/03_padding.cu": variant(right, "alone"),
    "Big, Ben/03_padding.cu": variant(right, "emailed"),
}
Path("canvas [1].zip").write_bytes(archive(canvas))
Path("canvas.csv").write_text(
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n    Points Possible,,,,,10\n"
    + "".join(
        f'"{name}",{101 + i}.0,s{i},l{i},A,9\n'
        for i, name in enumerate(
            [
                "Latest, Lee",
                "Header, Hal",
                "Zipped, Zoë",
                "Copy, Cat",
                "Idle, Ida",
                "Short, Sam",
                "Escape, Eve",
                "Big, Ben",
                "Broken, Bo",
            ]
        )
    )
    + '"2024001",111,s11,l11,A,9\n"Copy, Cat",112,s12,l12,B,9\n"=1+1",113,s13,l13,B,9\n'
)

# The IDs of a roster of one's own are not Canvas's, and dates in a name are no IDs at all.
Path("own.csv").write_text("Name,ID\nLee Latest,102\nHal Header,101\n")
dated = ["ada_2027_10_work", "bob_2027_01_02", "cy_20270102_141500_work", "di_20270102_1415_work"]
save("dated", {f"{name}.zip": archive({"notes": ""}) for name in dated})
save("single", {"ada/report_2027_10_12.pdf": "", "ada/03_padding.cu": "// Nothing yet."})

folder = "_assignsubmission_file"
save(
    "moodle",
    {
        f'Ann "$(touch run)" O\'Neil\\ <b>_11{folder}/03_padding (1).cu': racy,
        f'Ann "$(touch run)" O\'Neil\\ <b>_11{folder}/03_padding.cu': right,
        unicodedata.normalize("NFD", f"José Núñez_12{folder}_/03_padding.cu"): right,
        "José Núñez_12_assignsubmission_onlinetext_/onlinetext.html": "",
        f"李雷_13{folder}_02_shared_tile.cu": shared_tile,
        f"李雷_13{folder}_03_padding.cu": shared_tile.replace("A shared", "Padded"),
        f"Twin Name_14{folder}/notes.txt": "",
    },
)
rows = [
    ["Participants"],
    [],
    ["First name", "Last name", "ID number", "Email address"],
    ['"Ann ""$(touch run)"""', "O'Neil\\ <b>", "007", "ann@example.org"],
    ["José", "Núñez ", "008", "jose@example.org"],
    ["雷", "李", "009", "li@example.org"],
    ["Twin", "Name", "010", "twin1@example.org"],
    ["Twin", "Name", "011", "twin2@example.org"],
    ["", "", "", ""],
]
for name, separator, line_end, encoding in [
    ("moodle.csv", ";", "\r\n", "utf-8-sig"),
    ("tabs.csv", "\t", "\r", "utf-8"),
    ("utf16.csv", ",", "\n", "utf-16"),
]:
    Path(name).write_bytes(line_end.join(map(separator.join, rows)).encode(encoding))
Path("ansi.csv").write_bytes("Name\nJosé Núñez\n".encode("cp1252"))
