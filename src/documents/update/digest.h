// What is remembered of a text in place of the text itself. Digests are stored in files that move
// between machines, so they are the same everywhere, and must not change within a format version.
#pragma once

#include <cstdint>
#include <string_view>

namespace regard {

// 48 bits of FNV-1a, mixed. Bytes may be added in any portions.
class StableHash {
 public:
  StableHash& add(std::string_view bytes);
  std::uint64_t value() const;

 private:
  std::uint64_t state_ = 0xCBF29CE484222325;
};

inline std::uint64_t stable_hash(std::string_view bytes) { return StableHash().add(bytes).value(); }

struct Digest {
  std::uint64_t hash = 0;
  // The high 56 bits are a SimHash, in which similar texts differ little. The low 8 tell how the
  // text opens: after a blank line or not, and with which mark.
  std::uint64_t sketch = 0;

  static Digest of(std::string_view text, bool after_blank = false);
  void set_after_blank(bool after_blank);
  friend bool operator==(const Digest& a, const Digest& b) { return a.hash == b.hash; }
};

// From 0 for unrelated texts to 1 for the same words.
float likeness(const Digest& a, const Digest& b);
inline constexpr float kLikenessOfAPart = 0.1F;  // of a paragraph to a good part of itself
// Above 0 if both open a paragraph, or with one mark such as "#"; below 0 if only one opens one.
float shape_agreement(const Digest& a, const Digest& b);

}  // namespace regard
