// Packing: quantises a checkpoint, and calibrates the result by running it.
#include <algorithm>
#include <mutex>
#include <random>

#include "decode/scheduler.h"
#include "prepare/prepared_model.h"
#include "prepare/quantiser.h"

namespace regard {
namespace {

constexpr const char* kConfigBlob = "config";
constexpr const char* kHeadsBlob = "alignment heads";
constexpr std::string_view kTokenizerBlobs = "tokenizer/";

constexpr int kInputSamples = 28;    // sentences, for the statistics of each layer's inputs
constexpr int kScreenSamples = 360;  // sentences, for the covariance of the hidden states

// Keeps a copy of every hidden state that the output head is given.
struct StateRecorder : Int8Weights {
  struct Head : OutputHead {
    std::unique_ptr<OutputHead> inner;
    StateRecorder& owner;

    Head(std::unique_ptr<OutputHead> head, StateRecorder& recorder)
        : inner(std::move(head)), owner(recorder) {}

    std::vector<std::vector<Candidate>> operator()(const Matrix& hidden,
                                                   std::span<const TopK> wanted) const override {
      for (int r = 0; r < hidden.rows(); ++r) {
        const std::lock_guard lock(owner.mutex);
        owner.states.emplace_back(hidden[r], hidden[r] + hidden.columns());
      }
      return (*inner)(hidden, wanted);
    }
  };

  using Int8Weights::Int8Weights;
  std::unique_ptr<OutputHead> output_head(const OutputSpec& spec) override {
    return std::make_unique<Head>(Int8Weights::output_head(spec), *this);
  }

  std::mutex mutex;
  std::vector<std::vector<float>> states;
};

// Random words, the common ones most often, for each target language in turn. Their translations
// visit the same hidden states as real text does, so no text has to be shipped for any language.
std::vector<SearchRequest> calibration_requests(const Description& model, int count) {
  std::mt19937 random(1);
  const Tokenizer& tokenizer = *model.tokenizers.source;
  const std::vector<int> words = tokenizer.commonest_first();
  const std::vector<LanguagePair>& pairs = model.profile.pairs.all;
  std::vector<SearchRequest> requests(count);
  for (int i = 0; i < count; ++i) {
    std::vector<int>& source = requests[i].source;
    source = model.prompt_ids(pairs[i % pairs.size()]);
    for (std::size_t left = 4 + random() % 16; left > 0 && !words.empty(); --left) {
      const double share = random() / 0x1p32;
      const int id = words[static_cast<std::size_t>(share * share * share * words.size())];
      if (!tokenizer.piece(id).starts_with("<")) source.push_back(id);
    }
    source.resize(std::min<std::size_t>(source.size(), model.config.max_positions - 1));
    source.push_back(model.config.end_token);
  }
  return requests;
}

}  // namespace

Blobs pack(const std::string& name, const Checkpoint& checkpoint, Reporter& reporter) {
  const TokenizerFiles tokenizer_files = as_sentencepiece_files(checkpoint.tokenizer);
  const Description description(name, checkpoint.config, tokenizer_files);
  const Config& config = description.config;
  Blobs blobs{{kConfigBlob, Blob::copy_of(checkpoint.config)}};
  for (const auto& [file, content] : tokenizer_files) {
    blobs[std::string(kTokenizerBlobs) + file] = Blob::copy_of(content);
  }

  // Quantising, calibrating and fitting the screen each take about a third of the time.
  const int per_layer = 4 + static_cast<int>(config.encoder.feed_forward.expand.size());
  const int matrices = per_layer * config.encoder.layers + (per_layer + 3) * config.decoder.layers;
  const auto report = [&](int stage, int done, int of) {
    reporter.progress("Packing " + name, (stage * of + done) * 100 / (3 * of), 100,
                      Reporter::Unit::steps);
  };
  int packed = 0;
  Quantiser quantiser(checkpoint.tensors, blobs, [&] { report(0, ++packed, 2 * matrices); });
  {
    const Transformer observed(config, quantiser);
    search_all(
        observed, calibration_requests(description, kInputSamples),
        [](std::size_t, const std::vector<Hypothesis>&) {}, /*threads=*/1);
  }
  quantiser.repack();

  // Only with a large vocabulary could a screen of low rank save time.
  if (config.decoder.vocabulary >= 8192 && config.width >= 256) {
    StateRecorder recorder(blobs);
    int searched = 0;
    search_all(Transformer(config, recorder), calibration_requests(description, kScreenSamples),
               [&](std::size_t, const std::vector<Hypothesis>&) {
                 const std::lock_guard lock(recorder.mutex);
                 report(1, ++searched, kScreenSamples);
               });
    std::ranges::sort(recorder.states);  // into an order that threads do not change
    const OutputSpec output = output_spec(config);
    try_low_rank_screen(read_output(checkpoint.tensors, output), quantiser.embedding(output.table),
                        recorder.states, blobs);
  }

  Int8Weights weights(blobs);
  blobs[kHeadsBlob] =
      Blob::copy_of(choose_alignment_heads(Transformer(config, weights), description));
  report(2, 1, 1);
  return blobs;
}

PreparedModel unpack(const std::string& name, const Blobs& blobs) {
  TokenizerFiles files;
  for (const auto& [key, blob] : blobs) {
    if (key.starts_with(kTokenizerBlobs))
      files.emplace(key.substr(kTokenizerBlobs.size()), blob.bytes);
  }
  Description description(name, find_blob(blobs, kConfigBlob).bytes, files);
  Int8Weights weights(blobs);
  Transformer transformer(description.config, weights);
  const Blob& heads = find_blob(blobs, kHeadsBlob);
  return {std::move(description),
          std::move(transformer),
          {heads.as<HeadIndex>(), heads.as<HeadIndex>() + heads.bytes.size() / sizeof(HeadIndex)}};
}

}  // namespace regard
