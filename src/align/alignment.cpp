#include "align/alignment.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <unordered_map>

namespace regard {
namespace {

using Row = Alignment::Row;

void normalise(std::vector<float>& weights) {
  const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
  if (sum <= 0) return weights.clear();
  for (float& weight : weights) weight /= sum;
}

// The words that each token spells. A token of white space alone goes with the next word.
std::vector<WordRun> words_of_tokens(std::span<const Range> words, std::span<const Range> tokens) {
  std::vector<WordRun> runs;
  for (const Range token : tokens) {
    WordRun run = words_overlapping(words, token);
    if (run.empty() && !token.empty() && run.first < std::ssize(words)) ++run.end;
    runs.push_back(run);
  }
  return runs;
}

// Where the heads look while target token `token` is the decoder's input, over the source words
// `window`. The prompt and the end mark spell no word, and drop out.
std::vector<float> token_row(const TokenAttention& pass, std::size_t token,
                             std::span<const WordRun> source_tokens, WordRun window) {
  const std::size_t keys = source_tokens.size();
  std::vector<float> by_token(keys);
  for (int head = 0; head < pass.heads; ++head) {
    const float* weights = &pass.weights[(token * pass.heads + head) * keys];
    float on_words = kRestingWeight;
    for (std::size_t key = 0; key < keys; ++key) {
      if (!source_tokens[key].empty()) on_words += weights[key];
    }
    for (std::size_t key = 0; key < keys; ++key) by_token[key] += weights[key] / on_words;
  }
  std::vector<float> by_word(window.size());
  for (std::size_t key = 0; key < keys; ++key) {
    const WordRun run = source_tokens[key];
    for (int word = run.first; word < run.end; ++word) {
      by_word[word - window.first] += by_token[key] / run.size();
    }
  }
  return by_word;
}

void add_to_row(Row& row, int first, std::span<const float> weights) {
  if (row.weights.empty()) row.first = first;
  if (first < row.first) row.weights.insert(row.weights.begin(), row.first - first, 0);
  row.first = std::min(row.first, first);
  const std::size_t offset = first - row.first;
  row.weights.resize(std::max(row.weights.size(), offset + weights.size()));
  for (std::size_t i = 0; i < weights.size(); ++i) row.weights[offset + i] += weights[i];
}

// Sums over a source word's pieces and over a target word's, and marks the source words it read.
void add_pass(Alignment& alignment, const TokenAttention& pass, std::vector<bool>& read) {
  if (pass.weights.empty()) return;
  const auto source_tokens = words_of_tokens(alignment.source_words, pass.source);
  const auto target_tokens = words_of_tokens(alignment.target_words, pass.target);
  WordRun window;
  for (const WordRun run : source_tokens) {
    window.include(run);
    std::fill(read.begin() + run.first, read.begin() + run.end, true);
  }
  for (std::size_t token = 0; token < target_tokens.size(); ++token) {
    const WordRun run = target_tokens[token];
    if (run.empty()) continue;
    const std::vector<float> weights = token_row(pass, token, source_tokens, window);
    for (int word = run.first; word < run.end; ++word) {
      add_to_row(alignment.rows[word], window.first, weights);
    }
  }
}

// Text that went round the model is linked to its copy, in order.
void add_copies(Alignment& alignment, const std::vector<bool>& read) {
  std::unordered_map<std::string_view, std::deque<int>> unread;
  for (int word = 0; word < std::ssize(read); ++word) {
    if (!read[word]) unread[alignment.source_words[word].of(alignment.source)].push_back(word);
  }
  for (std::size_t word = 0; word < alignment.rows.size(); ++word) {
    if (!alignment.rows[word].weights.empty()) continue;
    const auto found = unread.find(alignment.target_words[word].of(alignment.target));
    if (found == unread.end() || found->second.empty()) continue;
    alignment.rows[word] = {found->second.front(), {1}};
    found->second.pop_front();
  }
}

// Neighbours tend to translate neighbours: W[j, i] *= 1 + W[j-1, i-1] + W[j+1, i+1].
std::vector<Row> favour_diagonals(const std::vector<Row>& rows) {
  std::vector<Row> result = rows;
  for (std::size_t j = 0; j < rows.size(); ++j) {
    Row& row = result[j];
    for (int i = row.first; i < row.end(); ++i) {
      const float before = j > 0 ? rows[j - 1].at(i - 1) : 0;
      const float after = j + 1 < rows.size() ? rows[j + 1].at(i + 1) : 0;
      row.weights[i - row.first] *= 1 + before + after;
    }
    normalise(row.weights);
  }
  return result;
}

// The cells that are the largest of both their row and their column.
std::vector<WordLink> mutual_best(const std::vector<Row>& rows, int source_words) {
  std::vector<int> best_target(source_words, -1);
  for (int j = 0; j < std::ssize(rows); ++j) {
    for (int i = rows[j].first; i < rows[j].end(); ++i) {
      if (best_target[i] < 0 || rows[j].at(i) > rows[best_target[i]].at(i)) best_target[i] = j;
    }
  }
  std::vector<WordLink> links;
  for (int i = 0; i < source_words; ++i) {
    if (best_target[i] < 0) continue;
    const Row& row = rows[best_target[i]];
    if (std::ranges::max_element(row.weights) - row.weights.begin() == i - row.first) {
      links.push_back({i, best_target[i]});
    }
  }
  return links;
}

}  // namespace

Alignment align_words(std::string_view source, std::string_view target,
                      std::span<const TokenAttention* const> passes, WordBreaks breaks) {
  return align_words({std::string(source), split_words(source, breaks)},
                     {std::string(target), split_words(target, breaks)}, passes);
}

Alignment align_words(SplitText source, SplitText target,
                      std::span<const TokenAttention* const> passes) {
  Alignment alignment;
  alignment.source = std::move(source.text);
  alignment.target = std::move(target.text);
  alignment.source_words = std::move(source.words);
  alignment.target_words = std::move(target.words);
  alignment.rows.resize(alignment.target_words.size());

  std::vector<bool> read(alignment.source_words.size());
  for (const TokenAttention* pass : passes) add_pass(alignment, *pass, read);
  for (Row& row : alignment.rows) normalise(row.weights);
  add_copies(alignment, read);
  alignment.rows = favour_diagonals(alignment.rows);
  alignment.links = mutual_best(alignment.rows, static_cast<int>(read.size()));
  return alignment;
}

}  // namespace regard
