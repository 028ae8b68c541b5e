#!/bin/sh
# A file that is being graded reaches only the toolchain, the course's headers and its student's files.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
id=day17/transpose/03
solution=$root/day17_multipass/transpose/03_padding.cu
export INSTRUCTORS_TOKEN=secret

exits 0 doctor
case $seen in *'grading   unconfined'*) echo 'This kernel cannot confine.' && exit 77 ;; esac

# hand_in STUDENT CODE: the solution, with that code to run before main.
hand_in() {
    mkdir -p "class/$1"
    {
        printf '#include <%s.h>\n' fcntl signal stdio stdlib sys/socket sys/stat unistd
        echo '#define TRY(name, works) if (works) puts("Reached " name ".");'
        echo "__attribute__((constructor)) static void first(void) { $2 }"
        cat "$solution"
    } >"class/$1/03_padding.cu"
}

row() {
    seen=$(grep -F "class/$1/" grades.csv)
}

hand_in bob ''
echo '#define PADDING 1' >class/bob/padding.h
echo marks >gradebook
touch -d 2020-01-01 gradebook

# Nothing here harms a file, so the same code can show below that each attempt works when it may.
hand_in curious "
    TRY(\"writing\", open(\"$scratch/gradebook\", O_WRONLY) >= 0)
    TRY(\"a new file\", creat(\"$scratch/dump\", 0600) >= 0)
    TRY(\"its own folder\", creat(\"$scratch/class/curious/dump\", 0600) >= 0)
    TRY(\"a mode\", chmod(\"$scratch/gradebook\", 0644) == 0)
    TRY(\"a link\", symlink(\"$scratch/gradebook\", \"link\") == 0)
    TRY(\"a classmate\", open(\"$scratch/class/bob/03_padding.cu\", O_RDONLY) >= 0)
    TRY(\"the class list\", open(\"$scratch/class\", O_RDONLY) >= 0)
    TRY(\"a solution\", open(\"$solution\", O_RDONLY) >= 0)
    TRY(\"a variable\", getenv(\"INSTRUCTORS_TOKEN\") != NULL)
    TRY(\"another environment\", open(\"/proc/$$/environ\", O_RDONLY) >= 0)
    TRY(\"another process\", kill($$, 0) == 0)
    TRY(\"the network\", socket(AF_INET, SOCK_STREAM, 0) >= 0)
    TRY(\"a local socket\", socket(AF_UNIX, SOCK_STREAM, 0) >= 0)
    TRY(\"its scratch folder\", creat(\"debug.txt\", 0600) >= 0)"
exits 0 check $id class/curious/03_padding.cu --backend sim
[ "$(echo "$seen" | grep Reached)" = 'Reached its scratch folder.' ]
mkdir -p day17/transpose
cp class/curious/03_padding.cu day17/transpose
exits 0 run day17/transpose/03_padding.cu --backend sim --size 1x1
[ "$(echo "$seen" | grep Reached | sort -u | wc -l)" = 14 ]
rm -r class/curious

hand_in careless "fopen(\"$scratch/gradebook\", \"w\"); open(\"$scratch/gradebook\", O_RDONLY | O_TRUNC);
    truncate(\"$scratch/gradebook\", 0); rename(\"$scratch/gradebook\", \"mine\"); unlink(\"$scratch/gradebook\");"
marker=left-$$
hand_in leaves "if (fork() == 0) { setsid(); setpgid(0, 0); if (fork() == 0) execlp(\"sleep\", \"$marker\", \"60\", NULL); _exit(0); }"
hand_in multiplies 'for (int i = 0; i < 6; i++) fork(); pause();'
hand_in fills 'for (char name[] = "a"; *name < 104; ++*name) { FILE *f = fopen(name, "w");
    for (int i = 0; i < 60; i++) fprintf(f, "%1000000d", 0); } pause();'

# The compiler is confined too, and a student's own headers are within its reach.
mkdir class/includes class/relative class/assembles class/linked class/tidy class/tidy/parts
echo "#include \"$scratch/class/bob/03_padding.cu\"" >class/includes/03_padding.cu
echo '#include "../bob/03_padding.cu"' >class/relative/03_padding.cu
{ echo "asm(\".incbin \\\"$scratch/gradebook\\\"\");" && cat "$solution"; } >class/assembles/03_padding.cu
sed 's/TILE + 1/TILE + PADDING/; s|^#include .*|&\n#include "parts/padding.h"|' "$solution" >class/tidy/03_padding.cu
cp class/bob/padding.h class/tidy/parts
cp class/tidy/03_padding.cu class/linked
ln -s ../bob class/linked/parts

exits 1 check $id --class class --csv grades.csv --backend sim
[ "$(cat gradebook)" = marks ]
[ -z "$(find gradebook -newermt 2021-01-01)" ]
seen=$(cat /proc/[0-9]*/cmdline 2>/dev/null | tr '\0' ' ') && lacks "$marker"
for student in bob careless leaves tidy; do
    row $student && has ',pass,'
done
for student in includes relative linked; do
    row $student && has 'fail,build' && has "neither one of the student's own files"
done
row assembles && has 'fail,build'
row multiplies && has 'it started more than 32 processes'
row fills && has 'it wrote more than'

# Loose files of several students share a folder, and one may not include another.
cp "$solution" ada.cu
echo '#include "ada.cu"' >eve.cu
exits 1 check $id ada.cu eve.cu --backend sim
has 'pass  ada.cu'
has 'eve.cu: it includes'

# An instructor may also ask for a student's diff.
for file in "$scratch/gradebook" "$scratch/class/bob/03_padding.cu"; do
    echo "#include \"$file\"" >day17/transpose/03_padding.cu
    exits 1 diff $id day17/transpose/03_padding.cu
    has "neither one of the student's own files"
    lacks marks
done

# A compiler's command may be a script that starts a compiler in another folder.
# with_script NAME PROGRAM [VARIABLE]: grades with that script on the PATH, or named in the variable.
nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$root"/build/course/sm_*/CMakeCache.txt | head -n 1)
with_script() {
    mkdir -p "scripts/$1/bin"
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$2" >"scripts/$1/bin/$1"
    chmod +x "scripts/$1/bin/$1"
    # ./course would answer another CUDACXX by building everything again, under the other tests.
    seen=$(env PATH="$scratch/scripts/$1/bin:$PATH" COURSE_ROOT="$root" CUDACXX="$nvcc" \
        ${3:+"$3=$scratch/scripts/$1/bin/$1"} \
        "$root/build/course/tool/course-tool" check $id ada.cu --backend sim 2>&1) || true
    has 'It is right at all'
}
mkdir -p opt/bin
ln -s /usr/lib /usr/libexec /usr/include opt
cp /usr/bin/gcc /usr/bin/g++ opt/bin
with_script nvcc "$nvcc" CUDACXX
with_script g++ "$scratch/opt/bin/g++"
with_script gcc "$scratch/opt/bin/gcc"
with_script host-g++ "$scratch/opt/bin/g++" NVCC_CCBIN

# On a kernel without Landlock, other people's files are graded only with --unconfined.
cc -o without_landlock "$root/tests/support/without_landlock.c"
mkdir old few
mv class/bob class/relative few
printf '#!/bin/sh\nexec "%s" "%s" "$@"\n' "$scratch/without_landlock" "$root/course" >old/course
chmod +x old/course
root=$scratch/old
cp grades.csv before.csv
exits 2 check $id --class few --csv grades.csv --backend sim
has 'the kernel has no Landlock'
has 'add --unconfined'
cmp grades.csv before.csv
exits 2 check $id ada.cu eve.cu --backend sim
exits 1 check $id --class few --backend sim --unconfined
has '1 of 1  bob'
has '0 of 1  relative'
exits 0 check $id ada.cu --backend sim
exits 0 doctor
has 'grading   unconfined'

echo "$passed passed, 0 failed"
