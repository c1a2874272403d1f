// Every kernel set that this processor runs, against plain loops, on even and odd shapes.
#include "kernels/kernels.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace regard {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr int kSizes[] = {1, 3, 15, 16, 17, 63, 64, 65, 200, 512};

class Kernels : public testing::TestWithParam<const KernelSet*> {
 protected:
  const KernelSet& set = *GetParam();
  std::mt19937 random{7};
  ReadAhead later;

  // The padding is NaN, so a kernel that lets it into a result fails.
  std::vector<float> floats(int size, float deviation = 1) {
    std::vector<float> x(size + 2 * kBlock, kNan);
    std::normal_distribution<float> normal(0, deviation);
    std::generate_n(x.begin(), size, [&] { return normal(random); });
    return x;
  }

  struct Product {
    std::vector<std::int8_t> plain, panels, by_input;
    std::vector<float> scales, sums, biases;
    std::vector<std::vector<std::uint8_t>> bytes;
    std::vector<QuantisedRow> rows;
    QuantisedMatrix matrix;
  };

  // `extreme` makes every product as large as it can be, which is where 16-bit sums overflow.
  Product product(int rows, int inputs, int outputs, bool relu, bool extreme) {
    Product p{};
    const std::size_t size = static_cast<std::size_t>(inputs) * outputs;
    p.plain = p.panels = p.by_input = std::vector<std::int8_t>(size);
    p.scales = floats(outputs);
    p.biases = floats(outputs);
    p.sums.resize(outputs);
    for (int o = 0; o < outputs; ++o) {
      for (int i = 0; i < inputs; ++i) {
        const int value = extreme ? (o % 2 ? 127 : -127) : static_cast<int>(random() % 255) - 127;
        p.plain[o * inputs + i] = p.by_input[i * outputs + o] =
            p.panels[((o / set.strip * (inputs / 4) + i / 4) * set.strip + o % set.strip) * 4 +
                     i % 4] = value;
        p.sums[o] += value;
      }
    }
    p.bytes.assign(rows, std::vector<std::uint8_t>(inputs));
    std::vector<float> ones(inputs, 1), scratch(inputs);
    ones.resize(2 * ones.size());  // as an gains_and_centres, with centres of 0
    for (auto& bytes : p.bytes) {
      std::vector<float> x = extreme ? ones : floats(inputs);
      for (float& value : x) value = relu && !extreme ? std::max(0.0F, value - 1.5F) : value;
      set.quantise(x.data(), inputs, ones.data(), false, scratch.data(),
                   p.rows.emplace_back(QuantisedRow{bytes.data(), 0, 0}));
    }
    p.matrix = {inputs, outputs, p.scales.data(), p.sums.data(), p.biases.data(), p.panels.data()};
    return p;
  }
};

TEST_P(Kernels, RotationIsTheHadamardMatrix) {
  const std::vector<float> x = floats(128);
  std::vector<float> rotated = x;
  set.rotate(rotated.data(), 128);
  for (unsigned i = 0; i < 128; ++i) {
    double expected = 0;
    for (unsigned j = 0; j < 64; ++j)
      expected += x[i / 64 * 64 + j] * (std::popcount(i & j) % 2 ? -1 : 1);
    EXPECT_NEAR(rotated[i], expected / 8, 1e-5);
  }
}

TEST_P(Kernels, QuantisingIsOffByAtMostHalfAStep) {
  for (const int size : kSizes) {
    for (const bool rotated : {false, true}) {
      const int padded = round_up(size, kBlock);
      std::vector<float> x = floats(size), gains_and_centres = floats(padded + size);
      std::fill_n(&gains_and_centres[padded + size], padded - size, 0);
      std::vector<float> expected(padded), scratch(padded);
      for (int i = 0; i < size; ++i)
        expected[i] = (x[i] - gains_and_centres[padded + i]) * gains_and_centres[i];
      if (rotated) set.rotate(expected.data(), padded);
      std::vector<std::uint8_t> bytes(padded);
      QuantisedRow row{bytes.data(), 0, 0};
      set.quantise(x.data(), size, gains_and_centres.data(), rotated, scratch.data(), row);
      EXPECT_LE(row.step * 127, 2.001F * std::abs(std::ranges::max(expected, {}, fabsf)));
      for (int i = 0; i < padded; ++i) {
        ASSERT_NEAR(row.minimum + row.step * bytes[i], expected[i], 0.501 * row.step) << size;
      }
    }
  }
}

TEST_P(Kernels, DenseProductMatchesALoop) {
  for (const int rows : {1, 2, 3, 4, 5, 6, 7, 13, 30}) {
    for (const auto& [inputs, last] : {std::pair{64, 16}, {128, 80}, {192, 112}, {512, 128}}) {
      const Product p = product(rows, inputs, round_up(last, kBlock), false, rows == 7);
      const int stride = last + 1;
      std::vector<float> out(rows * stride, -1);
      ReadAhead::Run run{p.plain.data(), p.plain.data() + 1000};
      later = {&run, &run + 1};
      set.multiply(p.rows.data(), rows, p.matrix, 0, std::min(kBlock, last), out.data(), stride,
                   later);
      EXPECT_EQ(later.next, later.end);
      set.multiply(p.rows.data(), rows, p.matrix, kBlock, last, out.data(), stride, later);
      for (int r = 0; r < rows; ++r) {
        for (int o = 0; o < last; ++o) {
          double sum = 0;
          for (int i = 0; i < inputs; ++i) {
            sum += (double{p.rows[r].minimum} + double{p.rows[r].step} * p.bytes[r][i]) *
                   p.plain[o * inputs + i];
          }
          ASSERT_NEAR(out[r * stride + o], sum * p.scales[o] + p.biases[o], 0.05) << r << " " << o;
        }
        ASSERT_EQ(out[r * stride + last], -1);
      }
      std::vector<float> alone(last);
      set.multiply(&p.rows.back(), 1, p.matrix, 0, last, alone.data(), stride, later);
      EXPECT_TRUE(std::equal(alone.begin(), alone.end(), &out[(rows - 1) * stride]));
    }
  }
}

TEST_P(Kernels, SparseProductEqualsTheDenseOneBitForBit) {
  for (const auto& [inputs, last] : {std::pair{64, 16}, {256, 336}, {2048, 512}, {4224, 1104}}) {
    for (const int kind : {0, 1, 2}) {
      const int rows = 3;
      Product p = product(rows, inputs, round_up(last, kBlock), kind == 0, kind == 2);
      std::ranges::fill(p.bytes[1], 0);
      std::vector<float> dense(rows * last), sparse(rows * last);
      set.multiply(p.rows.data(), rows, p.matrix, 0, last, dense.data(), last, later);
      p.matrix.values = p.by_input.data();
      set.multiply_sparse(p.rows.data(), rows, p.matrix, last, sparse.data(), last);
      ASSERT_EQ(sparse, dense) << inputs;
    }
  }
}

// Stores a token, checks how it was rounded, and returns it as the cache has it.
std::vector<float> stored_in(std::int8_t* block, int slot, std::vector<float> numbers,
                             CacheLayout layout, const KernelSet& set) {
  const int size = layout.head_size;
  set.store_key_value(numbers.data(), layout, block, slot);
  for (int head = 0; head < 2 * layout.heads; ++head) {
    float* x = &numbers[head * size];
    const float step = std::abs(*std::ranges::max_element(x, x + size, {}, fabsf)) / 127;
    for (int i = 0; i < size; ++i) {
      const float kept =
          step * block[head < layout.heads
                           ? layout.keys_at(head) + layout.key_byte(slot, i)
                           : layout.values_at(head - layout.heads) + layout.value_byte(slot, i)];
      EXPECT_NEAR(kept, x[i], 0.501 * step);
      x[i] = kept;
    }
  }
  return numbers;
}

TEST_P(Kernels, CacheProductsMatchLoops) {
  constexpr int kQueries = 3;
  for (const CacheLayout layout : {CacheLayout{1, 1}, {3, 12}, {2, 33}, {8, 64}, {2, 130}}) {
    for (const int count : {1, 3, 4, 5, 16, 37}) {
      const int size = layout.head_size, width = layout.heads * size,
                stride = round_up(count, kPanel), rows = kQueries * layout.heads;
      // Unused slots hold bytes that read as NaN.
      std::vector memory(stride / kPanel, std::vector<std::int8_t>(layout.block_bytes(), -1));
      std::vector<const std::int8_t*> blocks(memory.size());
      std::vector<std::vector<float>> stored(count);
      for (int j = 0; j < count; ++j) {
        blocks[j / kPanel] = memory[j / kPanel].data();
        stored[j] =
            stored_in(memory[j / kPanel].data(), j % kPanel, floats(2 * width), layout, set);
      }
      const CacheView view{layout, blocks.data(), count};
      const std::vector<float> queries = floats(kQueries * width);
      std::vector<float> weights = floats(rows * stride, 1.0F / count);
      for (float& weight : weights) weight = std::abs(weight);
      std::vector<float> scores(rows * stride), sums(kQueries * width + 1, -1);
      std::vector<float> scratch(kQueries * view.scratch_size());
      set.dot_keys(queries.data(), width, kQueries, view, scores.data(), stride, scratch.data());
      set.sum_values(weights.data(), stride, kQueries, view, sums.data(), width, scratch.data());
      for (int row = 0; row < rows; ++row) {
        const int at = row % layout.heads * size;
        for (int j = 0; j < count; ++j) {
          const float* key = &stored[j][at];
          ASSERT_NEAR(scores[row * stride + j],
                      std::inner_product(key, key + size, &queries[row * size], 0.0), 6e-3);
        }
        for (int i = 0; i < size; ++i) {
          double sum = 0;
          for (int j = 0; j < count; ++j)
            sum += weights[row * stride + j] * stored[j][width + at + i];
          ASSERT_NEAR(sums[row * size + i], sum, 1e-3);
        }
      }
      EXPECT_EQ(sums.back(), -1);
    }
  }
}

TEST_P(Kernels, SoftmaxMatchesALoopAndGivesMinusInfinityExactlyZero) {
  for (const int size : kSizes) {
    std::vector<float> x = floats(size, 5);
    for (int i = 1; i < size; i += 3) x[i] = -std::numeric_limits<float>::infinity();
    double total = 0;
    for (int i = 0; i < size; ++i) total += std::exp(double{x[i]});
    EXPECT_NEAR(set.sum_exp(x.data(), size, 2) / (total * std::exp(-2.0)), 1, 1e-5);
    std::vector<float> weights = x;
    set.softmax(weights.data(), 1, size, 0);
    for (int i = 0; i < size; ++i) {
      const double expected = std::exp(double{x[i]}) / total;
      ASSERT_NEAR(weights[i], expected, 1e-5 * expected);
    }
  }
}

TEST_P(Kernels, NormsAndSumsMatchLoops) {
  for (const int size : kSizes) {
    const std::vector<float> x = floats(size, 30), gain = floats(size), bias = floats(size);
    std::vector<float> rms(x.size()), layer(x.size()), sum = x;
    set.normalise(x.data(), size, gain.data(), nullptr, 0.5F, rms.data());
    set.normalise(x.data(), size, gain.data(), bias.data(), 0.5F, layer.data());
    set.add(sum.data(), bias.data(), size);
    const double mean = std::accumulate(x.begin(), x.begin() + size, 0.0) / size;
    double square = 0;
    for (int i = 0; i < size; ++i) square += double{x[i]} * x[i] / size;
    for (int i = 0; i < size; ++i) {
      ASSERT_NEAR(rms[i], x[i] / std::sqrt(square + 0.5) * gain[i], 1e-4);
      ASSERT_NEAR(layer[i],
                  (x[i] - mean) / std::sqrt(square - mean * mean + 0.5) * gain[i] + bias[i], 1e-4);
      ASSERT_EQ(sum[i], x[i] + bias[i]);
    }
  }
}

TEST_P(Kernels, ActivationsMatchTheirFormulas) {
  using Formula = double (*)(double);
  const std::pair<Activation, Formula> formulas[] = {
      {Activation::relu, [](double x) { return std::max(0.0, x); }},
      {Activation::swish, [](double x) { return x / (1 + std::exp(-x)); }},
      {Activation::gelu, [](double x) { return x / 2 * (1 + std::erf(x / std::sqrt(2))); }},
      {Activation::gelu_tanh, [](double x) {
         return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
       }}};
  for (const auto& [activation, formula] : formulas) {
    std::vector<float> x = floats(203, 4);
    x[0] = 3e4;
    x[1] = -3e4;
    std::vector<float> y = x;
    set.activate(y.data(), 203, activation);
    for (int i = 0; i < 203; ++i) ASSERT_NEAR(y[i], formula(x[i]), 1e-5) << x[i];
  }
}

TEST_P(Kernels, FindsTheLargestAndNotManyMore) {
  for (const int size : {1, 70, 2048, 9001, 32128, 59514}) {
    for (const int count : {1, 5, 320}) {
      std::vector<float> x = floats(size);
      x[size - 1] = 9;
      std::vector<int> found(size + kPanel), order(size);
      found.resize(set.find_largest(x.data(), size, count, found.data()));
      ASSERT_TRUE(std::ranges::is_sorted(found));
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, std::greater(), [&](int i) { return x[i]; });
      for (int i = 0; i < std::min(size, count); ++i)
        ASSERT_TRUE(std::ranges::binary_search(found, order[i]));
      EXPECT_LE(std::ssize(found), size > 9000 ? 2 * count + 4 : size);
    }
  }
}

TEST_P(Kernels, HalfPrecisionRowsMatchALoop) {
  for (const int size : kSizes) {
    std::vector<std::uint16_t> table(9 * size);
    for (std::uint16_t& bits : table) bits = random() & 0xBFFF;  // below 2, subnormals included
    const std::vector<float> x = floats(size);
    const int rows[] = {8, 0, 3, 3};
    float out[4];
    set.dot_half_rows(x.data(), size, table.data(), rows, 4, out);
    for (int j = 0; j < 4; ++j) {
      double sum = 0;
      for (int i = 0; i < size; ++i) {
        const int bits = table[rows[j] * size + i], exponent = bits >> 10 & 31;
        const double magnitude =
            std::ldexp((bits & 1023) + (exponent ? 1024 : 0), std::max(exponent, 1) - 25);
        sum += x[i] * (bits >> 15 ? -magnitude : magnitude);
      }
      ASSERT_NEAR(out[j], sum, 1e-4);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Supported, Kernels, testing::ValuesIn(supported_kernels()),
                         [](const auto& tested) { return tested.param->name; });

}  // namespace
}  // namespace regard
