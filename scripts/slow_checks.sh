#!/usr/bin/env bash
# The checks that CI has no time for. Run scripts/test.sh first. Some stages also need Debian's
# clang, libclang-rt-dev or debootstrap.
#
#   scripts/slow_checks.sh [STAGE...]      with no stage, all of them
#
#   asan          the tests under AddressSanitizer and UndefinedBehaviorSanitizer
#   tsan          the C++ tests and those of batches under ThreadSanitizer
#   fuzz          each target of tests/fuzz for FUZZ_SECONDS (60); FUZZ_TARGETS names only some
#   train         the training script, with PyTorch and PEFT, which it installs
#   qemu          the NEON kernels, cross-compiled and emulated
#   fetchcontent  the library's example, fetching the last commit through git
#   wheel         the Python wheel, repaired, with BertViz and Dask, which it installs
#   weblate       Weblate's class against the server; installs Weblate
#   soak          ten minutes of mixed load on the server, with the sentences in SOAK_TEXT
#   root          the README's two commands, then the .deb and any wheel from above, in minimal
#                 Debian roots; needs root, and takes DEBIAN_SUITE (bookworm) and DEBIAN_MIRROR
set -euo pipefail
cd "$(dirname "$0")/.."

stages=(asan tsan fuzz train qemu fetchcontent wheel weblate soak root)
work=$PWD/build-slow
jobs=${JOBS:-$(nproc)}
python=${PYTHON:-$PWD/.venv/bin/python}
english="The door is open."
french="La porte est ouverte."

expect_french() {
  local output
  output=$("$@")
  echo "$output"
  grep -qxF "$french" <<<"$output"
}

test_with_sanitizers() {
  local build=$work/$1
  cmake -S . -B "$build" -DREGARD_TESTS=ON -DREGARD_SANITIZE="$2"
  cmake --build "$build" -j "$jobs"
  # A report must not pass for the exit status 1 that a test of bad input expects.
  export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
  export TSAN_OPTIONS=exitcode=99:halt_on_error=1
  ctest --test-dir "$build" --output-on-failure
  REGARD_BINARY=$build/regard "$python" -m pytest --quiet "${@:3}"
}

# A sanitized library is not one to install, the manual repeats what the tests cover, and the
# large models' fp32 runs would take an hour.
stage_asan() {
  test_with_sanitizers asan address,undefined tests \
    --ignore=tests/{install,docs,model,quality,python}
}

stage_tsan() {
  test_with_sanitizers tsan thread tests/{prepare,align,documents/test_folders.py,server/test_api.py}
}

stage_fuzz() {
  local build=$work/fuzz name
  cmake -S . -B "$build" -DCMAKE_CXX_COMPILER=clang++ -DREGARD_FUZZ=ON
  for name in ${FUZZ_TARGETS:-$(basename -s .cpp tests/fuzz/*.cpp)}; do
    cmake --build "$build" -j "$jobs" --target "fuzz_$name"
    # New inputs go to the first folder, and a later run goes on from them.
    local arguments=("$build/corpus/$name")
    mkdir -p "$build/corpus/$name"
    if [ -d "tests/fuzz/seeds/$name" ]; then arguments+=("tests/fuzz/seeds/$name"); fi
    if [ -f "tests/fuzz/$name.dict" ]; then arguments+=("-dict=tests/fuzz/$name.dict"); fi
    "$build/tests/fuzz/fuzz_$name" -max_total_time="${FUZZ_SECONDS:-60}" -timeout=10 \
      -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix="$build/$name-" "${arguments[@]}"
  done
}

stage_train() {
  python3 -m venv "$work/train"
  "$work/train/bin/pip" install --quiet -r scripts/train/requirements.txt peft pytest
  "$work/train/bin/pytest" --quiet tests/train/slow_training.py
}

stage_qemu() { scripts/checks/test_neon.sh; }

stage_fetchcontent() {
  local build=$work/fetchcontent
  cmake -S examples/translate -B "$build" \
    -DREGARD_GIT_URL="file://$PWD" -DREGARD_GIT_TAG="$(git rev-parse HEAD)"
  cmake --build "$build" -j "$jobs"
  (cd / && expect_french "$build/translate" tiny "$english")
}

stage_wheel() {
  local bin=$work/wheel/venv/bin
  rm -rf "$work"/wheel/{built,repaired}
  python3 -m venv "$work/wheel/venv"
  "$bin/pip" install --quiet auditwheel patchelf bertviz ipython pytest 'dask[dataframe,distributed]'
  "$bin/pip" wheel --no-deps --wheel-dir "$work/wheel/built" "git+file://$PWD"
  PATH=$bin:$PATH auditwheel repair --wheel-dir "$work/wheel/repaired" "$work"/wheel/built/*.whl
  "$bin/pip" install --quiet --force-reinstall --no-deps "$work"/wheel/repaired/*.whl
  expect_french "$bin/regard" -m tiny "$english"
  "$bin/pytest" --quiet --noconftest -o pythonpath= tests/python/slow_consumers.py
}

stage_weblate() {
  # shellcheck source=scripts/setup/setup.sh
  source scripts/setup/setup.sh
  install_packages libacl1-dev libcairo2-dev libgirepository1.0-dev liblz4-dev libzstd-dev \
    gir1.2-pango-1.0 gir1.2-rsvg-2.0
  python3 -m venv "$work/weblate"
  "$work/weblate/bin/pip" install --quiet 'weblate<5.15' 'pygobject<3.51' pytest huggingface_hub \
    numpy protobuf safetensors selenium sentencepiece
  "$work/weblate/bin/pytest" --quiet tests/server/slow_weblate.py
}

stage_soak() {
  "$python" scripts/benchmark/time_interfaces.py "${SOAK_TEXT:-data/pairs/news.tsv}" \
    --model t5-small --lines 3000 --soak 600
}

# Runs a command in a root, with a bare environment. The mounts end with the command.
in_root() {
  local root=$1 name settings=()
  shift
  for name in $(compgen -e | grep -iE '^(HF_ENDPOINT|HF_HUB_.*_TIMEOUT|(https?|no)_proxy)$'); do
    settings+=("$name=${!name}")
  done
  # shellcheck disable=SC2016
  unshare --mount --pid --fork sh -ec \
    'mount --rbind /dev "$0/dev"; mount -t proc proc "$0/proc"; exec chroot "$0" "$@"' "$root" \
    env -i -C /root HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive \
    PIP_CERT=/etc/ssl/certs/ca-certificates.crt "${settings[@]}" "$@"
}

new_root() {
  local root=$1 path
  rm -rf --one-file-system "$root"
  mkdir -p "$root" "$work/packages"
  debootstrap --variant=minbase --cache-dir="$work/packages" "${DEBIAN_SUITE:-bookworm}" "$root" \
    ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
  # Only what it takes to reach the network as this machine does.
  for path in /etc/hosts /etc/resolv.conf /usr/local/share/ca-certificates; do
    if [ -e "$path" ]; then cp -rL --parents "$path" "$root"; fi
  done
}

stage_root() {
  local developer=$work/developer-root user=$work/user-root
  new_root "$developer"
  git clone --quiet --no-hardlinks . "$developer/root/regard"
  expect_french in_root "$developer" env -C regard scripts/regard.sh "$english"
  in_root "$developer" env -C regard scripts/test.sh
  in_root "$developer" env -C regard/build cpack

  if [ -d "$work/wheel/repaired" ]; then
    new_root "$user"
    cp "$work"/wheel/repaired/*.whl "$user/root"
    in_root "$user" sh -ec 'apt-get update; apt-get install --yes --no-install-recommends python3-venv
      python3 -m venv venv; venv/bin/pip install ./*.whl'
    expect_french in_root "$user" venv/bin/regard -m t5-small "$english"
    expect_french in_root "$user" venv/bin/python -c \
      "import regard; print(regard.Translator('t5-small').translate('$english'))"
  fi

  new_root "$user"
  cp "$developer"/root/regard/build/regard_*.deb "$user/root/regard.deb"
  in_root "$user" apt-get update
  in_root "$user" apt-get install --yes --no-install-recommends ./regard.deb
  expect_french in_root "$user" regard -m t5-small "$english"
  rm -rf --one-file-system "$developer" "$user"
}

[ $# -gt 0 ] || set -- "${stages[@]}"
for stage in "$@"; do
  if [[ " ${stages[*]} " != *" $stage "* ]]; then
    echo "unknown stage '$stage'; choose from: ${stages[*]}" >&2
    exit 2
  fi
done

results=()
status=0
set +e
for stage in "$@"; do
  echo "== $stage"
  started=$SECONDS
  # Not inside `if`, where bash would ignore -e.
  (
    set -e
    "stage_$stage"
  )
  # shellcheck disable=SC2181
  if [ $? -eq 0 ]; then result=passed; else result=FAILED status=1; fi
  results+=("$stage: $result in $((SECONDS - started)) s")
done
printf '%s\n' "${results[@]}"
[ "$status" -eq 0 ]
