#!/usr/bin/env bash
# Installs and runs the formatters' checks and the linters, on sources, scripts and tests.
set -euo pipefail
# shellcheck source=scripts/setup/setup.sh
source "$(dirname "$0")/setup/setup.sh"

# Each release of clang-format lays code out a little differently, so the version is fixed.
install_packages clang-format-14 clang-tidy-14 shellcheck libgtest-dev libgmock-dev
install_listed build # clang-tidy reads the libraries' headers
install_python

cd "$root"
find include python src tests examples \( -name '*.h' -o -name '*.cpp' \) -print0 |
  xargs -0 clang-format-14 --dry-run --Werror
scripts/checks/check_includes.py
ruff check --quiet
ruff format --check --quiet
mypy scripts python/regard examples
shellcheck --external-sources .ci/run scripts/*.sh scripts/*/*.sh
scripts/checks/tidy.sh
