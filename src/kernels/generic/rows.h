// Softmax, norms and activations: floats in both precisions.
#pragma once

#include "kernels/generic/vectors.h"

namespace regard::generic {

template <class Isa>
struct Rows {
  using V = Vectors<Isa>;
  using Floats = typename V::Floats;
  static constexpr int kLanes = V::kLanes;

  static void softmax(float* x, int rows, int size, std::size_t stride) {
    for (int r = 0; r < rows; ++r, x += stride) {
      Floats largest = V::all(kMinusInfinity);
      for (int i = 0; i < size; i += kLanes) {
        largest = V::max(largest, V::load_row(x, i, size, kMinusInfinity));
      }
      largest = V::max_lanes(largest);
      Floats total{};
      for (int i = 0; i < size; i += kLanes) {
        const Floats shifted = V::load_row(x, i, size, kMinusInfinity) - largest;
        // Weights under 1e-26 become 0: as denormal products they would slow what follows.
        const Floats power = shifted < -60.0F ? Floats{} : V::exp(V::max(shifted, V::all(-60)));
        V::store(x + i, power);
        total += power;
      }
      const float inverse = 1 / V::sum_lanes(total)[0];
      for (int i = 0; i < size; i += kLanes) V::store(x + i, V::load(x + i) * inverse);
    }
  }

  static void normalise(const float* x, int size, const float* gain, const float* bias,
                        float epsilon, float* out) {
    float mean = 0;
    if (bias != nullptr) {
      Floats total{};
      for (int i = 0; i < size; i += kLanes) total += V::load_row(x, i, size, 0);
      mean = V::sum_lanes(total)[0] / size;
    }
    Floats squares{};
    for (int i = 0; i < size; i += kLanes) {
      const Floats centred = V::load_row(x, i, size, mean) - mean;
      squares = V::fma(centred, centred, squares);
    }
    const float inverse = 1 / __builtin_sqrtf(V::sum_lanes(squares)[0] / size + epsilon);
    for (int i = 0; i < size; i += kLanes) {
      const Floats shift = bias != nullptr ? V::load(bias + i) : Floats{};
      V::store(out + i, V::fma((V::load(x + i) - mean) * inverse, V::load(gain + i), shift));
    }
  }

  static void activate(float* x, int size, Activation activation) {
    if (activation == Activation::gelu) {
      for (int i = 0; i < size; ++i) x[i] *= 0.5F + 0.5F * __builtin_erff(x[i] * 0.70710678F);
      return;
    }
    for (int i = 0; i < size; i += kLanes) {
      const Floats v = V::load(x + i);
      if (activation == Activation::relu) {
        V::store(x + i, V::max(v, Floats{}));
      } else {
        // Both are v * sigmoid(z), since (1 + tanh(u)) / 2 = sigmoid(2u).
        const Floats z = activation == Activation::swish
                             ? v
                             : v * V::fma(v * v, V::all(0.07135481627F), V::all(1.5957691216F));
        V::store(x + i, v / (1.0F + V::exp(V::min(-z, V::all(60)))));
      }
    }
  }

  static void add(float* x, const float* y, int size) {
    for (int i = 0; i < size; i += kLanes) V::store(x + i, V::load(x + i) + V::load(y + i));
  }
};

}  // namespace regard::generic
