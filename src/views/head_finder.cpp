#include "views/head_finder.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/unicode.h"
#include "views/terminal_text.h"

namespace regard {
namespace {

const std::vector<std::string>& tokens_on(const Sentence& sentence, Side side) {
  return side == Side::source ? sentence.source_tokens : sentence.target_tokens;
}

std::optional<std::size_t> as_number(std::string_view digits) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

// The tokens of each place where the word, or else the token, occurs.
std::vector<std::vector<int>> occurrences_of(const Sentence& sentence, Side side,
                                             std::string_view word) {
  const std::string_view text = side == Side::source ? sentence.source : sentence.translation;
  const std::size_t offset =
      side == Side::source ? sentence.source_offset : text.data() - sentence.whole->text.data();
  // A few letters have another length in lower case, and would shift the rest.
  const bool ignores_case = lower_cased(text).size() == text.size();
  std::vector<std::vector<int>> found;
  for (const Range place : ignores_case ? whole_occurrences(lower_cased(text), lower_cased(word))
                                        : whole_occurrences(text, word))
    found.push_back(tokens_at(sentence, side, place.shifted(offset)));
  std::erase_if(found, [](const std::vector<int>& tokens) { return tokens.empty(); });
  if (!found.empty()) return found;
  const std::vector<std::string>& tokens = tokens_on(sentence, side);
  for (int i = 0; i < std::ssize(tokens); ++i) {
    if (tokens[i] == word ||
        tokens[i] == "▁" + std::string(word.substr(word.starts_with('_') ? 1 : 0)))
      found.push_back({i});
  }
  return found;
}

}  // namespace

std::vector<int> tokens_at(const Sentence& sentence, Side side, Range bytes) {
  const TokenAttention& places = sentence.pass->attention;
  const std::vector<Range>& ranges = side == Side::source ? places.source : places.target;
  std::vector<int> tokens;
  for (int i = 0; i < std::ssize(ranges); ++i) {
    if (!ranges[i].empty() && ranges[i].overlaps(bytes) && tokens_on(sentence, side)[i] != "▁")
      tokens.push_back(i);
  }
  return tokens;
}

std::vector<int> tokens_named(const Sentence& sentence, Side side, std::string_view name) {
  if (const auto position = as_number(name);
      position && *position < tokens_on(sentence, side).size())
    return {static_cast<int>(*position)};
  const std::size_t mark = name.rfind('#');
  const auto nth = mark > 0 && mark < name.size() ? as_number(name.substr(mark + 1)) : std::nullopt;
  const auto found = occurrences_of(sentence, side, nth ? name.substr(0, mark) : name);
  const std::size_t index = nth.value_or(1) - 1;
  return index < found.size() ? found[index] : std::vector<int>();
}

std::string token_listing(const Sentence& sentence, Side side) {
  std::string listing;
  int position = 0;
  for (const std::string& token : tokens_on(sentence, side))
    listing += fmt::format("{}{} {}", listing.empty() ? "" : ", ", position++, visible(token));
  return listing;
}

Link link_between(const Sentence& sentence, const std::string& query, const std::string& key,
                  std::optional<AttentionKind> kind) {
  for (const std::string& word : {query, key}) {
    if (!tokens_named(sentence, Side::source, word).empty() ||
        !tokens_named(sentence, Side::target, word).empty())
      continue;
    fail<UsageError>(
        R"(there is no word '{}' in "{}" or "{}"; the model reads each sentence alone)", word,
        visible(sentence.source), visible(sentence.translation));
  }
  for (const AttentionKind each :
       {AttentionKind::encoder, AttentionKind::cross, AttentionKind::decoder}) {
    Link link{each, tokens_named(sentence, side_of_queries(each), query),
              tokens_named(sentence, side_of_keys(each), key)};
    if (kind.value_or(each) != each || link.queries.empty() || link.keys.empty()) continue;
    if (each == AttentionKind::decoder && link.keys.front() > link.queries.back())
      fail<UsageError>(
          "the mask hides '{1}' from '{0}', which comes first; exchange --query and --key", query,
          key);
    return link;
  }
  fail<UsageError>(
      "'{}' cannot look at '{}'{}: a word of the source looks at the source, and one of the "
      "translation at both. They are \"{}\" and \"{}\"",
      query, key, kind ? fmt::format(" with --kind {}", kind_name(*kind)) : "",
      visible(sentence.source), visible(sentence.translation));
}

std::vector<RankedHead> rank_heads(const Model& model, const Sentence& sentence, const Link& link) {
  const AttentionWeights weights = model.attention(*sentence.pass);
  std::vector<RankedHead> ranked;
  for (int layer = 0; layer < model.shape().layers(link.kind); ++layer) {
    for (int head = 0; head < model.shape().heads; ++head) {
      RankedHead& one = ranked.emplace_back(RankedHead{{link.kind, layer, head}});
      for (const int query : link.queries) {
        for (const int key : link.keys)
          one.weight += weights.row(one.head, query)[key] / link.queries.size();
      }
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &RankedHead::weight);
  return ranked;
}

}  // namespace regard
