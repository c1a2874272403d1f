#include "documents/update/digest.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/ascii.h"

namespace regard {
namespace {

constexpr int kShapeBits = 8;
constexpr int kSimHashBits = 64 - kShapeBits;
constexpr std::uint64_t kAfterBlank = 0x80;

// The last steps of SplitMix64.
std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

// Each run of four bytes votes on every bit.
std::uint64_t sim_hash(std::string_view text) {
  std::array<std::size_t, kSimHashBits> votes{};
  std::uint32_t window = 0;
  for (const unsigned char byte : text) {
    window = window << 8 | byte;
    const std::uint64_t bits = mixed(window);
    for (int i = 0; i < kSimHashBits; ++i) votes[i] += (bits >> i) & 1;
  }
  std::uint64_t hash = 0;
  for (const std::size_t count : votes) hash = hash << 1 | (2 * count > text.size() ? 1 : 0);
  return hash;
}

}  // namespace

StableHash& StableHash::add(std::string_view bytes) {
  for (const unsigned char byte : bytes) state_ = (state_ ^ byte) * 0x100000001B3;
  return *this;
}

std::uint64_t StableHash::value() const { return mixed(state_) >> 16; }

Digest Digest::of(std::string_view text, bool after_blank) {
  const char first = byte_at(text, skip_over(text, 0, kBlanks));
  const char mark = is_ascii_digit(first) ? '0' : is_one_of(first, "#-*+>|<`") ? first : '\0';
  return {stable_hash(text), sim_hash(text) << kShapeBits | (after_blank ? kAfterBlank : 0) |
                                 static_cast<std::uint64_t>(mark)};
}

void Digest::set_after_blank(bool after_blank) {
  sketch = (sketch & ~kAfterBlank) | (after_blank ? kAfterBlank : 0);
}

float likeness(const Digest& a, const Digest& b) {
  constexpr float kChance = 0.6F;  // the share of bits in which unrelated texts may well agree
  const int differing = std::popcount((a.sketch ^ b.sketch) >> kShapeBits);
  return std::max(0.0F, 1 - static_cast<float>(differing) / kSimHashBits / (1 - kChance));
}

float shape_agreement(const Digest& a, const Digest& b) {
  const std::uint8_t one = a.sketch, other = b.sketch;
  if (((one ^ other) & kAfterBlank) != 0) return -1;
  return one == other && one != 0 ? 1 : 0;
}

}  // namespace regard
