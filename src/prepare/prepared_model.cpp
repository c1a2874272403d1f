#include "prepare/prepared_model.h"

#include <future>

#include "base/threads.h"
#include "model/fp32/fp32_weights.h"
#include "store/packed_file.h"

namespace regard {
namespace {

// Each set of kernels has its own order of weights, and calibrates a little differently.
fs::path packed_path_of(const ModelSource& source) {
  return source.derived_folder / fmt::format("int8-{}.pack", kernels().name);
}

std::string packed_stamp_of(const ModelSource& source) {
  return fmt::format("{} {}", kPackVersion, source.fingerprint);
}

// The file is checked on another thread while the tokenizer loads. Unpacking trusts no size that it
// reads, and nothing runs until the check has passed.
std::optional<PreparedModel> unpack_if_intact(const std::string& name, const PackedFile& file) {
  auto is_intact =
      std::async(std::launch::async | std::launch::deferred, [&] { return file.is_intact(); });
  std::optional<PreparedModel> model;
  const std::exception_ptr error = error_of([&] { model.emplace(unpack(name, file.blobs)); });
  if (!is_intact.get()) return std::nullopt;
  if (error) std::rethrow_exception(error);
  return model;
}

}  // namespace

bool is_packed(const ModelSource& source) {
  return PackedFile::map(packed_path_of(source), packed_stamp_of(source)).has_value();
}

PreparedModel prepare_int8(const ModelSource& source, int threads, Reporter& reporter) {
  const fs::path path = packed_path_of(source);
  const std::string stamp = packed_stamp_of(source);
  bool is_damaged = false;
  const auto from_cache = [&] {
    const std::optional<PackedFile> file = PackedFile::map(path, stamp);
    auto model = file ? unpack_if_intact(source.name, *file) : std::nullopt;
    is_damaged = file && !model;
    return model;
  };
  if (auto model = from_cache()) return std::move(*model);

  // Without a cache the model still runs, from memory; it only starts more slowly each time.
  const auto in_cache = [&](const auto& action) {
    try {
      action();
      return true;
    } catch (const Error& error) {
      reporter.note(
          fmt::format("{}. The packed model will not be kept; REGARD_CACHE names another folder.",
                      error.what()));
      return false;
    }
  };
  std::optional<FileLock> lock;  // when several processes start at once, one packs for all
  const bool writable = in_cache([&] {
    make_folders(source.derived_folder);
    lock.emplace(source.derived_folder / "int8.lock");
  });
  if (auto model = from_cache()) return std::move(*model);
  if (is_damaged) reporter.note(fmt::format("{} is damaged; packing it again.", path.string()));

  const Checkpoint checkpoint = source.read();
  Blobs blobs;
  // The layers know a faulty tensor's name, but not whose it is.
  with_context(source.name, [&] {
    ThreadPool(threads).run([&] { blobs = pack(source.name, checkpoint, reporter); });
  });
  if (writable) in_cache([&] { write_packed_file(path, stamp, blobs); });
  return unpack(source.name, blobs);
}

PreparedModel prepare_fp32(const ModelSource& source) {
  const Checkpoint checkpoint = source.read();
  return with_context(source.name, [&]() -> PreparedModel {
    Description description(source.name, checkpoint.config,
                            as_sentencepiece_files(checkpoint.tokenizer));
    Fp32Weights weights(checkpoint.tensors);
    Transformer transformer(description.config, weights);
    return {std::move(description), std::move(transformer), {}};
  });
}

}  // namespace regard
