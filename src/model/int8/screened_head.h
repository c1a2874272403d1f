// The output projection, in two passes. A cheap screen scores the whole vocabulary; only the tokens
// that it cannot rule out get their exact logit, from the embedding table in half precision.
#pragma once

#include <atomic>

#include "model/int8/int8_linear.h"

namespace regard {

// The names of the head's blobs. The screen is `up` alone, an estimate of each logit, or
// up(down(x)), of low rank, whose bias makes it an upper bound.
inline constexpr const char* kScreenDown = "head/down";
inline constexpr const char* kScreenUp = "head/up";
inline constexpr const char* kScreenCentre = "head/centre";  // the mean row, left out of the screen
inline constexpr const char* kOutputBias = "head/bias";

class ScreenedHead : public OutputHead {
 public:
  ScreenedHead(const Blobs& blobs, Tensor table);

  std::vector<std::vector<Candidate>> operator()(const Matrix& hidden,
                                                 std::span<const Ask> asks) const override;

  // How many exact logits it has computed: packing checks that the screen saves work.
  std::size_t rescored() const { return rescored_; }

 private:
  std::vector<Candidate> rescore(const float* hidden, float* screened, Ask ask) const;

  Tensor table_;  // [vocabulary, width]
  int vocabulary_;
  int width_;
  Blob centre_;
  Blob bias_;
  std::optional<Int8Linear> down_;
  Int8Linear up_;
  mutable std::atomic<std::size_t> rescored_ = 0;
};

}  // namespace regard
