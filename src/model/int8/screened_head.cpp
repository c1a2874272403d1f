#include "model/int8/screened_head.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/threads.h"
#include "model/candidates.h"
#include "model/eigen.h"

namespace regard {
namespace {

// Rescored beyond those asked for, before anything is known of the true logits.
constexpr int kSpareSeeds = 7;
// A token whose bound is this far below the best logit adds next to nothing to the softmax.
const float kNegligible = getenv("DELTA") ? atof(getenv("DELTA")) : 3;
// So many rows of scores are still in the processor's cache when they are read back.
const int kRowsAtOnce = getenv("HROWS") ? atoi(getenv("HROWS")) : 24;

constexpr float kDone = -std::numeric_limits<float>::infinity();

std::optional<Int8Linear> screen_down(const Blobs& blobs, int width) {
  if (!blobs.contains(kScreenDown)) return std::nullopt;
  return Int8Linear(find_blob(blobs, kScreenDown), width, 0);
}

// A score that at least `count` of the scores reach, and not many more.
float seed_threshold(const float* scores, int size, int count) {
  if (count > kPeaks) return kDone;
  std::array<float, kPeaks> peaks;
  kernels().find_peaks(scores, size, peaks.data());
  std::nth_element(peaks.begin(), peaks.begin() + count - 1, peaks.end(), std::greater());
  return peaks[count - 1];
}

}  // namespace

ScreenedHead::ScreenedHead(const Blobs& blobs, Tensor table)
    : table_(std::move(table)),
      vocabulary_(static_cast<int>(table_.shape[0])),
      width_(static_cast<int>(table_.shape[1])),
      centre_(find_blob(blobs, kScreenCentre, width_ * sizeof(float))),
      bias_(find_blob(blobs, kOutputBias, vocabulary_ * sizeof(float))),
      down_(screen_down(blobs, width_)),
      up_(find_blob(blobs, kScreenUp), down_ ? down_->outputs() : width_, vocabulary_) {}

std::vector<std::vector<Candidate>> ScreenedHead::operator()(const Matrix& hidden,
                                                             std::span<const Ask> asks) const {
  std::vector<std::vector<Candidate>> candidates(hidden.rows());
  const int turns = (hidden.rows() + kRowsAtOnce - 1) / kRowsAtOnce;
  for (int turn = 0; turn < turns; ++turn) {
    const int first = turn * hidden.rows() / turns;
    const Matrix part = hidden.slice(first, (turn + 1) * hidden.rows() / turns - first);
    Matrix screened = down_ ? up_((*down_)(part)) : up_(part);
    parallel_for(part.rows(), [&](std::size_t r) {
      candidates[first + r] = rescore(part[r], screened[r], asks[first + r]);
    });
  }
  return candidates;
}

std::vector<Candidate> ScreenedHead::rescore(const float* hidden, float* screened, Ask ask) const {
  const KernelSet& kernel = kernels();
  thread_local std::vector<int> tokens;
  thread_local std::vector<float> logits;
  tokens.resize(std::max<std::size_t>(tokens.size(), vocabulary_));
  logits.resize(tokens.size() + kPanel);
  int count = 0;

  // The screen leaves out what all tokens have in common, and so do these logits.
  using Vector = Eigen::Map<const Eigen::VectorXf>;
  const float common = Vector(hidden, width_).dot(Vector(centre_.as<float>(), width_));
  const auto rescore_from = [&](float threshold) {
    const int found = kernel.find_at_least(screened, vocabulary_, threshold, &tokens[count]);
    kernel.dot_half_rows(hidden, width_,
                         reinterpret_cast<const std::uint16_t*>(table_.bytes.data()),
                         &tokens[count], found, &logits[count]);
    for (const int end = count + found; count < end; ++count) {
      logits[count] += bias_.as<float>()[tokens[count]] - common;
      screened[tokens[count]] = kDone;
    }
  };

  // First the tokens that score highest. Their true logits say how high the others must score.
  const float seeds = seed_threshold(screened, vocabulary_, ask.count + kSpareSeeds);
  if (ask.token) screened[*ask.token] = std::numeric_limits<float>::max();
  rescore_from(seeds);
  if (count == 0) fail("the model's numbers overflowed; its weights are damaged");
  std::vector<float> best(std::min(count, ask.count));
  std::partial_sort_copy(logits.begin(), logits.begin() + count, best.begin(), best.end(),
                         std::greater());
  const float needed = down_ ? std::min(best.back(), best.front() - kNegligible) : best.back();
  if (needed < seeds) rescore_from(needed);
  rescored_.fetch_add(count, std::memory_order_relaxed);

  // Estimates are close enough to stand for the other tokens in the softmax; bounds are not.
  const float shift = *std::max_element(logits.begin(), logits.begin() + count);
  const float other_mass = down_ ? 0 : kernel.sum_exp(screened, vocabulary_, shift);
  return choose_candidates(std::span(tokens).first(count), std::span(logits).first(count), shift,
                           other_mass, ask);
}

}  // namespace regard
