// A translation memory: pairs that people have made, found by their exact source or by its words.
#pragma once

#include <span>
#include <unordered_map>

#include "regard/translation.h"
#include "text/language.h"

namespace regard {

// A pair that is near a sentence, as the model is to read it.
struct NearPair : TextPair {
  std::vector<Range> other_words;  // of its source, which the sentence does not have
};

// Safe to read from any thread.
class Memory {
 public:
  // Of pairs with one source, the first counts.
  Memory(std::vector<TextPair> pairs, const LanguageRules& source_language);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  const std::vector<TextPair>& pairs() const { return pairs_; }

  const std::string* exact(std::string_view source) const;
  // The pairs that share the most with the sentence, counting rare words most.
  std::vector<NearPair> near(std::string_view sentence) const;
  // A few pairs from all over the memory.
  std::vector<NearPair> sample() const;

 private:
  struct Posting {
    std::uint32_t word;  // its hash
    std::uint32_t pair;
    friend auto operator<=>(const Posting&, const Posting&) = default;
  };

  std::vector<std::uint32_t> content_words(std::string_view text) const;
  bool is_negated(std::string_view text) const;
  std::span<const Posting> postings_of(std::uint32_t word) const;
  float weight_of(std::size_t postings) const;
  std::vector<std::uint32_t> nearest(std::span<const std::uint32_t> words) const;

  const LanguageRules& rules_;
  std::vector<TextPair> pairs_;
  std::unordered_map<std::string_view, std::size_t> by_source_;
  std::vector<Posting> postings_;  // sorted
  std::vector<float> weights_;     // of each pair's words together
};

}  // namespace regard
