// A sentence of 30 tokens has three million numbers in its queries, keys and values, so each is
// given only the bits that it takes to show it as `explain` does, to three decimals.
#include "views/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace regard {
namespace {

// Of a head's sum and of their projection. The page can add up the rest of a sum for its picture.
constexpr std::size_t kLeadingNumbers = 6;

// Six bits to a character, from the lowest.
class BitText {
 public:
  void add_bits(std::uint32_t bits, int count) {
    pending_ |= std::uint64_t{bits} << pending_count_;
    for (pending_count_ += count; pending_count_ >= 6; pending_count_ -= 6, pending_ >>= 6)
      text_ += character();
  }

  void add_floats(std::span<const float> numbers) {
    for (const float number : numbers) add_bits(std::bit_cast<std::uint32_t>(number), 32);
  }

  // As whole numbers times a step. An int8 key or value is that already. Any other step is 0.001.
  void add_vector(std::span<const float> numbers) {
    float largest = 0;
    for (const float number : numbers) largest = std::max(largest, std::abs(number));
    const float own_step = largest / 127;
    const bool is_bytes = largest > 0 && std::ranges::all_of(numbers, [&](float number) {
                            return std::abs(std::remainder(number / own_step, 1.0F)) < 1e-4F;
                          });
    const double step = is_bytes ? own_step : 0.001;
    const auto whole = [&](float number) {
      return static_cast<std::int32_t>(std::lrint(std::clamp(number / step, -1e9, 1e9)));
    };
    const int bits = std::bit_width(static_cast<std::uint32_t>(whole(largest))) + 1;
    add_bits(is_bytes ? 0 : bits, 5);
    if (is_bytes) add_floats({&own_step, 1});
    for (const float number : numbers) add_bits(whole(number) + (1U << (bits - 1)), bits);
  }

  std::string line() const { return text_ + character() + '\n'; }

 private:
  char character() const { return static_cast<char>('?' + (pending_ & 63)); }

  std::string text_;
  std::uint64_t pending_ = 0;
  int pending_count_ = 0;
};

// A layer's events come in the order of their queries.
struct LayerNumbers {
  BitText keys;       // [keys, heads]: a key and its value
  BitText queries;    // [queries, heads]: a query, and its dot product with each key
  BitText biases;     // the scale, then [2, heads, keys] for the first and the last query
  BitText sums;       // [queries, heads]
  BitText projected;  // [queries]
};

class ArithmeticRecorder : public AttentionObserver {
 public:
  explicit ArithmeticRecorder(const ModelShape& shape) : heads_(shape.heads) {
    for (const AttentionKind kind : kAttentionKinds)
      layers[static_cast<int>(kind)].resize(shape.layers(kind));
  }

  void observe(const AttentionEvent& event) override {
    LayerNumbers& layer = layers[static_cast<int>(event.kind)][event.layer];
    const auto leading = [&](int row) {
      return event.row(row).first(std::min<std::size_t>(kLeadingNumbers, event.columns));
    };
    if (event.stage == AttentionStage::projected) layer.projected.add_vector(leading(0));
    if (event.stage == AttentionStage::dot_products) add_products(event, layer);
    for (int head = 0; head < heads_ && event.stage == AttentionStage::heads; ++head)
      layer.sums.add_vector(leading(head));
  }

  std::array<std::vector<LayerNumbers>, kAttentionKinds.size()> layers;

 private:
  void add_products(const AttentionEvent& event, LayerNumbers& layer) const {
    if (event.position == 0) layer.biases.add_floats({&event.scale, 1});
    for (int key = 0; key < event.key_count() && event.position == 0; ++key) {
      for (int head = 0; head < heads_; ++head) {
        layer.keys.add_vector(event.key(head, key));
        layer.keys.add_vector(event.value(head, key));
      }
    }
    for (int head = 0; head < heads_; ++head) {
      layer.queries.add_vector(event.query(head));
      layer.queries.add_floats(event.row(head));
    }
    // A bias goes by the distance alone, and those two queries see every distance.
    for (const int end : {0, event.key_count() - 1}) {
      for (int head = 0; head < heads_ && event.position == end; ++head)
        layer.biases.add_floats(event.position_bias(head));
    }
  }

  int heads_;
};

}  // namespace

std::vector<std::string> packed_arithmetic(const Model& model, const Sentence& sentence) {
  ArithmeticRecorder recorder(model.shape());
  model.replay(*sentence.pass, recorder);
  std::vector<std::string> texts;
  for (const std::vector<LayerNumbers>& kind : recorder.layers) {
    for (const auto& [keys, queries, biases, sums, projected] : kind)
      texts.push_back(keys.line() + queries.line() + biases.line() + sums.line() +
                      projected.line());
  }
  return texts;
}

}  // namespace regard
