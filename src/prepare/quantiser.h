// Packs each part of a checkpoint as the layers ask for it, and watches how the parts are used.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>

#include "model/int8/int8_weights.h"

namespace regard {

// A Transformer built on it fills `blobs`, with a dense screen and every ReLU taken to be sparse.
// Running that Transformer then measures what the shortcuts depend on.
class Quantiser : public Int8Weights {
 public:
  // `on_packed` is called after each large matrix.
  Quantiser(const Tensors& tensors, Blobs& blobs, std::function<void()> on_packed)
      : Int8Weights(blobs), tensors_(tensors), blobs_(blobs), on_packed_(std::move(on_packed)) {}

  Tensor exact(const TensorSpec& spec) override;
  Tensor embedding(const TensorSpec& spec) override;
  std::unique_ptr<Linear> linear(const LinearSpec& spec) override;
  std::unique_ptr<OutputHead> output_head(const OutputSpec& spec) override;

  // Packs for the dense product each layer whose inputs were too often not zero.
  void repack_busy_layers();
  // Every hidden state that reached the output head, in an order that threads do not change.
  std::vector<std::vector<float>> take_hidden_states();

 private:
  struct Liveness {
    LinearSpec spec;
    std::atomic<std::size_t> live = 0;
    std::atomic<std::size_t> all = 0;
  };
  class WatchedLinear;
  class WatchedHead;

  const Tensors& tensors_;
  Blobs& blobs_;
  std::function<void()> on_packed_;
  std::list<Liveness> after_relu_;
  std::mutex mutex_;
  std::vector<std::vector<float>> hidden_states_;
};

}  // namespace regard
