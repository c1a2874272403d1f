#!/usr/bin/env bash
# Cross-compiles the kernels and their tests for 64-bit Arm, and runs them under qemu.
set -euo pipefail
# shellcheck source=scripts/setup/setup.sh
source "$(dirname "$0")/../setup/setup.sh"

install_packages g++-aarch64-linux-gnu qemu-user googletest libfmt-dev
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ln -s /usr/include/fmt "$work/fmt"
gtest=/usr/src/googletest/googletest

cd "$root"
aarch64-linux-gnu-g++ -std=c++20 -O2 -ffp-contract=off -fno-math-errno -static -pthread \
  -DFMT_HEADER_ONLY -Iinclude -Isrc -Itests -I"$work" -I$gtest -I$gtest/include -o "$work/kernels_test" \
  src/base/{system,files}.cpp src/kernels/*.cpp src/kernels/sets/*.cpp tests/kernels/*.cpp \
  $gtest/src/gtest-all.cc $gtest/src/gtest_main.cc
qemu-aarch64 -cpu neoverse-n1 "$work/kernels_test" | tee "$work/log"
grep -q 'OK.*/neon' "$work/log"
# A processor without dot products must fall back to the portable set.
qemu-aarch64 -cpu cortex-a53 "$work/kernels_test" --gtest_brief=1
