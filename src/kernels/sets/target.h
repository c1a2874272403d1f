// Compiles a stretch of one file for an instruction set. The standard headers come first, so that
// none of their inline functions, which the linker shares between files, uses those instructions.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "kernels/kernels.h"

#define REGARD_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define REGARD_BEGIN_TARGET(features) \
  REGARD_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define REGARD_END_TARGET REGARD_PRAGMA(clang attribute pop)
#else
#define REGARD_BEGIN_TARGET(features) \
  REGARD_PRAGMA(GCC push_options) REGARD_PRAGMA(GCC target(features))
#define REGARD_END_TARGET REGARD_PRAGMA(GCC pop_options)
#endif

// Loops over registers must be unrolled for their arrays to stay in registers.
#define REGARD_UNROLL REGARD_PRAGMA(GCC unroll 16)
#define REGARD_INLINE __attribute__((always_inline)) inline
