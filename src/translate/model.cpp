#include "regard/model.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "translate/engine.h"

namespace regard {
namespace {

std::vector<std::string> entries_of(const Tokenizer& tokenizer, std::span<const int> ids) {
  std::vector<std::string> entries;
  for (const int id : ids) entries.push_back(tokenizer.piece(id));
  return entries;
}

void check_pass(const Pass& pass, const Config& config) {
  check_tokens(pass.source_ids, config, config.encoder);
  check_tokens(pass.target_ids, config, config.decoder);
}

}  // namespace

Model::Model(const Options& options, Reporter& reporter)
    : engine_(std::make_shared<Engine>(options, reporter)) {}

const std::string& Model::name() const { return engine_->source().name; }

int Model::threads() const { return engine_->threads(); }

std::vector<Direction> Model::directions() const {
  std::vector<Direction> directions;
  for (const LanguagePair& pair : engine_->description().profile.pairs.all)
    directions.push_back({pair.from, pair.to, !pair.informal_prompt.empty()});
  return directions;
}

ModelShape Model::shape() const {
  const Config& config = engine_->description().config;
  return {config.encoder.layers,     config.decoder.layers, config.heads,
          config.head_size,          config.width,          config.decoder.hidden_width,
          config.decoder.vocabulary, config.norm_first,     !config.decoder.position_bias.empty()};
}

const std::vector<HeadIndex>& Model::alignment_heads() const { return engine_->alignment_heads(); }

std::vector<std::string> Model::source_tokens(const Pass& pass) const {
  return entries_of(*engine_->description().tokenizers.source, pass.source_ids);
}

std::vector<std::string> Model::target_tokens(const Pass& pass) const {
  return entries_of(*engine_->description().tokenizers.target, pass.target_ids);
}

AttentionWeights Model::attention(const Pass& pass) const {
  AttentionWeights weights(shape(), pass.source_ids.size(), pass.target_ids.size());
  replay(pass, weights);
  return weights;
}

void Model::replay(const Pass& pass, AttentionObserver& observer) const {
  const Transformer& model = engine_->transformer();
  check_pass(pass, model.config());
  engine_->scheduler().run([&] { model.read_pair(pass.source_ids, pass.target_ids, &observer); });
}

std::vector<Prediction> Model::predictions(const Pass& pass, int count) const {
  const Transformer& model = engine_->transformer();
  check_pass(pass, model.config());
  if (count < 1) fail<UsageError>("the number of tokens to predict must be at least 1");
  const std::size_t steps = pass.target_ids.size();
  std::vector<TopK> likeliest(steps, {std::min(count, model.config().decoder.vocabulary)}), taken;
  for (std::size_t step = 1; step <= steps; ++step)
    taken.push_back(
        {.forced_token = step < steps ? pass.target_ids[step] : model.config().end_token});

  std::vector<Prediction> predictions(steps);
  const auto named = [&](Candidate one) -> NextToken {
    return {engine_->description().tokenizers.target->piece(one.token),
            std::exp(one.log_probability)};
  };
  engine_->scheduler().run([&] {
    const Matrix hidden = model.read_pair(pass.source_ids, pass.target_ids, nullptr);
    const auto best = model.candidates(hidden, likeliest), own = model.candidates(hidden, taken);
    for (std::size_t step = 0; step < steps; ++step) {
      std::ranges::transform(best[step], std::back_inserter(predictions[step].likeliest), named);
      const auto listed =
          std::ranges::find(best[step], *taken[step].forced_token, &Candidate::token);
      predictions[step].taken = named(listed != best[step].end() ? *listed : own[step].at(0));
    }
  });
  return predictions;
}

AttentionWeights::AttentionWeights(const ModelShape& shape, std::size_t source_tokens,
                                   std::size_t target_tokens)
    : heads_(shape.heads) {
  for (const AttentionKind kind : kAttentionKinds) {
    Block& block = blocks_[static_cast<int>(kind)];
    block.queries = kind == AttentionKind::encoder ? source_tokens : target_tokens;
    block.keys = kind == AttentionKind::decoder ? target_tokens : source_tokens;
    block.weights.resize(block.queries * block.keys * heads_ * shape.layers(kind));
  }
}

std::span<const float> AttentionWeights::row(Head head, int query) const {
  return all(head.kind).subspan(offset(head, query), block(head.kind).keys);
}

void AttentionWeights::observe(const AttentionEvent& event) {
  if (event.stage != AttentionStage::weights) return;
  float* weights = blocks_[static_cast<int>(event.kind)].weights.data();
  for (int head = 0; head < heads_; ++head) {
    std::ranges::copy(event.row(head),
                      weights + offset({event.kind, event.layer, head}, event.position));
  }
}

std::size_t AttentionWeights::offset(Head head, int query) const {
  const Block& sizes = block(head.kind);
  return ((head.layer * heads_ + head.head) * sizes.queries + query) * sizes.keys;
}

}  // namespace regard
