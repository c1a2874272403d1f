// Finding a layer's numbers in a checkpoint, with errors that name tensor, found and expected.
#pragma once

#include "model/weights.h"

namespace regard {

// The tensor and the name that it was found under.
const Tensors::value_type& find_tensor(const Tensors& tensors, const TensorSpec& spec);

struct LinearNumbers {
  int inputs;
  int outputs;
  std::vector<float> weights;  // [outputs, inputs]
  std::vector<float> bias;     // [outputs]
};

LinearNumbers read_linear(const Tensors& tensors, const LinearSpec& spec);

// The output projection, in whose bias the banned tokens are kBannedLogit.
LinearNumbers read_output(const Tensors& tensors, const OutputSpec& spec);
inline constexpr float kBannedLogit = -1e30F;

}  // namespace regard
