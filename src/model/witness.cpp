#include "model/witness.h"

#include <algorithm>

#include "model/positions.h"

namespace regard {

class Witness::Event final : public AttentionEvent {
 public:
  Event(const Witness& witness, const float* numbers, std::size_t stride)
      : witness_(witness), numbers_(numbers), stride_(stride) {}

  std::span<const float> row(int index) const override {
    return {numbers_ + index * stride_, static_cast<std::size_t>(columns)};
  }
  int key_count() const override { return static_cast<int>(witness_.query_.rows.size()); }
  std::vector<float> query(int head) const override { return one_head(witness_.q_, head); }
  std::vector<float> key(int head, int key_position) const override {
    const Query& seen = witness_.query_;
    return one_head(seen.memory->read(seen.rows[key_position]).data(), head);
  }
  std::vector<float> value(int head, int key_position) const override {
    return key(witness_.heads_.heads + head, key_position);  // the values follow the keys
  }
  std::vector<float> position_bias(int head) const override {
    if (!witness_.rules_.bias) return {};
    const float* bias = witness_.rules_.bias->seen_from(position, head);
    return {bias, bias + key_count()};
  }

 private:
  std::vector<float> one_head(const float* all, int head) const {
    const int size = witness_.heads_.head_size;
    return {all + head * size, all + (head + 1) * size};
  }

  const Witness& witness_;
  const float* numbers_;
  std::size_t stride_;
};

void Witness::send(AttentionStage stage, const float* numbers, int rows, int columns,
                   std::size_t stride) const {
  Event event(*this, numbers, stride);
  event.kind = rules_.kind;
  event.layer = rules_.layer;
  event.position = query_.position;
  event.step = query_.row;
  event.stage = stage;
  event.scale = rules_.scale;
  event.rows = rows;
  event.columns = columns;
  query_.observer->observe(event);
}

void for_each_query(std::span<const Query> queries, Task task) {
  const bool observed = std::ranges::any_of(queries, &Query::observer);
  split_briefly(queries.size(), observed ? 1 : queries.size(), [&](int first, int last) {
    for (int i = first; i < last; ++i) task(i);
  });
}

}  // namespace regard
