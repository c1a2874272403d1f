#!/usr/bin/env bash
# Runs clang-tidy on the given folders, or on every folder that holds C++ sources.
# A folder's files are checked as one unit, since most of the time goes into library headers.
set -euo pipefail
cd "$(dirname "$0")/../.."

units=$(mktemp -d)
trap 'rm -rf "$units"' EXIT
[ $# -gt 0 ] || set -- src/* python tests/* examples/*
for folder in "$@"; do
  [ -d "$folder" ] || continue
  while read -r file; do
    # Each kernel set and each program has its own unit: they define the same names. So has the
    # tokenizer, whose library's header clashes with RE2's.
    unit=$folder
    if grep -qE 'REGARD_BEGIN_TARGET|LLVMFuzzerTestOneInput|^int main|<sentencepiece_' "$file"; then unit=$file; fi
    echo "#include \"$PWD/$file\"" >>"$units/${unit//\//_}.cpp"
  done < <(find "$folder" -name '*.cpp' | sort)
done

python_headers=$(.venv/bin/python -c 'import nanobind, sysconfig
print("-isystem", nanobind.include_dir(), "-isystem", sysconfig.get_path("include"))')

# shellcheck disable=SC2046,SC2086
find "$units" -name '*.cpp' -print0 | xargs -0 -P "${JOBS:-$(nproc)}" -I{} \
  clang-tidy-14 --quiet --config-file=.clang-tidy --header-filter="^$PWD/" {} -- \
  -std=c++20 -I"$PWD/include" -I"$PWD/src" -I"$PWD/tests" \
  -DREGARD_SOURCE_DIR='"."' -DREGARD_VERSION='"0"' \
  -DBOOST_ASIO_HAS_CO_AWAIT -DBOOST_ASIO_HAS_STD_COROUTINE $python_headers \
  $(pkg-config --cflags eigen3 libedit | sed 's/-I/-isystem /g') 2> >(grep -v 'warnings generated' >&2)
