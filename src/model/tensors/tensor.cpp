#include "model/tensors/tensor.h"

#include <Eigen/Core>
#include <algorithm>
#include <cstring>

namespace regard {
namespace {

template <class Half>
void widen(const char* bytes, std::size_t count, float* out) {
  for (std::size_t i = 0; i < count; ++i) {
    std::uint16_t bits;
    std::memcpy(&bits, bytes + 2 * i, 2);
    out[i] = static_cast<float>(Eigen::numext::bit_cast<Half>(bits));
  }
}

void add_update(const LowRankUpdate& update, std::size_t columns, std::size_t first,
                std::size_t count, float* out) {
  using Numbers = Eigen::Map<const Eigen::ArrayXf>;
  for (std::size_t at = first; at < first + count;) {
    const std::size_t row = at / columns, column = at % columns;
    const auto size = static_cast<Eigen::Index>(std::min(columns - column, first + count - at));
    Eigen::Map<Eigen::ArrayXf> numbers(out + (at - first), size);
    for (std::int64_t k = 0; k < update.rank; ++k) {
      const float weight = update.scale * update.b[row * update.rank + k];
      numbers += weight * Numbers(&update.a[k * columns + column], size);
    }
    at += size;
  }
}

}  // namespace

Tensor Tensor::of(std::vector<std::int64_t> shape, std::vector<float> values) {
  const auto owner = std::make_shared<const std::vector<float>>(std::move(values));
  const std::string_view bytes(reinterpret_cast<const char*>(owner->data()), 4 * owner->size());
  return {std::move(shape), NumberType::f32, bytes, owner};
}

void Tensor::read(std::size_t first, std::size_t count, float* out) const {
  if (count == 0) return;
  if (type == NumberType::f32) std::memcpy(out, bytes.data() + 4 * first, 4 * count);
  if (type == NumberType::f16) widen<Eigen::half>(bytes.data() + 2 * first, count, out);
  if (type == NumberType::bf16) widen<Eigen::bfloat16>(bytes.data() + 2 * first, count, out);
  if (update) add_update(*update, shape[1], first, count, out);
}

std::vector<float> Tensor::floats() const {
  std::vector<float> all(size());
  read(0, all.size(), all.data());
  return all;
}

}  // namespace regard
