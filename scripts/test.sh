#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/setup/setup.sh
source "$(dirname "$0")/setup/setup.sh"

install_packages libgtest-dev libgmock-dev
install_listed test
# Ubuntu has Chromium only as a snap. Without a browser, its tests are skipped, and pytest says so.
if grep -qx ID=debian /etc/os-release; then install_packages chromium chromium-driver; fi
install_python
build all -DREGARD_TESTS=ON -DREGARD_PYTHON=ON -DPython_EXECUTABLE="$root/.venv/bin/python" "$@"

cd "$root"
ctest --test-dir build --output-on-failure --parallel "$(nproc)"
pytest --quiet
