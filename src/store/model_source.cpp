#include "store/model_source.h"

#include "base/ascii.h"
#include "base/embedded.h"
#include "base/error.h"
#include "store/cache.h"
#include "store/checkpoint/adapter.h"
#include "store/hub/hub.h"
#include "store/untrusted.h"

namespace regard {
namespace {

// A short label that tells one text from another.
std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(text));
}

bool is_json_name(const fs::path& path) {
  return ascii_lower(path.extension().string()) == ".json";
}

std::string file_stamp(const fs::path& path) {
  const std::string stamp = stamp_of(path);
  if (stamp.empty()) fail_on_file("read", path);
  return fmt::format("{} {}\n", path.filename().string(), stamp);
}

std::string fingerprint_of(const fs::path& folder, const std::vector<std::string>& files) {
  std::string stamps;
  for (const std::string& file : files) stamps += file_stamp(folder / file);
  return digest(stamps);
}

// The last step of the path is there for people to read, and the digest to tell paths apart.
std::string folder_name_for(const fs::path& path) {
  const fs::path real = fs::weakly_canonical(path);
  std::string label = real.filename().string().substr(0, 40);
  if (!is_plain_name(label)) label = "model";
  return fmt::format("{}{}-{}", kLocalPrefix, label, digest(real.native()));
}

ModelSource folder_source(const NamedModel& model, const fs::path& folder) {
  const CheckpointFiles files = checkpoint_files_in(folder);
  if (!files.missing.empty()) {
    fail("{} has no {}; give the folder of a whole Transformers checkpoint", folder.string(),
         files.missing);
  }
  const bool is_ours = folder.native().starts_with(downloads_folder().native());
  const std::string advice =
      is_ours && model.path.empty()
          ? fmt::format("run `regard models remove {}` and try again", model.name)
          : "replace it with a good copy";
  return {model.name, derived_folder_of(model), fingerprint_of(folder, files.all()),
          [=] { return read_checkpoint_folder(folder, files, advice); }};
}

ModelSource base_source(const NamedModel& model, Reporter& reporter) {
  if (const EmbeddedFile* file = store_files().find(model.built_in)) {
    return {model.name, derived_folder_of(model), digest(file->hash),
            [file] { return parse_json_weights(file->content); }};
  }
  if (!model.repository.empty()) {
    const std::optional<ModelSource> downloaded = find_downloaded_model(model);
    return downloaded ? *downloaded : folder_source(model, download_model(model, reporter));
  }
  const fs::path& path = model.path;
  if (fs::is_directory(path)) return folder_source(model, path);
  if (path.filename() == kConfigFile || path.extension() == ".safetensors" ||
      path.extension() == ".bin") {
    fail("{} is only part of a model; give -m the folder that holds it", path.string());
  }
  return {model.name, derived_folder_of(model), digest(file_stamp(path)),
          [path] { return read_json_weights(path); }};
}

// Only names on the hub can be compared: a folder may hold a copy of any model.
void check_base(const NamedModel& model, const fs::path& adapter) {
  const std::string base = base_of_adapter(adapter);
  const NamedModel* known = find_in_catalogue(base);
  const std::optional<NamedModel> named = known ? base_of(*known) : hub_model_named(base);
  if (!named || model.repository.empty() || (!known && fs::exists(base))) return;
  if (ascii_lower(named->repository) != ascii_lower(model.repository)) {
    fail("the adapter {} was trained on {}, not on {}; leave out -m, or give -m {}",
         adapter.string(), base, model.name, base);
  }
}

struct AdapterSource {
  std::string name;
  std::string fingerprint;
  std::function<Adapter()> read;
};

AdapterSource adapter_source(const NamedModel& model, const fs::path& folder) {
  if (!folder.empty()) {
    check_base(base_of(model), folder);
    return {folder.string(), fingerprint_of(folder, adapter_files_in(folder)),
            [folder] { return read_adapter_folder(folder); }};
  }
  std::string hashes;
  for (const EmbeddedFile& file : store_files().all) {
    if (file.path.starts_with(model.adapter)) hashes += file.hash;
  }
  return {model.name, digest(hashes), [path = model.adapter] { return built_in_adapter(path); }};
}

}  // namespace

ModelSource find_model(const std::string& name, const fs::path& adapter, Reporter& reporter) {
  const NamedModel model = resolve_model_name(name);
  if (adapter.empty() && model.adapter.empty()) return base_source(model, reporter);
  const AdapterSource tuning = adapter_source(model, adapter);  // checked before any download
  const ModelSource base = base_source(base_of(model), reporter);
  return {adapter.empty() ? model.name : base.name, derived_folder_of(model, adapter),
          digest(base.fingerprint + tuning.fingerprint), [=] {
            const Adapter read = tuning.read();
            Checkpoint checkpoint = base.read();
            with_context(fmt::format("cannot merge the adapter {} into {}", tuning.name, base.name),
                         [&] { merge_adapter(read, checkpoint); });
            return checkpoint;
          }};
}

std::optional<ModelSource> find_downloaded_model(const NamedModel& model) {
  for (const fs::path& cache : {downloads_folder(), hugging_face_cache()}) {
    const auto snapshot = CachedRepository(cache, model.repository).find_complete(model);
    if (snapshot) return folder_source(model, *snapshot);
  }
  return std::nullopt;
}

std::string model_for_adapter(const fs::path& adapter) {
  std::string base = base_of_adapter(adapter);
  std::error_code absent;
  if (find_in_catalogue(base) || hub_model_named(base) || fs::exists(base, absent)) return base;
  fail("cannot find the model that the adapter {} was trained on ('{}'); name it with -m",
       adapter.string(), excerpt(base));
}

fs::path derived_folder_of(const NamedModel& model, const fs::path& adapter) {
  if (!adapter.empty()) return derived_folder_of(base_of(model)) / folder_name_for(adapter);
  if (!model.base.empty()) return derived_folder_of(base_of(model)) / model.name;
  if (!model.repository.empty()) return derived_folder() / folder_name_of(model.repository);
  if (model.path.empty()) return derived_folder() / model.name;
  return derived_folder() / folder_name_for(model.path);
}

NamedModel resolve_model_name(const std::string& name) {
  if (const NamedModel* model = find_in_catalogue(name)) return *model;
  std::error_code absent;
  if (!fs::canonical(name, absent).empty()) return {.name = name, .path = name};
  if (const auto model = hub_model_named(name); model && !is_json_name(name)) return *model;
  if (name.find('/') != std::string::npos || is_json_name(name)) {
    fail("cannot read the model {}: {}; check the path", name, absent.message());
  }
  std::string names;
  for (const NamedModel& model : catalogue()) names += model.name + ", ";
  fail("no model is named '{}'; choose {}ORG/REPO, a folder or FILE.json", name, names);
}

}  // namespace regard
