#!/bin/sh
# Turns a bare Debian or Ubuntu into the dev container's image. Run it as root.
# The CUDA compiler is not in the image: './course start' fetches it into the course's own folder.
set -eu

apt-get -q update
DEBIAN_FRONTEND=noninteractive apt-get -q install -y --no-install-recommends \
    ca-certificates git openssh-client less sudo \
    g++ make cmake python3-pip clangd libopenblas0
rm -rf /var/lib/apt/lists/*

# Root would leave files in the course's folder that their owner could not edit from outside.
useradd --create-home --shell /bin/bash student
echo 'student ALL=(root) NOPASSWD: ALL' >/etc/sudoers.d/student
chmod 0440 /etc/sudoers.d/student
