# Builds for scripts/slow_checks.sh. Each needs a build folder of its own.
set(REGARD_SANITIZE "" CACHE STRING "Sanitizers, as in -fsanitize=: address,undefined or thread")
option(REGARD_FUZZ "Build the libFuzzer targets of tests/fuzz; needs clang" OFF)

if(REGARD_FUZZ)
  set(REGARD_SANITIZE address,undefined)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(REGARD_SANITIZE)
  add_compile_options(-fsanitize=${REGARD_SANITIZE} -fno-sanitize-recover=all -O1 -g1
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  # Clang 14 cannot compile a coroutine with this check.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  add_link_options(-fsanitize=${REGARD_SANITIZE})
endif()
