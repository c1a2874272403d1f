#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "views/query_trace.h"

namespace regard {
namespace {

constexpr int kNameWidth = 18;
constexpr int kNumberWidth = 10;

std::string number_text(double number) {
  if (std::isinf(number)) return "-∞";
  // Large numbers give up their decimals, so that columns stay apart.
  return fmt::format("{:.{}f}", number, std::abs(number) < 1000 ? 3 : 0);
}

std::string number_cell(double number) { return padded_left(number_text(number), kNumberWidth); }

class Explanation {
 public:
  Explanation(const QueryTrace& trace, const Sentence& sentence, TerminalStyle style)
      : trace_(trace),
        sentence_(sentence),
        style_(style),
        keys_(static_cast<int>(trace.keys.size())),
        head_size_(static_cast<int>(trace.query.size())),
        strongest_(
            static_cast<int>(std::ranges::max_element(trace.weights) - trace.weights.begin())) {
    style_.columns = std::min(style.columns, 100);
  }

  std::string write() {
    introduce();
    query_keys_and_values();
    dot_products();
    scale();
    mask();
    softmax();
    weighted_sum();
    projection();
    next_token();
    return std::move(text_);
  }

 private:
  void introduce() {
    const auto [kind, layer, head] = trace_.head;
    text_ += wrapped(visible(sentence_.source), style_.columns);
    text_ += style_.bold(wrapped(visible(sentence_.translation), style_.columns)) + '\n';
    text_ += wrapped(
        fmt::format("{}, layer {}, head {}. The query is {} token {}, {}.", kind_title(kind), layer,
                    head, kind == AttentionKind::encoder ? "encoder" : "decoder", trace_.token,
                    visible(sentence_.queries(kind)[trace_.token])),
        style_.columns);
    text_ += "\n   Attention(q, K, V) = softmax(scale × q·Kᵀ + bias + mask) V\n";
  }

  void query_keys_and_values() {
    const std::string_view owners = trace_.head.kind == AttentionKind::cross
                                        ? "Each of the encoder's outputs"
                                        : "Each token of the same sentence";
    step("Query, keys and values",
         fmt::format("The token's vector times W^Q is its query, of d_k = {} numbers. {} times W^K "
                     "is a key, and times W^V a value.",
                     head_size_, owners));
    vector_line("query q", trace_.query);
    for (const auto& [name, vectors] :
         {std::pair{"keys", &trace_.keys}, {"values", &trace_.values}}) {
      text_ += '\n';
      heading(name, {});
      for (int key = 0; key < keys_; ++key) vector_line(key_name(key), (*vectors)[key]);
    }
  }

  void dot_products() {
    const QueryTrace::Vector& key = trace_.keys[strongest_];
    step("Dot products",
         fmt::format(
             "How well the query matches each key. For key {}: ({})({}) + ({})({}) + … = {}.",
             strongest_, number_text(trace_.query.front()), number_text(key.front()),
             number_text(trace_.query[1 % head_size_]), number_text(key[1 % head_size_]),
             number_text(trace_.dot_products[strongest_])));
    table({"q·k"}, [&](int index) { return number_cell(trace_.dot_products[index]); });
  }

  void scale() {
    const bool biased = !trace_.position_bias.empty();
    std::string how =
        trace_.scale == 1
            ? "This model does not multiply by 1/√d_k: it learned weights that allow for it."
            : fmt::format(
                  "A sum of d_k products grows like √d_k, and large scores would make softmax all "
                  "or nothing. So each is multiplied by 1/√d_k = 1/√{} = {:.4f}.",
                  head_size_, trace_.scale);
    if (biased) {
      how +=
          " It adds a learned position bias, which depends on how far the key is from the query.";
    } else if (trace_.scale == 1) {
      how += " Nor is there a position bias between two different sentences.";
    }
    step(biased ? "Position bias" : "Scale", how);
    table({"q·k", biased ? "+ bias" : "× scale", "= score"}, [&](int key) {
      return number_cell(trace_.dot_products[key]) +
             number_cell(biased ? trace_.position_bias[key] : trace_.scale) +
             number_cell(trace_.scaled[key]);
    });
  }

  void mask() {
    step("Mask", trace_.head.kind == AttentionKind::decoder
                     ? "The decoder must not see words that it has yet to write. The mask adds 0 "
                       "to the scores of this token and earlier ones, and -∞ to later ones."
                     : "The whole source is known from the start, so the mask adds 0 to every "
                       "score. Only the decoder's self-attention (--kind decoder) adds -∞.");
    table({"score", "+ mask", "= masked"}, [&](int key) {
      return number_cell(trace_.scaled[key]) +
             number_cell(trace_.masked[key] - trace_.scaled[key]) + number_cell(trace_.masked[key]);
    });
  }

  void softmax() {
    const float largest = trace_.masked[strongest_];
    step("Softmax",
         fmt::format("Each weight is exp(masked - max) over the sum of them all. Taking away the "
                     "largest, {}, changes no weight and keeps exp from overflowing.",
                     number_text(largest)));
    double sum = 0;
    table({"masked", "exp", "weight"}, [&](int key) {
      const double power = std::exp(trace_.masked[key] - largest);
      sum += power;
      return number_cell(trace_.masked[key]) + number_cell(power) +
             number_cell(trace_.weights[key]) + style_.bar(trace_.weights[key]);
    });
    line("sum", std::string(kNumberWidth, ' ') + number_cell(sum) +
                    number_cell(std::reduce(trace_.weights.begin(), trace_.weights.end())));
  }

  void weighted_sum() {
    step("Weighted sum of values",
         "Each value times its weight, added up, is what this head hands on.");
    heading("weight × value", {});
    for (int key = 0; key < keys_; ++key) {
      QueryTrace::Vector share = trace_.values[key];
      for (float& number : share) number = number * trace_.weights[key] + 0.0F;  // never -0
      vector_line(key_name(key), share);
    }
    vector_line(fmt::format("sum: head {}", trace_.head.head), trace_.heads[trace_.head.head],
                true);
  }

  void projection() {
    const int heads = static_cast<int>(trace_.heads.size());
    step("Concatenate the heads and multiply by W^O",
         fmt::format("The other heads did the same with their own W^Q, W^K and W^V. End to end "
                     "their results are {} × {} = {} numbers. W^O, with its bias if it has one, "
                     "mixes them into {}, which are added to the token's vector.",
                     heads, head_size_, heads * head_size_, trace_.projected.size()));
    for (int head = 0; head < heads; ++head) {
      vector_line(fmt::format("head {}", head), trace_.heads[head], head == trace_.head.head);
    }
    text_ += '\n';
    vector_line("concat × W^O", trace_.projected, true);
  }

  void next_token() {
    step("The next token",
         fmt::format("{} The decoder's last vector is multiplied by a vector for each token of the "
                     "vocabulary, and a softmax turns those scores into probabilities.",
                     trace_.head.kind == AttentionKind::encoder
                         ? "The encoder writes nothing: after its last layer, the decoder reads "
                           "its vectors to choose the first token."
                         : "The token's vector goes on through the remaining layers."));
    heading("next token", {"chance"});
    const auto& [likeliest, taken] = trace_.prediction;
    std::vector<NextToken> shown = likeliest;
    if (std::ranges::count(shown, taken.token, &NextToken::token) == 0) shown.push_back(taken);
    for (const auto& [token, probability] : shown) {
      const bool is_taken = token == taken.token;
      line((is_taken ? "→ " : "  ") + visible(token),
           number_cell(probability) + style_.bar(probability), is_taken);
    }
  }

  void step(std::string_view title, std::string_view words) {
    text_ += '\n' + style_.bold(fmt::format("{}. {}", ++steps_, title)) + '\n';
    text_ += "   " + wrapped(words, style_.columns - 3, 3) + '\n';
  }

  std::string key_name(int key) const {
    return fmt::format("{:>2} {}", key, visible(sentence_.keys(trace_.head.kind)[key]));
  }

  void line(std::string_view name, std::string_view cells, bool bold = false) {
    const std::string text = padded_right(shortened(name, kNameWidth), kNameWidth).append(cells);
    text_ += "   " + (bold ? style_.bold(text) : text) + '\n';
  }

  void heading(std::string_view name, std::initializer_list<std::string_view> columns) {
    std::string text = columns.size() == 0 ? std::string(name) : padded_right(name, kNameWidth);
    for (const std::string_view column : columns) text += padded_left(column, kNumberWidth);
    text_ += "   " + style_.dim(text) + '\n';
  }

  // A line for each key; the one that gets the most weight stands out.
  void table(std::initializer_list<std::string_view> columns, const auto& cells_for_key) {
    heading("key", columns);
    for (int key = 0; key < keys_; ++key)
      line(key_name(key), cells_for_key(key), key == strongest_);
  }

  void vector_line(std::string_view name, std::span<const float> numbers, bool bold = false) {
    const std::size_t shown = std::max(1, (style_.columns - kNameWidth - 5) / kNumberWidth);
    std::string cells;
    for (const float number : numbers.first(std::min(shown, numbers.size()))) {
      cells += number_cell(number);
    }
    line(name, numbers.size() > shown ? cells + " …" : cells, bold);
  }

  const QueryTrace& trace_;
  const Sentence& sentence_;
  TerminalStyle style_;
  int keys_;
  int head_size_;
  int strongest_;
  int steps_ = 0;
  std::string text_;
};

}  // namespace

std::string explain_trace(const QueryTrace& trace, const Sentence& sentence, TerminalStyle style) {
  return Explanation(trace, sentence, style).write();
}

}  // namespace regard
