// Shows one token's attention to the token's observer, stage by stage.
#pragma once

#include "model/attention.h"

namespace regard {

class AttentionTap final : AttentionEvent {
 public:
  AttentionTap(const float* query, const TokenContext& token, const AttentionSettings& settings)
      : query_(query), token_(token), settings_(settings) {
    kind = settings.kind;
    layer = settings.layer;
    scale = settings.scale;
    position = token.position;
    step = token.row;
  }

  // `index` is the token's, among those that the matrices have rows for.
  void show(int index, const Matrix& products, const Matrix& scaled, const Matrix& masked,
            const Matrix& weights, const float* heads) {
    const auto [count, size] = settings_.shape;
    send(AttentionStage::dot_products, products[index * count], count, key_count(),
         products.stride());
    send(AttentionStage::scaled, scaled[index * count], count, key_count(), scaled.stride());
    send(AttentionStage::masked, masked[index * count], count, key_count(), masked.stride());
    send(AttentionStage::weights, weights[index * count], count, key_count(), weights.stride());
    send(AttentionStage::heads, heads, count, size, size);
  }
  void show_projected(const Matrix& out, int token_index) {
    send(AttentionStage::projected, out[token_index], 1, out.columns(), out.stride());
  }

 private:
  void send(AttentionStage reached, const float* numbers, int row_count, int column_count,
            std::size_t stride) {
    stage = reached;
    rows = row_count;
    columns = column_count;
    numbers_ = numbers;
    stride_ = stride;
    token_.observer->observe(*this);
  }

  std::vector<float> one_head(const float* all_heads, int head) const {
    const int size = settings_.shape.head_size;
    return {all_heads + head * size, all_heads + (head + 1) * size};
  }

  std::span<const float> row(int index) const override {
    return {numbers_ + index * stride_, static_cast<std::size_t>(columns)};
  }
  int key_count() const override { return static_cast<int>(token_.rows.size()); }
  std::vector<float> query(int head) const override { return one_head(query_, head); }
  std::vector<float> key(int head, int key_position) const override {
    return one_head(token_.cache->read(token_.rows[key_position]).data(), head);
  }
  std::vector<float> value(int head, int key_position) const override {
    return key(settings_.shape.heads + head, key_position);  // a row's values follow its keys
  }
  std::vector<float> position_bias(int head) const override {
    if (!settings_.bias) return {};
    const float* bias = settings_.bias->seen_from(position, head);
    return {bias, bias + key_count()};
  }

  const float* query_;
  const TokenContext& token_;
  const AttentionSettings& settings_;
  const float* numbers_ = nullptr;  // of the stage that is being shown
  std::size_t stride_ = 0;
};

}  // namespace regard
