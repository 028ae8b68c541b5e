#!/bin/sh
# No command writes its output over an input, or over a file of another kind.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/support/expect.sh"
mkdir work
cd work
id=day17/transpose/03

cp "$root/day17_multipass/transpose/03_padding.cu" a.cu
cp a.cu b.cu
cp a.cu 'no extension'
echo 'all: b.cu' >Makefile
echo 'name,mark' >input.csv
echo '{"marks": 1}' >settings.json
echo '<!DOCTYPE html><h1>My class</h1>' >index.html
printf '\223NUMPY\1\0\66\0%-53s\n1234' "{'descr':'<f4','fortran_order':False,'shape':(1,)}" >input.npy
ln -s a.cu link.csv
ln b.cu other_name.csv
cp -a . ../before

# refuses ARGUMENT...
refuses() {
    exits 2 "$@"
    has 'would overwrite'
    diff -r . ../before
}

refuses sim --csv ./*.cu
refuses sim --html ./*.cu
refuses sim b.cu --csv link.csv
refuses sim b.cu --csv other_name.csv
refuses sim b.cu --csv input.csv -- ./input.csv
refuses sim b.cu --csv=Makefile
refuses sim b.cu --csv both --html both
refuses with --csv Makefile make
refuses run $id --csv a.cu
refuses run $id --html 'no extension'
refuses run a.cu --csv b.cu
refuses profile $id --csv a.cu --backend sim
refuses check $id --csv ./*.cu
refuses check $id a.cu --gradescope b.cu
refuses check $id a.cu --gradescope input.csv
refuses check $id a.cu --csv input.csv
refuses check $id a.cu --gradescope settings.json
refuses run $id --html index.html
refuses check $id a.cu --csv new --gradescope ./new
refuses sim b.cu --csv new --html ../work/new
refuses crosscheck --csv a.cu
refuses crosscheck --estimates --csv Makefile
refuses transform input.npy a.cu

# A command's own earlier output is replaced, under whatever name.
exits 0 run $id --backend sim --size 32x32 --csv rows --html page
exits 0 run $id --backend sim --size 64x64 --csv rows --html page
seen=$(cat rows)
has 64x64
lacks 32x32

echo "$passed passed, 0 failed"
