#include "model/tensors/matrix.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/aligned.h"

namespace regard {
namespace {

// Unused buffers of one size. The one freed last is used next, while it is still in the CPU's
// cache. Each holds the address of the next, so that giving one back allocates nothing.
class SpareBuffers {
 public:
  ~SpareBuffers() {
    while (last_ != nullptr) FreeAligned()(take(0));
  }

  float* take(std::size_t size) {
    if (last_ == nullptr) return allocate_aligned<float>(size).release();
    float* const buffer = last_;
    std::memcpy(&last_, buffer, sizeof last_);
    return buffer;
  }
  void give_back(float* buffer) {
    std::memcpy(buffer, &last_, sizeof last_);
    last_ = buffer;
  }

 private:
  float* last_ = nullptr;
};

thread_local std::array<SpareBuffers, 64> spare_buffers;  // of 2^i floats

}  // namespace

int Matrix::size_class() const { return std::bit_width(rows_ * stride() + kPanel - 1); }

Matrix::Matrix(int rows, int columns)
    : rows_(rows),
      columns_(columns),
      data_(spare_buffers[size_class()].take(std::size_t{1} << size_class())) {}

Matrix::Matrix(const Matrix& other) : Matrix(other.rows_, other.columns_) {
  std::copy_n(other.data_, rows_ * stride(), data_);
}

Matrix::~Matrix() {
  if (data_ != nullptr) spare_buffers[size_class()].give_back(data_);
}

Matrix& Matrix::operator+=(const Matrix& other) {
  for (int r = 0; r < rows_; ++r) kernels().add((*this)[r], other[r], columns_);
  return *this;
}

Matrix& Matrix::operator*=(float factor) {
  if (factor == 1) return *this;
  for (int r = 0; r < rows_; ++r) {
    std::for_each_n((*this)[r], columns_, [factor](float& value) { value *= factor; });
  }
  return *this;
}

Matrix softmax(Matrix x) {
  kernels().softmax(x[0], x.rows(), x.columns(), x.stride());
  return x;
}

}  // namespace regard
