#include "model/positions.h"

#include <algorithm>
#include <cmath>

namespace regard {
namespace {

// `distance` is the key's position less the query's.
int position_bucket(int distance, int buckets, int max_distance, bool bidirectional) {
  if (bidirectional) buckets /= 2;
  const int side = bidirectional && distance > 0 ? buckets : 0;
  const int length = bidirectional ? std::abs(distance) : std::max(0, -distance);
  const int exact = buckets / 2;
  if (length < exact) return side + length;
  // In single precision, as the model was trained, so that lengths on a boundary fall the same way.
  const float share = std::log(static_cast<float>(length) / exact) /
                      static_cast<float>(std::log(static_cast<double>(max_distance) / exact));
  return side + std::min(buckets - 1, exact + static_cast<int>(share * (buckets - exact)));
}

}  // namespace

std::vector<float> sinusoids(int positions, int width) {
  std::vector<float> table(static_cast<std::size_t>(positions) * width);
  const int sines = (width + 1) / 2;
  // Each row is the one before, rotated by a fixed angle, which is far quicker than calling sin().
  std::vector<double> sine(sines, 0), cosine(sines, 1), turn_sine(sines), turn_cosine(sines);
  for (int i = 0; i < sines; ++i) {
    const double angle = std::pow(10000.0, -2.0 * i / width);
    turn_sine[i] = std::sin(angle);
    turn_cosine[i] = std::cos(angle);
  }
  for (auto row = table.begin(); row != table.end(); row += width) {
    std::copy_n(sine.begin(), sines, row);
    std::copy_n(cosine.begin(), width - sines, row + sines);
    for (int i = 0; i < sines; ++i) {
      const double next_sine = sine[i] * turn_cosine[i] + cosine[i] * turn_sine[i];
      cosine[i] = cosine[i] * turn_cosine[i] - sine[i] * turn_sine[i];
      sine[i] = next_sine;
    }
  }
  return table;
}

PositionBias::PositionBias(Weights& weights, const Config& config, const std::string& name,
                           bool bidirectional)
    : positions_(config.max_positions), by_distance_(2 * positions_ * config.heads + kPanel) {
  const std::vector<float> learnt =
      weights.full_precision({{name}, {config.position_buckets, config.heads}}).floats();
  for (int distance = -positions_; distance < positions_; ++distance) {
    const int bucket = position_bucket(distance, config.position_buckets,
                                       config.position_max_distance, bidirectional);
    for (int head = 0; head < config.heads; ++head) {
      by_distance_[(2 * head + 1) * positions_ + distance] = learnt[bucket * config.heads + head];
    }
  }
}

}  // namespace regard
