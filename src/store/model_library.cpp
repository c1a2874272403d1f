#include "store/model_library.h"

#include <algorithm>
#include <set>

#include "base/embedded.h"
#include "base/error.h"
#include "store/cache.h"
#include "store/checkpoint/checkpoint.h"
#include "store/hub/hub.h"
#include "store/model_source.h"
#include "store/untrusted.h"

namespace regard {
namespace {

// Links take no room: what they point to is someone else's.
std::uint64_t bytes_under(const fs::path& path) {
  std::error_code gone;
  const fs::file_status status = fs::symlink_status(path, gone);
  if (fs::is_regular_file(status)) {
    const std::uint64_t size = fs::file_size(path, gone);
    return gone ? 0 : size;
  }
  std::uint64_t total = 0;
  if (fs::is_directory(status)) {
    for (const auto& entry : fs::directory_iterator(path, gone)) total += bytes_under(entry);
  }
  return total;
}

std::uint64_t delete_folder(const fs::path& folder) {
  const std::uint64_t size = bytes_under(folder);
  std::error_code error;
  fs::remove_all(folder, error);
  errno = error.value();
  if (error) fail_on_file("remove", folder);
  return size;
}

// One damaged config must not stop a list or a removal.
std::optional<fs::path> usable_snapshot(const CachedRepository& cached, const NamedModel& model) {
  try {
    return cached.find_complete(model);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::uint64_t checkpoint_size(const fs::path& folder) {
  std::uint64_t total = 0;
  for (const std::string& file : checkpoint_files_in(folder).all())
    total += fs::file_size(folder / file);
  return total;
}

ListedModel listing_of(const NamedModel& model) {
  ListedModel listed{model.name, model.description};
  listed.cached_size = bytes_under(derived_folder_of(model));
  if (!model.built_in.empty()) {
    listed.state = "built in";
    listed.size = store_files().find(model.built_in)->content.size();
    return listed;
  }
  if (!model.base.empty()) {
    const ListedModel base = listing_of(base_of(model));
    return {model.name, model.description, base.state, base.size, listed.cached_size};
  }
  const CachedRepository ours(downloads_folder(), model.repository);
  const std::uint64_t downloaded = bytes_under(ours.folder());
  listed.cached_size += downloaded;
  auto snapshot = usable_snapshot(ours, model);
  if (snapshot) {
    listed.state = "downloaded";
  } else if ((snapshot = usable_snapshot({hugging_face_cache(), model.repository}, model))) {
    listed.state = "Hugging Face cache";
  } else if (downloaded > 0) {
    listed.state = "partly downloaded";
  }
  listed.size = model.pinned ? model.pinned->size() : snapshot ? checkpoint_size(*snapshot) : 0;
  return listed;
}

}  // namespace

std::vector<ListedModel> list_models() {
  std::vector<ListedModel> models;
  for (const NamedModel& model : catalogue()) models.push_back(listing_of(model));
  const auto add = [&](const ListedModel& model) {
    if (model.cached_size > 0 && std::ranges::count(models, model.name, &ListedModel::name) == 0) {
      models.push_back(model);
    }
  };
  std::error_code absent;
  for (const fs::path& cache : {downloads_folder(), derived_folder()}) {
    for (const fs::path& folder : std::set<fs::path>(fs::directory_iterator(cache, absent), {})) {
      const std::string key = folder.filename();
      if (const auto model = hub_model_named(repository_kept_in(key))) {
        if (find_in_catalogue(model->repository) == nullptr) add(listing_of(*model));
      } else if (key.starts_with(kLocalPrefix)) {
        add({key, "from a folder or file of yours", "packed", 0, bytes_under(folder)});
      }
    }
  }
  return models;
}

void export_model(const std::string& name, const fs::path& adapter, const fs::path& file,
                  Reporter& reporter) {
  write_json_weights(find_model(name, adapter, reporter).read(), file, reporter);
}

Removal remove_model(const std::string& name, const fs::path& adapter) {
  // What was packed from a folder goes by the name in the list, even when the folder is gone.
  if (name.starts_with(kLocalPrefix) && is_plain_name(name) &&
      fs::exists(derived_folder() / name)) {
    return {delete_folder(derived_folder() / name), {}};
  }
  const NamedModel model = resolve_model_name(name);
  if (!adapter.empty() || !model.base.empty()) {
    return {delete_folder(derived_folder_of(model, adapter)), {}, base_of(model).name};
  }
  Removal removal{delete_folder(derived_folder_of(model)), model.path};
  if (model.repository.empty()) return removal;
  const CachedRepository ours(downloads_folder(), model.repository);
  const CachedRepository theirs(hugging_face_cache(), model.repository);
  std::error_code absent;
  if (fs::exists(ours.folder(), absent) &&
      !fs::equivalent(ours.folder(), theirs.folder(), absent)) {
    const FileLock lock = lock_repository(model.repository, Reporter::silent());
    removal.freed += delete_folder(ours.folder());
  }
  if (usable_snapshot(theirs, model)) removal.kept = theirs.folder();
  return removal;
}

std::string describe_size(std::uint64_t bytes) {
  if (bytes >= 999'500'000) return fmt::format("{:.1f} GB", bytes / 1e9);
  if (bytes >= 9'950'000) return fmt::format("{:.0f} MB", bytes / 1e6);
  if (bytes >= 999'500) return fmt::format("{:.1f} MB", bytes / 1e6);
  return fmt::format("{} kB", (bytes + 999) / 1000);
}

}  // namespace regard
