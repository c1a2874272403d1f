// A checkpoint's numbers, as its file holds them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace regard {

enum class NumberType { f32, f16, bf16 };

constexpr std::size_t width_of(NumberType type) { return type == NumberType::f32 ? 4 : 2; }

// An adapter's change to a matrix: W + scale · B A.
struct LowRankUpdate {
  std::int64_t rank;
  float scale;
  std::vector<float> a;  // [rank, columns]
  std::vector<float> b;  // [rows, rank]
};

// Row-major and contiguous. `bytes` need not be aligned.
struct Tensor {
  std::vector<std::int64_t> shape;
  NumberType type = NumberType::f32;
  std::string_view bytes;
  std::shared_ptr<const void> owner;  // keeps `bytes` alive: a mapped file or a buffer
  // Added as the numbers are read, so that a merged model is never held beside its base.
  std::shared_ptr<const LowRankUpdate> update{};

  static Tensor of(std::vector<std::int64_t> shape, std::vector<float> values);

  std::size_t size() const { return bytes.size() / width_of(type); }
  // Widens `count` numbers from position `first` into `out`.
  void read(std::size_t first, std::size_t count, float* out) const;
  std::vector<float> floats() const;
};

using Tensors = std::map<std::string, Tensor, std::less<>>;

}  // namespace regard
