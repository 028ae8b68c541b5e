#!/bin/sh
# Commands that are interrupted leave nothing behind, and the next one works.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/support/expect.sh"
original=$root
mkdir temporary course
export TMPDIR="$scratch/temporary"

# A signal while the student's program runs.
cat >waits.cu <<'CODE'
#include <stdio.h>
#include <unistd.h>
int main() { fclose(fopen("started", "w")); sleep(60); }
CODE
setsid "$root/course" sim waits.cu >log 2>&1 &
until [ -e started ]; do
    kill -0 $! && sleep 0.1
done
seen=$(ls temporary) && has course-
kill -TERM -$!
wait $! || true
seen=$(ls temporary) && lacks course-

# Ctrl-C while it compiles, which the compiler's child sends here to the whole group.
mkdir bin
cat >bin/gcc <<CODE
#!/bin/sh
case "\$*" in *file[0-9]*.cu*) touch '$scratch/sent'; kill -INT 0 ;; esac
exec '$(command -v gcc)' "\$@"
CODE
chmod +x bin/gcc
seen=$(PATH=$scratch/bin:$PATH setsid -w env --default-signal=INT "$root/course" sim waits.cu 2>&1) || true
[ -e sent ]
lacks 'does not compile'
seen=$(ls temporary) && lacks course-

# A build that was killed, in a copy, since other tests use the original's programs meanwhile.
cp -r "$original/course" "$original/tools" "$original/common" course
[ ! -d "$original/.toolkit" ] || ln -s "$original/.toolkit" course
root=$scratch/course
export CCACHE_BASEDIR="$root" # Where ccache is in use, the copy then shares the original's objects.
tool=$root/build/course/tool/course-tool
exits 0 diff --help
rm "$tool" && : >"$tool"
exits 0 diff --help
has usage
touch -d '1 minute ago' "$root/build/course/unfinished"
echo 'half a program' >"$tool"
exits 0 diff --help
has usage

# A command skips the build if nothing has changed, and only then.
: >"$root/build/course/tool.log"
exits 0 diff --help
[ ! -s "$root/build/course/tool.log" ]
sed -i 's/usage: %s %s/USAGE: %s %s/' "$root/tools/commands/commands.c"
exits 0 start --help
has USAGE
rm "$tool"
exits 0 start --help

echo "$passed passed, 0 failed"
