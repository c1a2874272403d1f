#include "regard/model.h"

#include "base/error.h"
#include "translate/engine.h"

namespace regard {
namespace {

std::vector<std::string> entries_of(const Tokenizer& tokenizer, std::span<const int> ids) {
  std::vector<std::string> entries;
  for (const int id : ids) entries.push_back(tokenizer.piece(id));
  return entries;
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
  return {config.encoder.layers, config.decoder.layers, config.heads, config.head_size,
          config.width};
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
  check_tokens(pass.source_ids, model.config(), model.config().encoder);
  check_tokens(pass.target_ids, model.config(), model.config().decoder);
  engine_->scheduler().run([&] { model.read_pair(pass.source_ids, pass.target_ids, observer); });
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
