#include "translate/memory/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/unicode.h"
#include "text/protect/placeholders.h"

namespace regard {
namespace {

constexpr std::size_t kLongestNearPair = 400;  // bytes on each side
constexpr std::size_t kMostNearPairs = 8;
constexpr int kPairsForEachWord = 3;
constexpr std::size_t kMostCandidates = 40;
constexpr std::size_t kMostPostings = 20'000;  // read for one sentence, those of rare words first
constexpr float kLeastCosine = 0.2F;
constexpr std::size_t kSamplePairs = 24;

// "File" and "files" are one word. `word` is in lower case.
std::uint32_t word_key(std::string_view word, const LanguageRules& rules) {
  const std::string_view plural = rules.style.value("plural");
  if (word.size() > 3 && word.ends_with(plural)) word.remove_suffix(plural.size());
  return static_cast<std::uint32_t>(std::hash<std::string_view>()(word));
}

// With the model's own apostrophe, and a stand-in for each placeholder.
NearPair for_the_model(const TextPair& pair) {
  std::vector<std::string_view> seen;
  const auto convert = [&](std::string_view text) {
    const std::vector<Range> placeholders = find_placeholders(text);
    auto next = placeholders.begin();
    std::string converted;
    for (CodePoint c; (c = code_point_at(text, c.end));) {
      while (next != placeholders.end() && next->begin < c.begin) ++next;
      const bool is_placeholder = next != placeholders.end() && next->begin == c.begin;
      if (is_placeholder) c.end = next->end;
      const std::string_view part = c.range().of(text);
      if (!is_placeholder && part != kMarker) {
        converted += c.code == U'’' ? "'" : part;
        continue;
      }
      if (std::ranges::count(seen, part) == 0) seen.push_back(part);
      converted += fmt::format("[{}]", std::ranges::find(seen, part) - seen.begin() + 1);
    }
    return converted;
  };
  return {{convert(pair.source), convert(pair.target)}, {}};
}

bool can_steer(const TextPair& pair) {
  return std::max(pair.source.size(), pair.target.size()) <= kLongestNearPair;
}

}  // namespace

Memory::Memory(std::vector<TextPair> pairs, const LanguageRules& source_language)
    : rules_(source_language), pairs_(std::move(pairs)), weights_(pairs_.size()) {
  by_source_.reserve(pairs_.size());
  for (std::uint32_t i = 0; i < pairs_.size(); ++i) {
    if (!by_source_.emplace(pairs_[i].source, i).second || !can_steer(pairs_[i])) continue;
    for (const std::uint32_t word : content_words(pairs_[i].source)) postings_.push_back({word, i});
  }
  std::ranges::sort(postings_);
  for (std::size_t i = 0; i < postings_.size();) {
    const std::span<const Posting> postings = postings_of(postings_[i].word);
    for (const Posting posting : postings) weights_[posting.pair] += weight_of(postings.size());
    i += postings.size();
  }
}

const std::string* Memory::exact(std::string_view source) const {
  const auto found = by_source_.find(source);
  return found == by_source_.end() ? nullptr : &pairs_[found->second].target;
}

// Sorted, and each once.
std::vector<std::uint32_t> Memory::content_words(std::string_view text) const {
  const std::string lower = lower_cased(text);
  std::vector<std::uint32_t> keys;
  for (const Range range : words_of(lower)) {
    const std::string_view word = range.of(lower);
    if (word.size() > 1 && has_letter(word) && !rules_.is_small_word(word))
      keys.push_back(word_key(word, rules_));
  }
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

bool Memory::is_negated(std::string_view text) const {
  const std::string lower = lower_cased(text);
  return std::ranges::any_of(words_of(lower),
                             [&](Range word) { return rules_.negations.has(word.of(lower)); });
}

std::span<const Memory::Posting> Memory::postings_of(std::uint32_t word) const {
  return {std::ranges::lower_bound(postings_, word, {}, &Posting::word),
          std::ranges::upper_bound(postings_, word, {}, &Posting::word)};
}

// The square of a word's inverse document frequency.
float Memory::weight_of(std::size_t postings) const {
  const float rarity =
      std::log(1 + static_cast<float>(pairs_.size()) / std::max<std::size_t>(postings, 1));
  return rarity * rarity;
}

// By the cosine between the two sets of weighted words, the best first.
std::vector<std::uint32_t> Memory::nearest(std::span<const std::uint32_t> words) const {
  std::vector<std::span<const Posting>> lists;
  float own_weight = 0;
  for (const std::uint32_t word : words)
    own_weight += weight_of(lists.emplace_back(postings_of(word)).size());
  std::ranges::stable_sort(lists, {}, [](auto list) { return list.size(); });
  std::unordered_map<std::uint32_t, float> shared;
  std::size_t budget = kMostPostings;
  for (const std::span<const Posting> list : lists) {
    const float weight = weight_of(list.size());
    for (const Posting posting : list.first(std::min(list.size(), budget)))
      shared[posting.pair] += weight;
    budget -= std::min(list.size(), budget);
  }
  std::vector<std::pair<float, std::uint32_t>> ranked;
  for (const auto& [pair, weight] : shared) {
    const float cosine = weight / std::sqrt(own_weight * weights_[pair]);
    if (cosine >= kLeastCosine) ranked.emplace_back(-cosine, pair);
  }
  std::vector<std::uint32_t> best(std::min(ranked.size(), kMostCandidates));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(best));
  for (std::size_t i = 0; i < best.size(); ++i) best[i] = ranked[i].second;
  return best;
}

std::vector<NearPair> Memory::near(std::string_view sentence) const {
  const std::vector<std::uint32_t> words = content_words(sentence);
  const auto key_at = [&](std::string_view text, Range word) {
    return word_key(lower_cased(word.of(text)), rules_);
  };
  std::set<std::uint32_t> all_words;
  for (const Range word : words_of(sentence)) all_words.insert(key_at(sentence, word));

  // Each pair costs a pass through the model, so it must show a word that few of the others do.
  std::unordered_map<std::uint32_t, int> shown;
  std::vector<NearPair> found;
  for (const std::uint32_t index : nearest(words)) {
    const TextPair& pair = pairs_[index];
    std::vector<std::uint32_t> shared;
    std::ranges::set_intersection(words, content_words(pair.source), std::back_inserter(shared));
    // "It is valid" must not steer "It is not valid" past its negation.
    if (is_negated(pair.source) != is_negated(sentence) ||
        std::ranges::all_of(shared, [&](auto word) { return shown[word] >= kPairsForEachWord; })) {
      continue;
    }
    for (const std::uint32_t word : shared) ++shown[word];
    NearPair& chosen = found.emplace_back(for_the_model(pair));
    for (const Range word : words_of(chosen.source)) {
      if (!all_words.contains(key_at(chosen.source, word))) chosen.other_words.push_back(word);
    }
    if (found.size() == kMostNearPairs) break;
  }
  return found;
}

std::vector<NearPair> Memory::sample() const {
  std::vector<NearPair> some;
  const std::size_t stride = (pairs_.size() + kSamplePairs - 1) / kSamplePairs;
  for (std::size_t i = 0; i < pairs_.size(); i += stride) {
    if (can_steer(pairs_[i])) some.push_back(for_the_model(pairs_[i]));
  }
  return some;
}

}  // namespace regard
