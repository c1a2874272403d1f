#include "model/int8/int8_key_values.h"

#include <algorithm>
#include <cstring>

#include "model/int8/read_ahead.h"

namespace regard {

void Int8KeyValues::store(int row, const float* key_value) {
  while (row / kPanel >= std::ssize(blocks_)) {
    memory_.resize(blocks_.size() + 1);
    memory_.back() = allocate_aligned<std::int8_t>(layout_.block_bytes());
    blocks_.push_back(memory_.back().get());
  }
  kernels().store_key_value(key_value, layout_, memory_[row / kPanel].get(), row % kPanel);
}

std::vector<float> Int8KeyValues::read(int row) const {
  const int slot = row % kPanel;
  std::vector<float> numbers;
  for (const bool is_key : {true, false}) {
    for (int head = 0; head < layout_.heads; ++head) {
      const std::int8_t* bytes =
          blocks_[row / kPanel] + (is_key ? layout_.keys_at(head) : layout_.values_at(head));
      float scale = 0;
      std::memcpy(&scale, bytes + layout_.scale_byte(slot), sizeof scale);
      for (int i = 0; i < layout_.head_size; ++i)
        numbers.push_back(scale *
                          bytes[is_key ? layout_.key_byte(slot, i) : layout_.value_byte(slot, i)]);
    }
  }
  return numbers;
}

void Int8KeyValues::expect() const {
  for (const std::int8_t* block : blocks_) read_ahead(block, layout_.block_bytes());
}

// The kernels take every row up to the last. A beam sees only some of them, so its scores are
// picked out here, and its weights are spread out again below, with zeros for the other beams'
// rows.
Matrix Int8KeyValues::dot_keys(MatrixRows<const float> queries, std::span<const int> rows) const {
  const CacheView view = view_up_to(rows.back());
  Matrix all(queries.count * layout_.heads, view.tokens);
  Matrix scratch(queries.count, view.scratch_size());
  kernels().dot_keys(queries.first, queries.stride, queries.count, view, all[0], all.stride(),
                     scratch[0]);
  if (std::ssize(rows) == view.tokens) return all;

  Matrix seen(all.rows(), static_cast<int>(rows.size()));
  for (int r = 0; r < all.rows(); ++r)
    std::ranges::transform(rows, seen[r], [scores = all[r]](int row) { return scores[row]; });
  return seen;
}

void Int8KeyValues::sum_values(const Matrix& weights, std::span<const int> rows,
                               MatrixRows<float> out) const {
  const CacheView view = view_up_to(rows.back());
  Matrix scratch(out.count, view.scratch_size());
  const auto sum = [&](const Matrix& all) {
    kernels().sum_values(all[0], all.stride(), out.count, view, out.first, out.stride, scratch[0]);
  };
  if (std::ssize(rows) == view.tokens) return sum(weights);

  Matrix all(weights.rows(), view.tokens);
  std::fill_n(all[0], all.rows() * all.stride(), 0);
  for (int r = 0; r < all.rows(); ++r) {
    for (std::size_t j = 0; j < rows.size(); ++j) all[r][rows[j]] = weights[r][j];
  }
  sum(all);
}

}  // namespace regard
