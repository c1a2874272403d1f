#include "documents/mirror.h"

#include "documents/attempt.h"

namespace regard {
namespace {

void copy_atomically(const Copy& copy) {
  ByteReader reader(Input{copy.from});
  AtomicFile file(copy.to);
  for (std::string_view bytes; !(bytes = reader.read()).empty();) file.write(bytes);
  file.commit();
  std::error_code unsupported;  // not every file system keeps permissions
  fs::permissions(copy.to, fs::status(copy.from).permissions() & fs::perms::all, unsupported);
}

}  // namespace

bool mirror_folders(const Plan& plan, Reporter& reporter) {
  for (const fs::path& folder : plan.folders) make_folders(folder);
  bool complete = true;
  for (const Copy& copy : plan.copies) {
    if (!attempt(reporter, [&] { copy_atomically(copy); })) complete = false;
  }
  return complete;
}

}  // namespace regard
