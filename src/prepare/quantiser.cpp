#include "prepare/quantiser.h"

#include <algorithm>

#include "model/eigen.h"
#include "model/int8/screened_head.h"
#include "prepare/screen.h"

namespace regard {
namespace {

// A live input costs the sparse product about as much as five cost the dense one.
constexpr double kMostLiveShare = 0.2;

}  // namespace

class Quantiser::WatchedLinear : public Linear {
 public:
  WatchedLinear(std::unique_ptr<Linear> linear, Liveness& liveness)
      : linear_(std::move(linear)), liveness_(liveness) {}

  Matrix operator()(const Matrix& x) const override {
    liveness_.live += (as_eigen(x).array() > 0).count();
    liveness_.all += as_eigen(x).size();
    return (*linear_)(x);
  }

 private:
  std::unique_ptr<Linear> linear_;
  Liveness& liveness_;
};

class Quantiser::WatchedHead : public OutputHead {
 public:
  WatchedHead(std::unique_ptr<OutputHead> head, Quantiser& owner)
      : head_(std::move(head)), owner_(owner) {}

  std::vector<std::vector<Candidate>> operator()(const Matrix& hidden,
                                                 std::span<const Ask> asks) const override {
    for (int r = 0; r < hidden.rows(); ++r) {
      const std::lock_guard lock(owner_.mutex_);
      owner_.hidden_states_.emplace_back(hidden[r], hidden[r] + hidden.columns());
    }
    return (*head_)(hidden, asks);
  }

 private:
  std::unique_ptr<OutputHead> head_;
  Quantiser& owner_;
};

Tensor Quantiser::exact(const TensorSpec& spec) {
  const auto& [name, tensor] = find_tensor(tensors_, spec);
  blobs_[name] = Blob::copy_of(tensor.floats());
  return Int8Weights::exact(spec);
}

Tensor Quantiser::embedding(const TensorSpec& spec) {
  const auto& [name, tensor] = find_tensor(tensors_, spec);
  if (!blobs_.contains(name)) {
    const std::vector<float> numbers = tensor.floats();
    if (!(as_eigen(numbers).array().abs() < 65504).all()) {
      fail("tensor {} holds NaN or numbers beyond half precision; try --precision fp32", name);
    }
    blobs_[name] = Blob::copy_of(std::vector<Eigen::half>(numbers.begin(), numbers.end()));
  }
  return Int8Weights::embedding(spec);
}

std::unique_ptr<Linear> Quantiser::linear(const LinearSpec& spec) {
  blobs_[spec.names.front()] =
      pack_linear(read_linear(tensors_, spec), spec.after_relu ? Storage::rows : Storage::panels,
                  static_cast<int>(spec.names.size()));
  on_packed_();
  if (!spec.after_relu) return Int8Weights::linear(spec);
  after_relu_.emplace_back().spec = spec;
  return std::make_unique<WatchedLinear>(Int8Weights::linear(spec), after_relu_.back());
}

std::unique_ptr<OutputHead> Quantiser::output_head(const OutputSpec& spec) {
  embedding(spec.table);
  add_dense_screen(read_output(tensors_, spec), blobs_);
  on_packed_();
  return std::make_unique<WatchedHead>(Int8Weights::output_head(spec), *this);
}

void Quantiser::repack_busy_layers() {
  for (const Liveness& layer : after_relu_) {
    if (layer.live > kMostLiveShare * layer.all) {
      blobs_[layer.spec.names.front()] =
          pack_linear(read_linear(tensors_, layer.spec), Storage::panels);
    }
  }
}

std::vector<std::vector<float>> Quantiser::take_hidden_states() {
  std::ranges::sort(hidden_states_);
  return std::move(hidden_states_);
}

}  // namespace regard
