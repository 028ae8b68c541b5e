#!/bin/sh
# A platform's download, with the mess that students leave in it, becomes a gradebook in one command.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"

# columns FILE NAME...: those columns of each row, between colons.
columns() {
    seen=$(python3 -X utf8 -c 'import csv, sys
for row in csv.DictReader(open(sys.argv[1])):
    print(*(row[name] for name in sys.argv[2:]), sep=":")' "$@")
}

COURSE_EXERCISES=own exits 0 start day17/transpose/03
python3 -X utf8 "$root/tests/exercises/downloads.py" own/day17/transpose/03_padding.cu "$root/day17_multipass/transpose"
printf 'all: 4 right=25%%  # Shares pass on to the lines below.\r\nday17/transpose/03: 10\r\n' >points.txt

exits 1 check day17/transpose/03 --class 'canvas [1].zip' --roster canvas.csv --points points.txt \
    --gradebook grades.csv --csv rows.csv --backend sim
has "Wrote 'grades.csv', 'grades_summary.txt' and the pages in 'grades_feedback'"
[ "$(head -2 grades.csv)" = 'Student,ID,SIS User ID,SIS Login ID,Section,day17/transpose/03,Total
Points Possible,,,,,10,10' ]
columns grades.csv Student ID Total
[ "$seen" = "Points Possible::10
2024001:111:0
'=1+1:113:10
Big, Ben:108:10
Broken, Bo:109:0
Copy, Cat:104:10
Copy, Cat:112:0
Escape, Eve:107:0
Header, Hal:102:10
Idle, Ida:105:0
Latest, Lee:101:10
Short, Sam:106:2.5
Zipped, Zoë:103:10" ]

columns rows.csv student cause same_code file note
has 'Latest, Lee:::canvas [1].zip/latestlee_101_900_03_padding-1.cu:'
has 'This is the latest resubmission, in place of canvas [1].zip/latestlee_101_800'
has 'Zipped, Zoë::1:canvas [1].zip/zippedzoë_103_903_work.zip/my "work"/inner.zip/day17/transpose/03_padding.cu'
has 'Copy, Cat (104)::1:'
has 'Idle, Ida:missing::canvas [1].zip/idleida_105_905_03_padding.cu:the file is the starter'
has 'Escape, Eve:build:::canvas [1].zip/escapeeve_107_907_work.zip was not unpacked: it has a path that leaves its folder'
has "03_padding-2.cu' is not graded, since it has no new code"
has 'bigben_108_908_work.zip was not unpacked: it is too large'
has 'brokenbo_109_909_work.zip was not unpacked: it is damaged'
has 'canvas [1].zip/droppeddan_110_910_03_padding.cu:'
lacks /course-

seen=$(cat grades_summary.txt)
has 'day17/transpose/03            6        1        1        2        0        0        3'
has 'day17/transpose/03: bank_conflicts too high (1), a race (1)'
has '1: Copy, Cat (104), day17/transpose/03; Zipped, Zoë, day17/transpose/03'
has 'canvas [1].zip/readme.txt'
has 'Escape, Eve: canvas [1].zip/escapeeve_107_907_notes.tar.gz'
has 'droppeddan_110_910_03_padding.cu: nobody on the roster has that name or ID'
seen=$(cat 'grades_feedback/Short, Sam.html')
has '2.5 of 10 points'
has 'too many'
seen=$(cat 'grades_feedback/Copy, Cat (104).html')
lacks Zipped

exits 1 check day17/transpose --class moodle --roster moodle.csv --gradebook grades.csv --backend sim
columns grades.csv 'Email address' 'ID number' day17/transpose/02 day17/transpose/03
[ "$seen" = 'ann@example.org:007:0:0
jose@example.org:008:0:1
li@example.org:009:1:0' ]
seen=$(cat grades_summary.txt grades_feedback/Ann*)
has 'several on the roster have that name'
has 'Twin Name (twin1@example.org) is not in the gradebook'
has 'race: '
has "O'Neil\\ &#60;b&#62;"
[ ! -e run ]

exits 1 check day15/basics/01 --class 'canvas [1].zip' --roster own.csv --gradebook first.csv --backend sim
has 'all for other exercises, such as day17/transpose/03'
columns first.csv Student ID
has 'Lee Latest:101'
exits 1 check day17/transpose/03 --class dated --gradebook first.csv --backend sim
columns first.csv Student ID
[ "$seen" = 'ada_2027_10_work:
bob_2027_01_02:
cy_20270102_141500_work:
di_20270102_1415_work:' ]
exits 1 check day17/transpose/03 --class single --backend sim
has 'single/ada/03_padding.cu: the file has no code'

# A roster gives the same gradebook however it was saved, or else a message that names the cause.
exits 1 check day15/basics/01 --class moodle --roster moodle.csv --gradebook first.csv --backend sim
exits 1 check day15/basics/01 --class moodle --roster tabs.csv --gradebook second.csv --backend sim
cmp first.csv second.csv
for roster in utf16.csv ansi.csv; do
    exits 2 check day17 --class moodle --roster $roster
    has 'Save it as "CSV UTF-8"'
done
exits 2 check day17 --class moodle --roster points.txt
has 'needs a row of headings'

# Nothing of the instructor's is overwritten, and bad input stops the command before any grading.
exits 2 check day17 --class moodle --gradebook canvas.csv
has 'no earlier output of this kind'
echo 'My notes' >grades_feedback/李雷.html
exits 2 check day17 --class moodle --gradebook grades.csv
has 'no earlier output of this kind'
head -c 5000 'canvas [1].zip' >cut.zip
exits 2 check day17 --class cut.zip
has 'Is the download whole'
for line in 'day17' 'day17: many' 'day17: 2,5' 'day17: 5 right=6' 'day17: 5 best=1' 'day17: -1'; do
    echo "$line" >bad.txt
    exits 2 check day17 --class moodle --points bad.txt
    has 'bad.txt:1'
done

# A day's points are not those of its optional track.
printf 'all: 3\nday18: 8\n' >points.txt
exits 0 check day18/hopper/01 "$root"/day18_tensorcore/hopper/01_*.cu --points points.txt --gradescope results.json --backend sim
seen=$(cat results.json)
has '"score": 3, "max_score": 3'

# A challenge's levels have their shares, and they reach Gradescope. A starter earns nothing there.
grey=$root/day15_math/challenges/01_grey
printf 'challenges: 30 right=10 good=20\nday17: 8 right=50%%\n' >points.txt
exits 0 check day15/challenges/01 "$grey/plain.cu" "$grey/solution.cu" --points points.txt --gradescope results.json --backend sim
seen=$(cat results.json)
has '"score": 30, "max_score": 30'
has '"score": 20, "max_score": 30'
COURSE_EXERCISES=own exits 1 check day17/transpose/03 --points points.txt --gradescope results.json --backend sim
seen=$(cat results.json)
has '"score": 0, "max_score": 8'

echo "$passed passed, 0 failed"
