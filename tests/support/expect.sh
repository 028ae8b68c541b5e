# shellcheck shell=sh
# For tests in the shell: a scratch folder, and checks on the text in $seen.

scratch=$(mktemp -d '/tmp/course test XXXXXX')
trap 'rm -rf "$scratch"' EXIT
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
    seen=$("${root:?}/course" "$@" 2>&1) || status=$?
    [ $status = "$wanted" ] || { echo "status $status, not $wanted: $seen" && exit 1; }
    case $seen in *'(null)'*) echo "a string that was not set is shown in: $seen" && exit 1 ;; esac
}
