#include "model/layers.h"

#include <algorithm>
#include <functional>

namespace regard {
namespace {

std::vector<float> padded_vector(Weights& weights, const std::string& name, int size) {
  std::vector<float> numbers = weights.full_precision({{name}, {size}}).floats();
  numbers.resize(round_up(size, kPanel));
  return numbers;
}

}  // namespace

Norm::Norm(Weights& weights, const Config& config, const std::string& name)
    : gain_(padded_vector(weights, name + ".weight", config.width)), epsilon_(config.norm_epsilon) {
  if (config.biases) bias_ = padded_vector(weights, name + ".bias", config.width);
}

Matrix Norm::operator()(const Matrix& x) const {
  Matrix out(x.rows(), x.columns());
  const float* bias = bias_.empty() ? nullptr : bias_.data();
  for (int r = 0; r < x.rows(); ++r) {
    kernels().normalise(x[r], x.columns(), gain_.data(), bias, epsilon_, out[r]);
  }
  return out;
}

FeedForward::FeedForward(Weights& weights, const Config& config, const StackConfig& stack,
                         const std::string& prefix)
    : activation_(config.activation) {
  const FeedForwardNames& names = stack.feed_forward;
  const auto expand = [&](const std::string& name) {
    return weights.linear({{prefix + name}, config.width, stack.hidden_width, config.biases});
  };
  expand_ = expand(names.expand.front());
  if (names.expand.size() > 1) gated_ = expand(names.expand.back());
  contract_ = weights.linear({{prefix + names.contract},
                              stack.hidden_width,
                              config.width,
                              config.biases,
                              activation_ == Activation::relu && !gated_});
}

Matrix FeedForward::operator()(const Matrix& x) const {
  contract_->expect(x.rows());
  Matrix hidden = (*expand_)(x);
  for (int r = 0; r < x.rows(); ++r) kernels().activate(hidden[r], hidden.columns(), activation_);
  if (gated_) {
    const Matrix factors = (*gated_)(x);
    for (int r = 0; r < x.rows(); ++r) {
      std::transform(hidden[r], hidden[r] + hidden.columns(), factors[r], hidden[r],
                     std::multiplies());
    }
  }
  return (*contract_)(hidden);
}

Embedding::Embedding(Weights& weights, const Config& config, const StackConfig& stack)
    : width_(config.width),
      scale_(config.embedding_scale),
      table_(weights.embedding({stack.embedding, {stack.vocabulary, config.width}})) {
  if (stack.position_bias.empty()) sinusoids_ = sinusoids(config.max_positions, config.width);
}

Matrix Embedding::operator()(std::span<const TokenContext> tokens) const {
  Matrix x(static_cast<int>(tokens.size()), width_);
  for (int r = 0; r < x.rows(); ++r) {
    table_.read(static_cast<std::size_t>(tokens[r].id) * width_, width_, x[r]);
  }
  x *= scale_;
  for (int r = 0; r < x.rows() && !sinusoids_.empty(); ++r) {
    std::transform(x[r], x[r] + width_, &sinusoids_[tokens[r].position * width_], x[r],
                   std::plus());
  }
  return x;
}

}  // namespace regard
