#!/bin/sh
# Installs the library in each of its ways, outside the checkout, and uses it.
# usage: tests/install/run.sh PYTHON LIBRARY, where PYTHON has pip, pytest, NumPy and PyTorch, and
# LIBRARY is the target fwt_simulated of the course's build. It needs Open MPI too.
set -eux

python=$1
simulated_library=$2
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

unset CUDAARCHS # As a user builds it, for every card.
export CMAKE_BUILD_PARALLEL_LEVEL=3

git init -q -b main repository
(cd "$root" && git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$scratch/repository")
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.org commit -qm 'The working tree'

exports() {
    nm -D --defined-only --format=just-symbols "$1" | xargs
}

cmake -S "$root/tests/install" -B fetched -DFROM_GIT="file://$scratch/repository"
cmake --build fetched
fetched/caller
[ -z "$(find fetched -name '*.o' ! -path '*/fwt_*objects.dir/*' ! -name 'caller*' ! -path '*/CompilerId*')" ]

# The other ways build from the clone that was just fetched, so that ccache has their objects.
clone=$scratch/fetched/_deps/fwt-src
"$clone/day20_fused/python/build_wheel.sh" wheels
CUDAARCHS=86 cmake -S "$clone/day20_fused/lib" -B one_card -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
[ "$(grep -o 'sm_[0-9]*' one_card/compile_commands.json | sort -u)" = sm_86 ]
cmake -S "$clone/day20_fused/lib" -B library && cmake --build library
cmake --install library --prefix "$scratch/prefix"
cmake library -DFWT_MPI=ON && cmake --build library
cmake --install library --prefix "$scratch/prefix_with_mpi"
rm -rf library fetched

[ "$(exports prefix/lib*/libfwt.so)" = \
    'fwt_hadamard_matrix fwt_hadamard_order fwt_quantize fwt_status_message fwt_transform fwt_transform_with_headroom' ]
[ "$(ls prefix/include)" = fwt.h ]

# shellcheck disable=SC2046 # One word for each flag.
gcc -std=c99 -Wall -Werror "$root/tests/install/caller.c" -o caller \
    $(PKG_CONFIG_PATH=$(echo "$scratch"/prefix/lib*/pkgconfig) pkg-config --cflags --libs fwt)
./caller

cmake -S "$root/tests/install" -B found -DCMAKE_PREFIX_PATH="$scratch/prefix"
cmake --build found
found/caller

[ "$(exports prefix_with_mpi/lib*/libfwt_mpi.so)" = 'fwt_mpi_swap_bits fwt_mpi_transform' ]
[ "$(readelf -d prefix_with_mpi/lib*/libfwt.so | grep -c libmpi)" = 0 ]

# shellcheck source=tests/mpi/environment.sh
. "$root/tests/mpi/environment.sh"
# shellcheck disable=SC2046
mpicc -std=c99 -Wall -Werror "$root/tests/install/mpi_caller.c" -o mpi_caller -lfwt_mpi \
    $(PKG_CONFIG_PATH=$(echo "$scratch"/prefix_with_mpi/lib*/pkgconfig) pkg-config --cflags --libs fwt)
mpirun -n 2 ./mpi_caller

cmake -S "$root/tests/install" -B found_with_mpi -DWITH_MPI=ON -DCMAKE_PREFIX_PATH="$scratch/prefix_with_mpi"
cmake --build found_with_mpi
mpirun -n 2 found_with_mpi/mpi_caller

# A project that has enabled CUDA has nvcc's default target, which nobody chose.
cmake -S "$root/tests/install" -B with_cuda -DFROM_GIT="file://$scratch/repository" -DWITH_CUDA=ON \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
grep 'row_kernels/bfloat16.cu' with_cuda/compile_commands.json | grep -q 'sm_90'

# The wheel installs where there is no compiler, and needs no library but its own and the system's.
"$python" -m venv --without-pip fresh
PATH=/nowhere "$python" -m pip --python fresh/bin/python install --no-index wheels/fwt_cuda-*-cp310-abi3-manylinux*.whl
packages=$(echo "$scratch"/fresh/lib/python3*/site-packages)
readelf -d "$packages"/fwt_cuda/*.so* fresh/bin/fwt-transform | grep NEEDED >needed
[ "$(grep -Ecv '\[(libfwt|libc|libm|libdl|librt|libpthread|libstdc\+\+|libgcc_s|ld-linux.*)\.so' needed)" = 0 ]
fresh/bin/fwt-transform --help | grep 'usage: .*fwt-transform IN.npy'
PYTHONPATH=$packages "$python" -m pytest -q -p no:cacheprovider "$root/tests/python" --simulator="$simulated_library"
