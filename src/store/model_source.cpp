#include "store/model_source.h"

#include <sys/stat.h>

#include "base/error.h"
#include "store/cache.h"
#include "store/checkpoint_folder.h"
#include "store/model_name.h"

namespace regard {
namespace {

// The inode tells apart two files that an archive gave the same size and time.
std::string file_stamp(const fs::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) fail_on_file("read", path);
  return fmt::format("{} {} {}.{} {}\n", path.filename().string(), status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ino);
}

ModelSource folder_source(const ModelName& name, const fs::path& folder) {
  const Layout layout = folder_layout(folder);
  if (!layout.missing.empty()) {
    fail("{} has no {}; give the folder of a whole Transformers checkpoint", folder.string(),
         layout.missing);
  }
  std::string stamps;
  for (const std::string& file : layout.files()) stamps += file_stamp(folder / file);
  return {name.model.name, name.derived_folder, digest(stamps),
          [folder, layout] { return read_checkpoint_folder(folder, layout); }};
}

}  // namespace

ModelSource find_model(const std::string& name, Reporter& /*reporter*/) {
  const ModelName resolved = resolve_model_name(name);
  const NamedModel& model = resolved.model;
  if (!resolved.path.empty()) return folder_source(resolved, resolved.path);
  if (!model.repository.empty()) {
    for (const fs::path& cache : {downloads_folder(), hugging_face_cache()}) {
      const auto snapshot = CachedRepository(cache, model.repository).find_complete(model);
      if (snapshot) return folder_source(resolved, *snapshot);
    }
  }
  fail("{} is not on this machine", name);
}

}  // namespace regard
