// Brings a model from the hub into regard's cache.
#include <fcntl.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <unistd.h>

#include <memory>
#include <random>

#include "base/ascii.h"
#include "base/environment.h"
#include "store/cache.h"
#include "store/checkpoint/checkpoint.h"
#include "store/hub/hub.h"
#include "store/model_library.h"
#include "store/untrusted.h"

namespace regard {
namespace {

// The hub names large files by their SHA-256, and small ones as git does.
bool matches_checksum(std::string_view content, std::string_view checksum) {
  const bool as_git = checksum.size() == 40;
  const std::string prefix = as_git ? fmt::format("blob {}{}", content.size(), '\0') : "";
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(),
                                                                     EVP_MD_CTX_free);
  unsigned char sum[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  if (!EVP_DigestInit(hash.get(), as_git ? EVP_sha1() : EVP_sha256()) ||
      !EVP_DigestUpdate(hash.get(), prefix.data(), prefix.size()) ||
      !EVP_DigestUpdate(hash.get(), content.data(), content.size()) ||
      !EVP_DigestFinal(hash.get(), sum, &size)) {
    fail("OpenSSL cannot compute a checksum");
  }
  return fmt::format("{:02x}", fmt::join(sum, sum + size, "")) == checksum;
}

Revision main_revision(HubRepository& hub, const std::string& repository) {
  std::map<std::string, HubFile> described;
  const auto has = [&](const std::string& name) {
    if (described.contains(name)) return true;
    if (const std::optional<HubFile> file = hub.describe(name)) described[name] = *file;
    return described.contains(name);
  };
  const auto read = [&](const std::string& name) {
    limits::check_size(repository + "/" + name, described.at(name).size, limits::kDescriptionBytes);
    std::string text;
    hub.fetch(described.at(name), 0, [&](std::uint64_t position, std::string_view bytes) {
      text.replace(position, text.npos, bytes);
    });
    return text;
  };
  const CheckpointFiles files = find_checkpoint_files({repository, has, read});
  if (!files.missing.empty()) {
    fail("{} has no {} for {}; check the name, or give the path of a folder", hub.origin(),
         files.missing, repository);
  }
  Revision revision{hub.commit(), {}};
  for (const std::string& name : files.all()) revision.files.push_back(described.at(name));
  return revision;
}

bool is_intact(const fs::path& path, const HubFile& file) {
  return has_size(path, file.size) &&
         (file.checksum.empty() || matches_checksum(MappedFile(path).bytes(), file.checksum));
}

// A file that the user already has is linked to, not fetched again.
bool link_if_intact(const fs::path& theirs, const fs::path& ours, const HubFile& file) {
  if (!is_intact(theirs, file)) return false;
  std::error_code error;
  fs::create_symlink(fs::absolute(theirs), ours, error);
  return !error;
}

fs::path partial_path_of(const fs::path& destination) { return destination.string() + ".part"; }

// A file on its way, under another name. Only the holder of the repository's lock may go on from
// what another process left; with no lock, each process has a file of its own.
class PartialFile {
 public:
  PartialFile(const fs::path& destination, const FileLock& lock)
      : is_resumable_(lock.held()),
        path_(partial_path_of(destination) +=
              is_resumable_ ? "" : fmt::format("-{:08x}", std::random_device()())),
        file_(::open(path_.c_str(), O_CREAT | O_WRONLY | O_APPEND | O_CLOEXEC, 0666)) {
    if (!file_) fail_on_file("write", path_);
    size_ = fs::file_size(path_);
  }
  ~PartialFile() {
    if (size_ == 0 || !is_resumable_) ::unlink(path_.c_str());
  }

  const fs::path& path() const { return path_; }
  std::uint64_t size() const { return size_; }

  void clear() {
    if (::ftruncate(file_.get(), 0) != 0) fail_on_file("write", path_);
    size_ = 0;
  }
  void append(std::string_view bytes) {
    // If the write fails the size stays 0, and a full disk gets its space back.
    const std::uint64_t before = std::exchange(size_, 0);
    write_all(file_.get(), bytes, path_);
    size_ = before + bytes.size();
  }
  void commit(const fs::path& destination) {
    if (::fsync(file_.get()) != 0 || ::rename(path_.c_str(), destination.c_str()) != 0) {
      fail_on_file("write", destination);
    }
  }

 private:
  bool is_resumable_;
  fs::path path_;
  FileDescriptor file_;
  std::uint64_t size_ = 0;
};

void fetch_checked(HubRepository& hub, const HubFile& file, const fs::path& destination,
                   const FileLock& lock, const std::function<void(std::uint64_t)>& on_progress) {
  PartialFile part(destination, lock);
  // What an earlier run left may be what is wrong, so a resumed file gets a second try.
  for (int tries = part.size() > 0 ? 2 : 1; tries > 0; --tries) {
    hub.fetch(file, part.size(), [&](std::uint64_t position, std::string_view bytes) {
      if (position < part.size()) part.clear();
      part.append(bytes);
      on_progress(part.size());
    });
    if (is_intact(part.path(), file)) return part.commit(destination);
    part.clear();
  }
  fail(
      "{} from {} does not match its checksum and was discarded; run again, or check HF_ENDPOINT "
      "and any proxy",
      file.name, hub.origin());
}

void check_room(const NamedModel& model, const Revision& missing, const fs::path& snapshot) {
  std::uint64_t needed = 0;
  for (const HubFile& file : missing.files) {
    std::error_code absent;
    const std::uint64_t have = fs::file_size(partial_path_of(snapshot / file.name), absent);
    needed += file.size - (absent ? 0 : std::min(have, file.size));
  }
  std::error_code unknown;
  const fs::space_info space = fs::space(snapshot, unknown);
  if (!unknown && space.capacity > 0 && needed > space.available) {
    fail("{} needs {} in {}, which has {} free; free some space, or set REGARD_CACHE", model.name,
         describe_size(needed), cache_folder().string(), describe_size(space.available));
  }
}

std::string announcement(const NamedModel& model, const Revision& missing,
                         const std::string& origin) {
  std::string line = fmt::format("Downloading {} ({}) from {} into {}, once.", model.name,
                                 describe_size(missing.size()), origin, cache_folder().string());
  if (const NamedModel* smaller = find_in_catalogue(model.smaller); smaller && smaller->pinned) {
    line += fmt::format(" -m {} is smaller ({}).", smaller->name,
                        describe_size(smaller->pinned->size()));
  }
  return line;
}

}  // namespace

FileLock lock_repository(const std::string& repository, Reporter& reporter) {
  const fs::path folder = cache_folder() / "locks";
  try {
    make_folders(folder);
    return FileLock(folder / folder_name_of(repository), [&] {
      reporter.note(fmt::format("Waiting for another regard that is downloading {}.", repository));
    });
  } catch (const Error& error) {
    fail("{}; REGARD_CACHE chooses another folder for models", error.what());
  }
}

fs::path download_model(const NamedModel& model, Reporter& reporter) {
  const char* offline = environment("HF_HUB_OFFLINE") ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE";
  if (is_listed(ascii_lower(environment(offline).value_or("0")), "1 on yes true")) {
    fail("{} is not downloaded and {} is set; unset it, or give -m a folder", model.name, offline);
  }
  const CachedRepository ours(downloads_folder(), model.repository);
  const CachedRepository theirs(hugging_face_cache(), model.repository);
  const FileLock lock = lock_repository(model.repository, reporter);
  if (const auto done_meanwhile = ours.find_complete(model)) return *done_meanwhile;

  HubRepository hub(model.repository, model.pinned ? model.pinned->commit : "", reporter);
  const Revision revision = model.pinned ? *model.pinned : main_revision(hub, model.repository);
  fs::path snapshot = ours.snapshot(revision.commit);
  make_folders(snapshot);
  Revision missing = revision;
  std::erase_if(missing.files, [&](const HubFile& file) {
    const fs::path path = snapshot / file.name;
    return has_size(path, file.size) ||
           link_if_intact(theirs.snapshot(revision.commit) / file.name, path, file);
  });
  check_room(model, missing, snapshot);

  if (!missing.files.empty()) reporter.note(announcement(model, missing, hub.origin()));
  const std::string task = "Downloading " + model.name;
  std::uint64_t before = 0;
  for (const HubFile& file : missing.files) {
    fetch_checked(hub, file, snapshot / file.name, lock, [&](std::uint64_t done) {
      reporter.progress(task, before + done, missing.size(), Reporter::Unit::bytes);
    });
    before += file.size;
  }
  make_folders(ours.main_reference().parent_path());
  write_file(ours.main_reference(), revision.commit);
  return snapshot;
}

}  // namespace regard
