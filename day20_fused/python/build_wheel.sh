#!/bin/sh
# Builds a manylinux wheel, which installs with no compiler and no CUDA toolkit.
# usage: day20_fused/python/build_wheel.sh [FOLDER], where FOLDER takes the wheel. Default: dist.
#
# The wheel runs where glibc is at least as new as this machine's, and auditwheel names it for that.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -m venv "$scratch/tools"
PATH=$scratch/tools/bin:$PATH # auditwheel runs the patchelf that it finds there.
pip install --quiet 'auditwheel>=6.3' patchelf
pip wheel --no-deps --wheel-dir "$scratch" "$root"
auditwheel repair --plat auto --wheel-dir "${1:-dist}" "$scratch"/fwt_cuda-*.whl
