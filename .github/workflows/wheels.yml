# Builds a wheel for each kind of CPU, and publishes the wheels on PyPI when a release is published.
#
# THIS WORKFLOW HAS NOT BEEN RUN. Its script has, for x86-64 and outside these containers.
# Before the first release, name this file and the environment `pypi` as a trusted publisher on PyPI.
name: Wheels

on:
  release:
    types: [published]
  workflow_dispatch: # A run by hand only builds.

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # PyTorch builds its own wheels in these images. They have glibc 2.28, and CUDA 12, whose
        # runtime works with the drivers of both CUDA 12 and CUDA 13.
        include:
          - runner: ubuntu-24.04
            image: pytorch/manylinux2_28-builder:cuda12.8
          - runner: ubuntu-24.04-arm
            image: pytorch/manylinuxaarch64-builder:cuda12.8
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v4
      - name: Build the wheel
        run: PATH=/opt/python/cp312-cp312/bin:$PATH day20_fused/python/build_wheel.sh
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: dist/*.whl

  publish:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write # PyPI trusts this token, so the repository keeps no password.
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
