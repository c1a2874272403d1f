// Watching attention while it runs: dumps, pictures, `regard explain` and word alignment.
#pragma once

#include <span>
#include <vector>

namespace regard {

enum class AttentionKind { encoder, decoder, cross };

// What one query has become, in the order in which it happens.
enum class AttentionStage {
  dot_products,  // [heads, keys]       q·k
  scaled,        // [heads, keys]       times the scale, plus the position bias
  masked,        // [heads, keys]       -inf where the query may not look
  weights,       // [heads, keys]       after softmax
  heads,         // [heads, head size]  the weighted sums of values: the heads, concatenated
  projected,     // [1, width]          times W^O, plus its bias if the model has one
};

// Valid only during the call that receives it.
class AttentionEvent {
 public:
  AttentionKind kind{};
  int layer = 0;
  int position = 0;  // of the query in its sentence
  int step = 0;      // tells apart the beams' queries at one position; else equals `position`
  AttentionStage stage{};
  float scale = 1;
  int rows = 0;
  int columns = 0;

  virtual std::span<const float> row(int index) const = 0;  // of this stage's numbers
  virtual int key_count() const = 0;
  // One head's vectors, [head size]; in int8, keys and values are as the cache holds them.
  virtual std::vector<float> query(int head) const = 0;
  virtual std::vector<float> key(int head, int key_position) const = 0;
  virtual std::vector<float> value(int head, int key_position) const = 0;
  // What the `scaled` stage adds to each score, [keys]; empty for a model that adds nothing.
  virtual std::vector<float> position_bias(int head) const = 0;

 protected:
  ~AttentionEvent() = default;
};

// Calls to one observer never overlap.
class AttentionObserver {
 public:
  virtual ~AttentionObserver() = default;
  virtual void observe(const AttentionEvent& event) = 0;
};

}  // namespace regard
