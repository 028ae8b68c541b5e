"""usage: find_answers.py COURSE STARTERS HANDOUT COUNT

Fails if one file of a handout has most of the lines that a solution adds to its starter.
STARTERS must have COUNT starters.
"""

import re
import sys
from pathlib import Path

# Day 15's lesson shows the calls of the runtime itself.
TAUGHT = re.compile(r"CUDA_CHECK")

# This step has the loop of the next one, but reads from memory what that must work out.
NO_ANSWER = "01_stored_matrix.cu"


def statements(file):
    lines = (re.sub(r"//.*", "", line).strip() for line in file.read_text().splitlines())
    return {s for s in lines if len(s) > 14 and s[0] not in "*/#" and not TAUGHT.search(s)}


course, starters, handout = map(Path, sys.argv[1:4])
code = [*handout.glob("day*/**/*"), *handout.glob("common/kernels/*")]
shipped = {f: statements(f) for f in code if f.suffix in (".c", ".cu", ".cuh", ".h", ".starter")}
exercises = sorted(starters.glob("day*/*/*.cu"))
assert len(exercises) == int(sys.argv[4]) and len(shipped) > len(exercises)

found = []
for starter in exercises:
    day, track, name = starter.parts[-3:]
    answer = statements(next(course.glob(f"{day}_*/{track}/{name}"))) - statements(starter)
    found += [
        f"{file} has {len(answer & lines)} of the {len(answer)} lines of {day}/{track}/{name}"
        for file, lines in shipped.items()
        if len(answer & lines) > len(answer) / 2 and file.name != NO_ANSWER
    ]
sys.exit("\n".join(found) or None)
