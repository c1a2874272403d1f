#include "prepare/pack.h"

#include "base/threads.h"
#include "decode/batch.h"
#include "prepare/alignment_heads.h"
#include "prepare/calibration.h"
#include "prepare/quantiser.h"
#include "prepare/screen.h"

namespace regard {
namespace {

constexpr const char* kConfigBlob = "config";
constexpr const char* kHeadsBlob = "alignment heads";
constexpr std::string_view kTokenizerBlobs = "tokenizer/";

constexpr int kInputSamples = 28;    // sentences, for the statistics of each layer's inputs
constexpr int kScreenSamples = 360;  // sentences, for the covariance of the hidden states

}  // namespace

Blobs pack(const std::string& name, const Checkpoint& checkpoint, Reporter& reporter) {
  const Description description(name, checkpoint.config, checkpoint.tokenizer);
  const Config& config = description.config;
  Blobs blobs{{kConfigBlob, Blob::copy_of(checkpoint.config)}};
  for (const auto& [file, content] : checkpoint.tokenizer) {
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
    const Transformer watched(config, quantiser);
    const ThreadPool::Scope one_thread(nullptr);
    search_all(watched, calibration_requests(description, kInputSamples),
               [](std::size_t, const std::vector<Hypothesis>&) {});
  }
  quantiser.repack();

  if (worth_screening(config.decoder.vocabulary, config.width)) {
    int searched = 0;
    const auto states =
        final_hidden_states(config, blobs, calibration_requests(description, kScreenSamples),
                            [&] { report(1, ++searched, kScreenSamples); });
    const OutputSpec output = output_spec(config);
    try_low_rank_screen(read_output(checkpoint.tensors, output), quantiser.embedding(output.table),
                        states, blobs);
  }

  Int8Weights weights(blobs);
  blobs[kHeadsBlob] =
      Blob::copy_of(choose_alignment_heads(Transformer(config, weights), description));
  report(2, 1, 1);
  return blobs;
}

Description packed_description(const std::string& name, const Blobs& blobs) {
  std::map<std::string, std::string> files;
  for (const auto& [key, blob] : blobs) {
    if (key.starts_with(kTokenizerBlobs))
      files.emplace(key.substr(kTokenizerBlobs.size()), blob.bytes);
  }
  return {name, find_blob(blobs, kConfigBlob).bytes, files};
}

std::vector<HeadIndex> packed_alignment_heads(const Blobs& blobs) {
  const Blob& heads = find_blob(blobs, kHeadsBlob);
  return {heads.as<HeadIndex>(), heads.as<HeadIndex>() + heads.bytes.size() / sizeof(HeadIndex)};
}

}  // namespace regard
