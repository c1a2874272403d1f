// A model that is ready to run, from the packed cache or, in fp32, from its checkpoint.
#pragma once

#include "align/alignment.h"
#include "model/int8/blobs.h"
#include "model/transformer.h"
#include "prepare/description.h"
#include "store/model_source.h"

namespace regard {

struct PreparedModel {
  Description description;
  Transformer transformer;
  std::vector<HeadIndex> alignment_heads;  // empty in fp32, until they are needed
};

// Packs the model first if the cache has no sound copy of it.
PreparedModel prepare_int8(const ModelSource& source, int threads, Reporter& reporter);
bool is_packed(const ModelSource& source);
PreparedModel prepare_fp32(const ModelSource& source);

// Raise it whenever packing would give other bytes: older caches are then rebuilt.
inline constexpr int kPackVersion = 7;

// From a checkpoint to everything that the int8 path needs, done once for each model.
Blobs pack(const std::string& name, const Checkpoint& checkpoint, Reporter& reporter);
PreparedModel unpack(const std::string& name, const Blobs& blobs);

// The encoder-decoder heads that align words, best first; align/head_ranking.h says how.
std::vector<HeadIndex> choose_alignment_heads(const Transformer& model,
                                              const Description& description);

}  // namespace regard
