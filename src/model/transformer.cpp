#include "model/transformer.h"

#include <numeric>

namespace regard {

OutputSpec output_spec(const Config& config) {
  return {{config.output_table, {config.decoder.vocabulary, config.width}},
          config.output_bias,
          config.banned_tokens};
}

Transformer::Transformer(Config config, Weights& weights)
    : config_(std::move(config)),
      encoder_(weights, config_),
      decoder_(weights, config_),
      output_head_(weights.output_head(output_spec(config_))),
      make_key_values_(weights.key_values()),
      all_rows_(config_.max_positions) {
  std::iota(all_rows_.begin(), all_rows_.end(), 0);
}

std::vector<Sequence> Transformer::admit(std::span<const Admission> admissions) const {
  const CacheLayout layout{config_.heads, config_.head_size};
  std::vector<Sequence> sequences;
  std::vector<TokenContext> tokens;
  std::vector<SentenceCache*> sentences;
  for (const Admission& admission : admissions) {
    const int length = static_cast<int>(admission.source.size());
    const auto sentence = std::make_shared<SentenceCache>();
    for (int layer = 0; layer < config_.decoder.layers; ++layer) {
      sentence->source.push_back(make_key_values_(layout));
      sentence->target.push_back(make_key_values_(layout));
    }
    sentence->source_rows = std::span(all_rows_).first(length);
    sentence->observer = admission.observer;
    // An encoder layer needs its keys only while it runs, so all borrow one of the decoder's
    // caches.
    KeyValues* borrowed = sentence->source.front().get();
    for (int position = 0; position < length; ++position) {
      tokens.push_back({admission.source[position], borrowed, sentence->source_rows, position,
                        position, admission.observer});
      sentences.push_back(sentence.get());
    }
    sequences.push_back({sentence, {}});
  }
  decoder_.store_source(encoder_(tokens), tokens, sentences);
  return sequences;
}

Matrix Transformer::feed(std::span<const Feed> feeds) const {
  std::vector<TokenContext> tokens;
  std::vector<SentenceCache*> sentences;
  for (const auto& [sequence, fed] : feeds) {
    SentenceCache& sentence = *sequence->sentence;
    std::vector<int>& rows = sequence->rows;
    int position = static_cast<int>(rows.size());
    for (std::size_t i = 0; i < fed.size(); ++i) rows.push_back(sentence.target_rows++);
    for (const int token : fed) {
      tokens.push_back({token, nullptr, rows, position, rows[position], sentence.observer});
      sentences.push_back(&sentence);
      ++position;
    }
  }
  Matrix hidden = decoder_(tokens, sentences);
  hidden *= config_.output_scale;
  return hidden;
}

Matrix Transformer::read_pair(std::span<const int> source, std::span<const int> target,
                              AttentionObserver* observer) const {
  const Admission admission{source, observer};
  Sequence sequence = admit({&admission, 1}).front();
  const Feed whole{&sequence, target};
  return feed({&whole, 1});
}

}  // namespace regard
