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

constexpr double kThousandth = 0.001;
// The page goes on from the dot products to the scores and the softmax, so they need more digits.
constexpr double kFineStep = 1.0 / (1 << 18);

// Thirteen bits to two characters, from the lowest. The 91 characters are "#" to "~", without "<".
class BitText {
 public:
  void add_bits(std::uint64_t bits, int count) {
    pending_ |= bits << pending_count_;
    for (pending_count_ += count; pending_count_ >= 13; pending_count_ -= 13, pending_ >>= 13)
      text_ += characters();
  }

  void add_floats(std::span<const float> numbers) {
    for (const float number : numbers) add_bits(std::bit_cast<std::uint32_t>(number), 32);
  }

  // As whole multiples of `step`, after the number of bits that the largest needs.
  void add_multiples(std::span<const float> numbers, double step) {
    const auto whole = [&](float number) {
      return std::llrint(std::clamp(number / step, -1e11, 1e11));
    };
    const int bits = std::bit_width(static_cast<std::uint64_t>(whole(largest_of(numbers)))) + 1;
    add_bits(bits, 6);
    for (const float number : numbers) add_bits(whole(number) + (1LL << (bits - 1)), bits);
  }

  // An int8 key or value is a multiple of its own step already.
  void add_vector(std::span<const float> numbers) {
    const float step = largest_of(numbers) / 127;
    const bool is_bytes = step > 0 && std::ranges::all_of(numbers, [&](float number) {
                            return std::abs(std::remainder(number / step, 1.0F)) < 1e-4F;
                          });
    add_bits(is_bytes ? 1 : 0, 1);
    if (is_bytes) add_floats({&step, 1});
    add_multiples(numbers, is_bytes ? step : kThousandth);
  }

  std::string line() const { return text_ + characters() + '\n'; }

 private:
  static float largest_of(std::span<const float> numbers) {
    float largest = 0;
    for (const float number : numbers) largest = std::max(largest, std::abs(number));
    return largest;
  }

  std::string characters() const {
    const auto digit = [](unsigned value) {
      return static_cast<char>('#' + value + ('#' + value >= '<' ? 1 : 0));
    };
    const unsigned bits = pending_ & 0x1FFF;
    return {digit(bits % 91), digit(bits / 91)};
  }

  std::string text_;
  std::uint64_t pending_ = 0;
  int pending_count_ = 0;
};

// A layer's events come in the order of their queries.
struct LayerNumbers {
  BitText keys;       // [keys, heads]: a key and its value
  BitText queries;    // [queries, heads]: a query, and its dot products with seen and masked keys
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
      const int seen = event.kind == AttentionKind::decoder ? event.position + 1 : event.columns;
      layer.queries.add_multiples(event.row(head).first(seen), kFineStep);
      layer.queries.add_multiples(event.row(head).subspan(seen), kThousandth);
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
