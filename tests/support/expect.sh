# shellcheck shell=sh
# The start of a test in the shell. The test then runs in an empty folder, $scratch, and ends at the
# first command that fails. $root is the course, and `has` and `lacks` check the text in $seen.
set -eu

root=$(readlink -f "$0")
root=${root%/tests/*}
scratch=$(mktemp -d '/tmp/course test XXXXXX')
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
passed=0 seen=

has() {
    case $seen in
    *"$1"*) passed=$((passed + 1)) ;;
    *) echo "'$1' is missing from: $seen" && exit 1 ;;
    esac
}

lacks() {
    case $seen in
    *"$1"*) echo "'$1' should not be in: $seen" && exit 1 ;;
    *) passed=$((passed + 1)) ;;
    esac
}

# exits STATUS ARGUMENT...: runs the course at $root, and keeps what it says.
exits() {
    wanted=$1 status=0
    shift
    seen=$("$root/course" "$@" 2>&1) || status=$?
    [ $status = "$wanted" ] || { echo "status $status, not $wanted: $seen" && exit 1; }
    case $seen in *'(null)'*) echo "a string that was not set is shown in: $seen" && exit 1 ;; esac
}
