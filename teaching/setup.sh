#!/bin/bash
# Installs what grading needs, and builds the grader. Gradescope runs it to make its image, and so
# do the Dockerfile and a handout's workflow.
set -euo pipefail

# Gradescope wants this file at the top of its archive, beside the course.
cd "$(dirname "$0")"
[ -e course ] || cd ..
chmod +x course tools/toolchain/wrappers/*/* # An archive may have lost the modes.

# To write a starter builds all that a check needs.
scratch=$(mktemp -d)
COURSE_EXERCISES=$scratch ./course start </dev/null
rm -r "$scratch"
command -v unzip >/dev/null || { apt-get -q update && apt-get -q install -y --no-install-recommends unzip; }
