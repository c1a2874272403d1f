#pragma once

#include <cstddef>
#include <utility>

#include "kernels/kernels.h"

namespace regard {

// The numbers that flow between layers: a row for each token. Rows are padded as the kernels
// expect, and start out uninitialised. Memory is recycled within a thread, so that returning a
// Matrix from every layer costs nothing.
class Matrix {
 public:
  Matrix(int rows, int columns);
  Matrix(const Matrix& other);
  Matrix(Matrix&& other) noexcept
      : rows_(other.rows_), columns_(other.columns_), data_(std::exchange(other.data_, nullptr)) {}
  Matrix& operator=(Matrix&& other) noexcept {
    std::swap(rows_, other.rows_);
    std::swap(columns_, other.columns_);
    std::swap(data_, other.data_);
    return *this;
  }
  ~Matrix();

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  std::size_t stride() const { return round_up(columns_, kPanel); }
  float* operator[](std::size_t row) { return data_ + row * stride(); }
  const float* operator[](std::size_t row) const { return data_ + row * stride(); }

  Matrix& operator+=(const Matrix& other);
  Matrix& operator*=(float factor);

 private:
  int size_class() const;

  int rows_;
  int columns_;
  float* data_;
};

// Some neighbouring rows of a Matrix.
template <class Number>
struct MatrixRows {
  Number* first;
  std::size_t stride;
  int count;

  Number* operator[](std::size_t row) const { return first + row * stride; }
};

// Of each row.
Matrix softmax(Matrix x);

}  // namespace regard
