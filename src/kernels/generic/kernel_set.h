// Every kernel, for one instruction set. Include it after REGARD_BEGIN_TARGET.
#pragma once

#include "kernels/generic/cache.h"
#include "kernels/generic/logits.h"
#include "kernels/generic/multiply.h"
#include "kernels/generic/multiply_sparse.h"
#include "kernels/generic/quantise.h"
#include "kernels/generic/rows.h"

namespace regard::generic {

template <class Isa>
constexpr KernelSet kernel_set(const char* name) {
  return {
      .name = name,
      .strip = Dense<Isa>::kStrip,
      .rotate = Quantising<Isa>::rotate,
      .quantise = Quantising<Isa>::quantise,
      .multiply = Dense<Isa>::template multiply<>,
      .multiply_sparse = Sparse<Isa>::multiply,
      .store_key_value = Cache<Isa>::template store_key_value<>,
      .dot_keys = Cache<Isa>::template dot_keys<>,
      .sum_values = Cache<Isa>::template sum_values<>,
      .softmax = Rows<Isa>::softmax,
      .normalise = Rows<Isa>::normalise,
      .activate = Rows<Isa>::activate,
      .add = Rows<Isa>::add,
      .find_largest = Logits<Isa>::find_largest,
      .sum_exp = Logits<Isa>::sum_exp,
      .dot_half_rows = Logits<Isa>::dot_half_rows,
  };
}

}  // namespace regard::generic
