# shellcheck shell=sh
# Installs what ./course lacks: system packages by apt, and nvcc from NVIDIA's wheels. Never a driver.
# Sourced with $root set. Exports CUDACXX if there is a compiler.

toolkit_version=13.2.1
toolkit=${root:?}/.toolkit

say() {
    printf '%s\n' "$*" >&2
}

has() {
    command -v "$1" >/dev/null 2>&1
}

# Says what is about to happen. On a terminal, goes on only after a yes.
announce() {
    say "$*"
    if [ -t 0 ]; then
        printf 'Go ahead? [Y/n] ' >&2
        read -r answer || answer=no
        case $answer in
        '' | [Yy]*) ;;
        *) say 'Nothing was installed.' && exit 1 ;;
        esac
    fi
}

# Prints the first nvcc of CUDA 12 or newer.
find_nvcc() {
    for nvcc in nvcc "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" "$toolkit/nvidia/cu13/bin/nvcc"; do
        if "$nvcc" --version 2>/dev/null | grep -Eq 'release (1[2-9]|[2-9][0-9])\.'; then
            command -v "$nvcc"
            return
        fi
    done
}

# cuBLAS is large, and only a baseline on a GPU. It is fetched once the machine has a driver.
lacks_wheels() {
    case $CUDACXX in
    '') ;;
    "$toolkit"/*) has nvidia-smi && [ ! -e "$toolkit/nvidia/cu13/lib/libcublas.so" ] ;;
    *) false ;;
    esac
}

install_packages() {
    if ! has apt-get; then
        say "Missing: $*. Install them under your system's own names, and run this again."
        exit 1
    elif [ "$(id -u)" != 0 ]; then
        say "Missing: $*. Run this, and then your command again:"
        say "  sudo sh -c 'apt-get update && apt-get install -y --no-install-recommends $*'"
        exit 1
    fi
    announce "Installing with apt: $*"
    apt-get -q update >&2 || say 'Going on with the package lists as they are.'
    DEBIAN_FRONTEND=noninteractive apt-get -q install -y --no-install-recommends "$@" >&2 || exit 1
}

install_wheels() {
    parts=nvcc,cudart,cccl size='300 MB'
    if has nvidia-smi; then
        parts=$parts,cublas size='1 GB'
    fi
    announce "Fetching CUDA $toolkit_version ($parts) from NVIDIA's wheels on PyPI: about $size in $toolkit"

    # It takes its place only when it is whole, so an interrupted download is simply done again.
    fetched=$(mktemp -d "$root/.toolkit.XXXXXX")
    trap 'rm -rf "$fetched"' EXIT
    trap 'exit 1' INT TERM
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --disable-pip-version-check --no-user \
        --only-binary :all: --target "$fetched" "cuda-toolkit[$parts]==$toolkit_version" >&2 || exit 1
    # Wheels cannot hold the links by which CMake and nvcc look for libraries.
    for library in "$fetched"/nvidia/cu13/lib/*.so.*; do
        ln -s "${library##*/}" "${library%.so.*}.so"
    done
    ln -s lib "$fetched/nvidia/cu13/lib64"
    chmod a+rx "$fetched"
    rm -rf "$toolkit" "$root/build/course/stamp"
    mv "$fetched" "$toolkit"
    CUDACXX=$toolkit/nvidia/cu13/bin/nvcc
}

# For a program on the simulator that includes the headers of cuBLAS or cuRAND.
install_headers() {
    announce "Fetching the headers of $1 from NVIDIA's wheels on PyPI: a download of up to 500 MB"
    fetched=$(mktemp -d "$root/.toolkit.XXXXXX")
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --disable-pip-version-check --no-user \
        --only-binary :all: --target "$fetched" "cuda-toolkit[$1]==$toolkit_version" >&2 &&
        cp -r "$fetched/nvidia/cu13/include" "$toolkit/nvidia/cu13"
    rm -rf "$fetched"
}

# Prints the libraries, cublas and curand, whose headers are included by a source in the current
# folder or near a path among the arguments. The course's own sources do not count.
included_libraries() {
    for place in . "$@"; do
        [ ! -f "$place" ] || place=$(dirname -- "$place")
        place=$(cd -- "$place" 2>/dev/null && pwd -P) || continue
        find "$place" -maxdepth 3 \( -name '.?*' -o -path "$root/common" -o -path "$root/tests" -o -path "$root/build" \) ! -path "$place" -prune \
            -o -type f \( -name '*.c*' -o -name '*.h*' \) -exec grep -Ehos '^ *# *include *["<]cu(blas|rand)' {} + 2>/dev/null ||
            true
    done | sed 's/.*["<]//' | sort -u
}

# A build may not need what its folder includes, so it goes ahead even if these are not installed.
install_for_program() {
    for library in $(included_libraries "$@"); do
        case $CUDACXX in
        "$toolkit"/*) [ -e "$toolkit/nvidia/cu13/include/$library.h" ] || (install_headers "$library") || true ;;
        esac
        if [ "$library" = cublas ] && ! /sbin/ldconfig -p | grep 'libblas[.]so[.]3' >/dev/null; then
            (install_packages libopenblas0) || true
        fi
    done
}

# Takes the command and its arguments.
set_up() {
    CUDACXX=${CUDACXX:-$(find_nvcc)}
    builds_kernels=true
    case $1:$# in doctor:* | hint:* | handout:1 | tables:* | docs:* | check:1 | ranks:1) builds_kernels=false ;; esac
    for argument; do
        [ "$1" != with ] || break # Its words are another program's.
        case $argument in
        --) break ;;
        --help | -h) [ "$1" = transform ] || builds_kernels=false ;; # That help is in a built program.
        esac
    done

    missing=
    has gcc && has g++ || missing="$missing g++"
    has make || missing="$missing make"
    has cmake || missing="$missing cmake"
    [ "$1" != docs ] || has doxygen || missing="$missing doxygen"
    if $builds_kernels && lacks_wheels && ! python3 -m pip --version >/dev/null 2>&1; then
        missing="$missing python3-pip"
    fi
    if $builds_kernels && [ "$1" = test ] &&
        ! echo '#include <criterion/criterion.h>' | gcc -E - >/dev/null 2>&1; then
        missing="$missing libcriterion-dev"
    fi
    if $builds_kernels && [ "$1" = ranks ] && ! { has mpicc && has mpirun; }; then
        missing="$missing libopenmpi-dev openmpi-bin"
    fi
    # shellcheck disable=SC2086 # One word for each package.
    [ -z "$missing" ] || install_packages $missing

    if $builds_kernels && lacks_wheels; then
        install_wheels
    fi
    if $builds_kernels && { [ "$1" = sim ] || [ "$1" = with ]; }; then
        install_for_program "$@"
    fi
    if [ -n "$CUDACXX" ]; then export CUDACXX; else unset CUDACXX; fi
}
