// The model's attention: which heads there are, their weights, and every step that leads to them.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

namespace regard {

// Source looking at source, target looking at earlier target, and target looking at source.
enum class AttentionKind { encoder, decoder, cross };

inline constexpr std::array kAttentionKinds{AttentionKind::encoder, AttentionKind::decoder,
                                            AttentionKind::cross};

struct ModelShape {
  int encoder_layers = 0;
  int decoder_layers = 0;
  int heads = 0;
  int head_size = 0;
  int width = 0;
  int feed_forward_width = 0;
  int vocabulary = 0;              // of the target
  bool norm_first = false;         // x + f(norm(x)), and not norm(x + f(x))
  bool has_position_bias = false;  // on the scores, in place of sines on the embeddings

  int layers(AttentionKind kind) const {
    return kind == AttentionKind::encoder ? encoder_layers : decoder_layers;
  }
};

struct Head {
  AttentionKind kind{};
  int layer = 0;
  int head = 0;
};

// A head whose kind is known: encoder-decoder, for alignment.
struct HeadIndex {
  int layer = 0;
  int head = 0;
  friend auto operator<=>(const HeadIndex&, const HeadIndex&) = default;
};

struct NextToken {
  std::string token;
  float probability = 0;
};

// What the decoder expects after one of its inputs.
struct Prediction {
  std::vector<NextToken> likeliest;
  NextToken taken;  // what follows in the translation; after its last token, the end mark
};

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

// Every attention weight of one pass; see Model::attention().
class AttentionWeights final : private AttentionObserver {
 public:
  // [layers, heads, queries, keys]
  std::span<const float> all(AttentionKind kind) const { return block(kind).weights; }
  // One query's weights over the keys. They sum to 1, and are 0 where it is masked.
  std::span<const float> row(Head head, int query) const;

 private:
  friend class Model;
  struct Block {
    std::size_t queries = 0;
    std::size_t keys = 0;
    std::vector<float> weights;
  };

  AttentionWeights(const ModelShape& shape, std::size_t source_tokens, std::size_t target_tokens);
  void observe(const AttentionEvent& event) override;
  const Block& block(AttentionKind kind) const { return blocks_[static_cast<int>(kind)]; }
  std::size_t offset(Head head, int query) const;

  int heads_;
  std::array<Block, kAttentionKinds.size()> blocks_;
};

}  // namespace regard
