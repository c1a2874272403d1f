// The key-value cache in bytes: a quarter of the size of floats, which matters because every step
// reads all of it. It grows by a block at a time, as CacheLayout describes them.
#pragma once

#include "base/aligned.h"
#include "model/weights.h"

namespace regard {

class Int8KeyValues : public KeyValues {
 public:
  explicit Int8KeyValues(CacheLayout layout) : layout_(layout) {}

  void store(int row, const float* key_value) override;
  std::vector<float> read(int row) const override;
  void expect() const override;
  Matrix dot_keys(MatrixRows<const float> queries, std::span<const int> rows) const override;
  void sum_values(const Matrix& weights, std::span<const int> rows,
                  MatrixRows<float> out) const override;

 private:
  CacheView view_up_to(int row) const { return {layout_, blocks_.data(), row + 1}; }

  CacheLayout layout_;
  std::vector<AlignedArray<std::int8_t>> memory_;
  std::vector<const std::int8_t*> blocks_;  // the same, as the kernels take them
};

}  // namespace regard
