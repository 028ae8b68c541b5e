#!/bin/sh
# Runs tools/toolchain/setup.sh on machines made of mock commands: a PATH that holds only what a case gives it.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/support/expect.sh"
script=$root/tools/toolchain/setup.sh

mock() {
    printf '#!/bin/sh\n%s\n' "$2" >"$scratch/bin/$1"
    chmod +x "$scratch/bin/$1"
}

# A machine on which root lacks nothing.
new_machine() {
    rm -rf "${scratch:?}/bin" "$scratch/course" "$scratch/calls"
    mkdir "$scratch/bin" "$scratch/course"
    : >"$scratch/calls"
    for real in grep mktemp rm mv ln chmod mkdir cp find sed sort dirname; do
        ln -s "$(command -v $real)" "$scratch/bin"
    done
    for present in gcc g++ make cmake; do
        mock $present true
    done
    mock id 'echo 0'
    mock nvcc 'echo "release 12.4, V12.4.131"'
    mock apt-get "echo \"apt-get \$*\" >>'$scratch/calls'"
    mock python3 "[ \"\$3\" = install ] || exit 0
        echo \"pip \$*\" >>'$scratch/calls'
        while [ \"\$1\" != --target ]; do shift; done
        mkdir -p \"\$2/nvidia/cu13/bin\" \"\$2/nvidia/cu13/lib\"
        : >\"\$2/nvidia/cu13/lib/libcudart.so.13\"
        printf '#!/bin/sh\necho release 13.2,\n' >\"\$2/nvidia/cu13/bin/nvcc\"
        chmod +x \"\$2/nvidia/cu13/bin/nvcc\""
}

# expect STATUS COMMAND: sets up for COMMAND, and leaves what it said and called in $seen.
expect() {
    status=0
    # shellcheck disable=SC2016 # The inner shell expands these.
    seen=$(env -i PATH="$scratch/bin" CUDA_HOME=/none root="$scratch/course" /bin/sh -euc \
        '. "$0"; set_up $1; echo "nvcc=${CUDACXX-}"' "$script" "$2" 2>&1 </dev/null) || status=$?
    seen="$seen $(cat "$scratch/calls")"
    [ $status = "$1" ] || { echo "status $status, not $1: $seen" && exit 1; }
}

new_machine
expect 0 run
has "nvcc=$scratch/bin/nvcc"
lacks apt-get
lacks pip

new_machine
rm "$scratch/bin/cmake"
mock gcc 'exit 1' # Finds no Criterion.
expect 0 run
has 'Installing with apt: cmake'
has 'install -y --no-install-recommends cmake'
lacks criterion
expect 0 test
has 'cmake libcriterion-dev'
lacks mpi

new_machine
expect 0 'ranks --help'
lacks apt-get
expect 0 'ranks 4'
has 'install -y --no-install-recommends libopenmpi-dev openmpi-bin'
new_machine
mock mpicc true
mock mpirun true
expect 0 'ranks 4'
lacks apt-get

new_machine
rm "$scratch/bin/make" "$scratch/bin/nvcc" "$scratch/bin/python3"
mock id 'echo 1000'
expect 1 run
has "sudo sh -c 'apt-get update && apt-get install -y --no-install-recommends make python3-pip'"
lacks 'apt-get -q'

new_machine
mock nvcc 'echo "release 11.8, V11.8.89"'
expect 0 doctor
lacks pip
expect 0 run
has 'cuda-toolkit[nvcc,cudart,cccl]=='
has "nvcc=$scratch/course/.toolkit/nvidia/cu13/bin/nvcc"
: >"$scratch/calls"
expect 0 run
lacks pip
mock nvidia-smi true
expect 0 run
has cublas

# A program that includes a library's header gets it before it is built, and no other program does.
rm "$scratch/bin/nvidia-smi"
mkdir -p "$scratch/plain" "$scratch/random/src"
echo '#include <cuda_runtime.h>' >"$scratch/plain/a.cu"
echo '#include <curand_kernel.h>' >"$scratch/random/src/b.cuh"
: >"$scratch/calls"
cd "$scratch/plain"
expect 0 'sim a.cu'
lacks pip
expect 0 'with make -C ../random'
has 'cuda-toolkit[curand]=='
lacks cublas

new_machine
rm "$scratch/bin/nvcc"
# shellcheck disable=SC2016
mock python3 '[ "$3" != install ]'
expect 1 run
seen="left: $(ls -A "$scratch/course")."
has 'left: .'

echo "$passed passed, 0 failed"
