#include "model/int8/int8_weights.h"

#include <algorithm>

#include "model/int8/int8_key_values.h"
#include "model/int8/screened_head.h"

namespace regard {

Tensor Int8Weights::tensor(const TensorSpec& spec, NumberType type) const {
  std::size_t size = width_of(type);
  for (const std::int64_t length : spec.shape) size *= length;
  const auto name = std::find_if(spec.names.begin(), spec.names.end() - 1,
                                 [&](const std::string& alias) { return blobs_.contains(alias); });
  const Blob& blob = find_blob(blobs_, *name, size);
  return {spec.shape, type, blob.bytes, blob.owner};
}

std::unique_ptr<Linear> Int8Weights::linear(const LinearSpec& spec) {
  return std::make_unique<Int8Linear>(find_blob(blobs_, spec.names.front()), spec.inputs,
                                      spec.outputs * static_cast<int>(spec.names.size()));
}

std::unique_ptr<OutputHead> Int8Weights::output_head(const OutputSpec& spec) {
  return std::make_unique<ScreenedHead>(blobs_, Int8Weights::embedding(spec.table));
}

MakeKeyValues Int8Weights::key_values() const {
  return [](CacheLayout layout) -> std::unique_ptr<KeyValues> {
    return std::make_unique<Int8KeyValues>(layout);
  };
}

}  // namespace regard
