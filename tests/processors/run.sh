#!/bin/sh
# usage: run.sh BUILD
# The simulator gives the same results on other processors, which QEMU imitates: on ARM with pages
# of 16 KiB, as a Mac has, and on an x86-64 without AVX. BUILD is this machine's build of the course.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
native=$1

setting() {
    sed -n "s/^$1:[A-Z]*=//p" "$native/CMakeCache.txt"
}

# The toolkit has libraries only for this machine, and the simulator needs none of them. Its headers
# serve ARM too. So CMake's trials of the compiler must link nothing of CUDA's.
include=$(dirname "$(setting CUDA_CUDART)")/../include
export CPATH="$include:$include/cccl"
cmake -S "$root/tests/processors" -B arm -DCOURSE_ARCH=90 -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_C_FLAGS_RELEASE=-O1 \
    -DCMAKE_CUDA_COMPILER="$(setting CMAKE_CUDA_COMPILER)" -DCUDA_CUDART="$(setting CUDA_CUDART)" \
    -DCUDAToolkit_INCLUDE_DIR="$include" -DCUDAToolkit_rt_LIBRARY=rt -DCMAKE_EXE_LINKER_FLAGS=-Wl,--unresolved-symbols=ignore-all \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CUDA_HOST_COMPILER=aarch64-linux-gnu-g++ \
    -DCMAKE_CUDA_FLAGS='--cudart=none --cudadevrt=none -Xlinker=--unresolved-symbols=ignore-all' >/dev/null
cmake --build arm --parallel "$(nproc)" --target day17_sim bugs_sim >/dev/null

on_arm() {
    qemu-aarch64 -p 16384 -L /usr/aarch64-linux-gnu "$@"
}

# All columns agree, the rounding errors too.
export OMP_NUM_THREADS=1
"$native/day17_sim" --without-edges --csv native.csv >/dev/null
on_arm arm/day17_sim --without-edges --csv arm.csv >/dev/null
qemu-x86_64 -cpu qemu64 "$native/day17_sim" --without-edges --csv old.csv >/dev/null
seen=$(cat native.csv)
has 'day17/fwt/03,'
diff native.csv arm.csv
diff native.csv old.csv

# Reports of kernels, and those that come through a signal. Only the words are compared, since the
# host's lines would need an addr2line for ARM.
for name in writer_has_no_fence host_reads_device managed_array_too_soon; do
    seen=$(on_arm arm/bugs_sim $name 2>&1 || true)
    has "$(sed -n "s,.*// ERROR $name: ,,p" "$root"/tests/bugs/*.cu)"
    seen=$(on_arm arm/bugs_sim $name cured 2>&1)
    lacks 'error: '
done

echo "$passed passed, 0 failed"
