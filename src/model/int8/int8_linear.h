// A linear layer on bytes. Three steps keep it close to fp32 (docs/performance.md): each input is
// centred, and scaled to balance it against its weights; the inputs are rotated to spread outliers;
// and every row of inputs and of weights gets its own scale.
#pragma once

#include "model/int8/blobs.h"
#include "model/tensors/lookup.h"

namespace regard {

enum class Storage : std::int32_t {
  panels,  // for the dense product
  rows,    // for the sparse one, after a ReLU; not rotated, which would lose the zeros
};

// What a layer's inputs were like while the model ran. Both are [inputs], or empty if not known.
struct InputStatistics {
  std::vector<float> mean;
  std::vector<float> variance;
};

// `parts` is the number of matrices that are stacked in `layer`. Storage::rows takes no `seen`.
Blob pack_linear(const LinearWeights& layer, Storage storage, int parts = 1,
                 const InputStatistics& seen = {});

class Int8Linear : public Linear {
 public:
  // An `outputs` of 0 accepts any number.
  Int8Linear(Blob blob, int inputs, int outputs);

  Matrix operator()(const Matrix& x) const override;
  void expect(int tokens) const override;
  int outputs() const { return outputs_; }

 private:
  Blob blob_;
  Storage storage_;
  int outputs_;
  const float* gains_and_centres_;
  QuantisedMatrix matrix_{};
};

}  // namespace regard
