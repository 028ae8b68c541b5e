#!/bin/sh
# A class's folders, as students and archivers leave them, give a row for every student and exercise.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
steps=$root/day17_multipass/transpose

COURSE_EXERCISES=class/tidy/exercises exits 0 start day17/transpose/03
starter=class/tidy/exercises/day17/transpose/03_padding.cu
cp "$steps/02_shared_tile.cu" "${starter%/*}"
mkdir -p class/absent 'class/=flat, renamed/__MACOSX' class/twice/old class/__MACOSX
sed 's/tile\[TILE\]\[TILE\]/tile[TILE][TILE + 1]/; s/$/\r/' $starter >'class/=flat, renamed/Final (2).CU'
echo rubbish >'class/=flat, renamed/__MACOSX/03_padding.cu'
cp "$steps/03_padding.cu" class/twice
sed -i 's/tile\[TILE\]\[TILE\]/tile[TILE][TILE + 2]/' $starter
cp $starter class/twice/old
: >class/roster.txt
: >class/absent/work.rar
ln -s ../twice/03_padding.cu class/absent/zz.cu
cp $starter class/tidy/final.cu
echo 'static int changed;' >>class/tidy/final.cu
{ printf '\357\273\277' && sed 's/$/\r/' "$steps/02_shared_tile.cu"; } >class/twice/02_shared_tile.cu
cp "$steps/02_shared_tile.cu" class/twice/old

exits 1 check day17/transpose --class class --csv grades.csv --backend sim
has 'Files that match nobody
  class/roster.txt'
has "'class/tidy/final.cu' is not graded"
has 'Unpack or rename: class/absent/work.rar, class/absent/zz.cu (a link'
seen=$(python3 -c 'import csv
for row in csv.DictReader(open("grades.csv")):
    print(*(row[name] for name in "student step status cause score out_of".split()), sep=":")')
[ "$(echo "$seen" | wc -l)" = 12 ]
has "'=flat, renamed:day17/transpose/02:fail:missing:1:3"
has "'=flat, renamed:day17/transpose/03:pass::1:3"
has 'absent:day17/transpose/04:fail:missing:0:3'
has 'tidy:day17/transpose/02:pass::1:3'
has 'tidy:day17/transpose/03:fail:goal:1:3'
has 'twice:day17/transpose/02:pass::1:3'
has 'twice:day17/transpose/03:fail:build:1:3'
grep -q 'two files are for this exercise' grades.csv

# One student's folder, with one exercise of three handed in.
rm $starter
COURSE_EXERCISES=class/tidy/exercises exits 1 check day17/transpose --csv grades.csv --backend sim
[ "$(grep -c ',fail,missing,' grades.csv)" = 2 ]

echo earlier >log
"$root/course" check day17/transpose/02 "$steps/02_shared_tile.cu" --backend sim --csv /dev/stdout >>log
seen=$(cat log)
has earlier
has step,file,status

# Gradescope's file is UTF-8, whatever bytes a student's file has.
printf '#error caf\303\251 \316\273 \360\237\231\202 caf\351 \355\240\200 "\\n"\n' >'Zoë.cu'
exits 1 check day17/transpose/02 'Zoë.cu' --backend sim --gradescope results.json
seen=$(python3 -X utf8 -c 'import json; print(json.load(open("results.json"))["tests"][0]["output"])')
has 'Zoë.cu'
has 'café λ 🙂 caf'
has '"\n"'

cp grades.csv before.csv
exits 2 check day17 --class nowhere --csv grades.csv
has "cannot read the folder 'nowhere'"
exits 2 check day17 --class class/absent --csv grades.csv
has 'a folder for each student'
exits 2 check day17 --class class --gradescope results.json
has 'is for one student'
cmp grades.csv before.csv

echo "$passed passed, 0 failed"
