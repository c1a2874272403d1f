// Carries the numbers of a running attention layer to its observer, if it has one.
#pragma once

#include "base/threads.h"
#include "model/query.h"

namespace regard {

class Witness {
 public:
  Witness(const float* q, const Query& query, const AttentionRules& rules, CacheLayout heads)
      : q_(q), query_(query), rules_(rules), heads_(heads) {}

  void show(AttentionStage stage, const Matrix& numbers) const {
    if (query_.observer)
      send(stage, numbers[0], numbers.rows(), numbers.columns(), numbers.stride());
  }
  void show_heads(const float* numbers) const {
    if (query_.observer) {
      send(AttentionStage::heads, numbers, heads_.heads, heads_.head_size, heads_.head_size);
    }
  }
  void show_projected(const float* numbers, int width) const {
    if (query_.observer) send(AttentionStage::projected, numbers, 1, width, width);
  }

 private:
  class Event;
  void send(AttentionStage stage, const float* numbers, int rows, int columns,
            std::size_t stride) const;

  const float* q_;
  const Query& query_;
  const AttentionRules& rules_;
  CacheLayout heads_;
};

// Runs `task` for each query: in parallel, but for observers, whose calls must not overlap.
void for_each_query(std::span<const Query> queries, Task task);

}  // namespace regard
