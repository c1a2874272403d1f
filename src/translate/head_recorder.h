#pragma once

#include <algorithm>
#include <span>

#include "align/alignment.h"
#include "model/observer.h"

namespace regard {

// Keeps what the alignment heads see during one search, so that alignment needs no second pass.
class HeadRecorder : public AttentionObserver {
 public:
  HeadRecorder(std::span<const HeadIndex> heads, std::size_t source_tokens)
      : heads_(heads), step_size_(heads.size() * source_tokens) {}

  void observe(const AttentionEvent& event) override {
    if (event.stage != AttentionStage::weights || event.kind != AttentionKind::cross) return;
    by_step_.resize(std::max(by_step_.size(), (event.step + 1) * step_size_));
    for (std::size_t i = 0; i < heads_.size(); ++i) {
      if (heads_[i].layer != event.layer) continue;
      std::ranges::copy(event.row(heads_[i].head),
                        &by_step_[event.step * step_size_ + i * event.columns]);
    }
  }

  // [target tokens, heads, source tokens] along one beam's steps. A cut output's last token was
  // never fed, and gets the row of the step that wrote it.
  std::vector<float> along(std::span<const int> steps, std::size_t target_tokens) const {
    std::vector<float> weights(target_tokens * step_size_);
    for (std::size_t t = 0; t < target_tokens; ++t) {
      const int step = steps[std::min(t, steps.size() - 1)];
      std::copy_n(&by_step_[step * step_size_], step_size_, &weights[t * step_size_]);
    }
    return weights;
  }

 private:
  std::span<const HeadIndex> heads_;
  std::size_t step_size_;
  std::vector<float> by_step_;
};

}  // namespace regard
