#!/bin/sh
# A failure of the machine is an error of the run: it gives no grade, and leaves the last ones alone.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
course=$root
unset GLIBC_TUNABLES # With a padded heap, nvcc might not even tell its version under the ulimit below.
id=day17/transpose/03
mkdir -p class/ada failing/bin
cp "$root/day17_multipass/transpose/03_padding.cu" class/ada

exits 0 check $id --class class --csv grades.csv --gradescope results.json --backend sim
cat grades.csv results.json >before

# fails_by COMMAND WORDS [OPTION...]: grades again after that command, and expects those words.
fails_by() {
    printf '#!/bin/bash\n%s\nexec "%s" "$@"\n' "$1" "$course/course" >failing/course
    chmod +x failing/course
    words=$2 root=$scratch/failing
    shift 2
    exits 2 check $id --class class --csv grades.csv --gradescope results.json --backend sim "$@"
    has "$words"
    lacks 'fail  '
    cat grades.csv results.json | cmp - before
}

fails_by "export TMPDIR='$scratch/nowhere'" nowhere
fails_by 'ulimit -f 100' 'ulimit allows less'
fails_by 'ulimit -v 60000' 'ulimit allows less'

# with_compiler CODE: puts a g++ first on the PATH that does that in place of a student's link.
with_compiler() {
    printf '#!/bin/bash\n[[ $* != *step.o* ]] || { %s; }\nexec %s "$@"\n' "$1" "$(command -v g++)" >failing/bin/g++
    chmod +x failing/bin/g++
}
first_on_path="export PATH='$scratch/failing/bin':\$PATH"
with_compiler 'exit 1'
fails_by "$first_on_path" 'cannot build and start even a file that is right'
with_compiler "echo 'ld: final link failed: No space left on device' >&2; exit 1"
fails_by "$first_on_path" 'No space left on device'

# The kernel ends a process with SIGKILL when the machine's memory has run out.
with_compiler "exec -a victim-$$ sleep 60"
(
    for _ in $(seq 1200); do
        victim=$(grep -las "^victim-$$" /proc/[0-9]*/cmdline | cut -d / -f 3)
        [ -z "$victim" ] || exec kill -KILL "$victim"
        sleep 0.1
    done
) &
fails_by "$first_on_path" 'something else ended its process'
wait

# A disk that is really full, or a machine with little memory, takes a mount, which not every user may make.
mkdir small
if unshare -rm mount -t tmpfs tmpfs small 2>/dev/null; then
    for room in size=4k size=600k nr_inodes=12; do
        fails_by "exec unshare -rm sh -c 'mount -t tmpfs -o $room tmpfs small &&
            TMPDIR=\$PWD/small exec \"\$@\"' - '$course/course' \"\$@\"" 'No space left on device'
    done
    echo 'MemAvailable: 1000 kB' >meminfo
    fails_by "exec unshare -rm sh -c 'mount --bind meminfo /proc/meminfo &&
        exec \"\$@\"' - '$course/course' \"\$@\"" 'the search for races needs more'
else
    echo 'No mount can be made here, so a full disk and a lack of memory were not tried.'
fi

echo "$passed passed, 0 failed"
