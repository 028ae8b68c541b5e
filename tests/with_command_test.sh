#!/bin/sh
# './course sim' and './course with' on a project that was written for a GPU.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/support/expect.sh"
cp -r "$root"/tests/project/* .

exits 0 sim main.cpp sum.c scale.cu times.cu -I include -DFACTOR=2 -std=c++20 -rdc=true -lm
has 'the sum is 512'
has 'scale_each'

exits 0 with make
seen=$(./made 2>&1)
has 'the sum is 768'
has 'drew no report'
exits 1 with --order reverse ./made racily
has 'scale.cu:9: in scale_each, block 7'
has 'use atomicAdd'
exits 0 with --no-checks ./made
has 'the sum is 768'
lacks 'requests'
exits 2 with --no-checks --csv rows.csv ./made
has 'counts nothing'

exits 0 with sh -c 'cmake -S . -B build && cmake --build build'
lacks 'by a full path'
seen=$(build/configured 2>&1)
has 'the sum is 1024'
has 'scale_each'

# refuses_leftovers COMMAND...: a real link of what has been built for the simulator must fail.
refuses_leftovers() {
    seen=$("$@" 2>&1) && exit 1
    has this_object_was_built_under_course_with
}
nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$root"/build/course/sm_*/CMakeCache.txt | head -n 1)
echo '__global__ void k() {} int main() { k<<<1, 1>>>(); }' >whole.cu
exits 0 with sh -c 'nvcc -c whole.cu && ar rc libwhole.a whole.o'
refuses_leftovers "$nvcc" whole.o
refuses_leftovers "$nvcc" -Xlinker --gc-sections whole.o
refuses_leftovers "$nvcc" libwhole.a
refuses_leftovers "$nvcc" -arch=sm_90 main.o sum.o scale.o times.o

# shellcheck disable=SC2016 # The variable is for the inner shell.
exits 0 with sh -c 'test -d "$CUDA_HOME/nvvm"'

# CMake's older module asks nvcc where its toolkit is, and would then take the real nvcc from there.
mkdir module
printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(old CXX)' 'find_package(CUDA REQUIRED)' \
    'set(CUDA_NVCC_FLAGS -gencode arch=compute_35,code=sm_35)' 'cuda_add_executable(old ../whole.cu)' >module/CMakeLists.txt
exits 0 with sh -c 'cmake -S module -B module/build && cmake --build module/build && module/build/old'
has 'drew no report'
lacks 'by a full path'
[ "$(echo "$seen" | grep -c 'asks for compute capability 3.5, which this CUDA has removed')" = 1 ]

# shellcheck disable=SC2016 # The variable is for make.
printf 'NVCC = %s\nby_path: whole.cu\n\t$(NVCC) -arch=sm_35 whole.cu -o by_path\n' "$nvcc" >by_path.mk
exits 2 with make -f by_path.mk
has 'the build has called nvcc by a full path'
has './course with make NVCC=nvcc'
exits 0 with make -f by_path.mk NVCC=nvcc
lacks 'by a full path'

# Each removed name gets its cure once, and the file that follows the cures runs.
exits 2 sim removed_names.cu
has 'Make a cudaTextureObject_t'
[ "$(echo "$seen" | grep -c 'note: .*texture references')" = 1 ]
if "$nvcc" --version | grep -q 'release 1[3-9]'; then
    has 'removed cudaThreadSynchronize. Call cudaDeviceSynchronize.'
    has 'Call cudaDeviceReset.'
    has "cudaDeviceProp's clockRate. Call cudaDeviceGetAttribute(&value, cudaDevAttrClockRate, device)."
    has 'cudaDevAttrMemoryClockRate'
    has 'asyncEngineCount'
    has 'Pass cudaMemLocation{cudaMemLocationTypeDevice, device}'
    exits 0 sim removed_names.cu -DCURED
    has 'the sum is 496'
    lacks 'note: '
    printf '#include <cuda_runtime.h>\nint rate(cudaDeviceProp p) { cudaThreadSynchronize(); return p.computeMode; }\n' >host.cpp
    exits 1 with nvcc -c host.cpp
    has 'Call cudaDeviceSynchronize.'
    has cudaDevAttrComputeMode
    echo 'void count(cudaGraph_t g, size_t *edges) { cudaGraphGetEdges(g, NULL, NULL, edges); }' >edges.cu
    exits 2 sim edges.cu
    has "take the edges' data before their count"
    echo '#include <nvToolsExt.h>' >ranges.cu
    exits 2 sim ranges.cu
    has 'Include <nvtx3/nvToolsExt.h>'
fi
# nvcc gets to these only once the host's code compiles.
echo '__global__ void k(int *x) { *x = __shfl_down(x[1], 1) + __ballot(x[2]); }' >warp.cu
exits 2 sim warp.cu
has 'Call __shfl_down_sync'
has 'Call __ballot_sync'

exits 7 with sh -c 'exit 7'
exits 139 with sh -c 'kill -SEGV $$'
has 'Segmentation fault'
exits 2 with
exits 2 with no-such-program
has "cannot start 'no-such-program'"

exits 0 sim references.cu -lcublas -lcurand
has 'gemm: 30 42 21 30
axpy: 32 48 31 30
gemv: 60 88 31 30'
has 'mean: 0.5'
exits 1 sim references.cu -lcublas -lcurand -- too-small
has "references.cu:44: cublasSgemm_v2's A is out of bounds"
exits 1 sim references.cu -lcublas -lcurand -- something else
has 'references.cu:46: the simulator does not have cublasSrot_v2'

# refuses KERNEL_BODY WORDS
refuses() {
    echo "__global__ void child() {} __global__ void k(int *x) { $1 }
        int main() { k<<<1, 128>>>(0); return cudaDeviceSynchronize(); }" >refused.cu
    seen=$("$root/course" sim --arch 90 refused.cu 2>&1) && exit 1
    has "$2"
}
refuses 'asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], 1, [%0 + 8];" :: "r"(threadIdx.x));' "does not have the instruction 'st.async"
refuses 'asm volatile("cp.async.bulk.prefetch.tensor.3d.L2.global.im2col [%0, {0, 0, 0}], {0};" :: "l"(x));' im2col
refuses 'child<<<1, 1>>>();' 'a kernel that launches another needs -rdc=true'

exits 0 sim nested.cu -rdc=true
has 'sorted: yes, and the tail launch has seen it: yes'
has 'in order: 1 2 3'
lacks 'note: '

# These bugs need the wrappers' link, or separate compilation.
exits 0 with nvcc -rdc=true "$root"/tests/bugs/main.cu "$root"/tests/bugs/linked/*.cu -o linked
sh "$root/tests/bugs/run.sh" "$PWD/linked" 75 linked

echo "$passed passed, 0 failed"
