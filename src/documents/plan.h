// From -i and -o to a list of jobs: which files to translate or copy, and where each goes.
#pragma once

#include "documents/streams.h"
#include "formats/format.h"

namespace regard {

struct Target;  // in update/updates.h

struct FormattedInput {
  Input input;
  const Format* format;
  ReadSettings settings{};
};

// One output, and what goes into it.
struct Job {
  std::vector<FormattedInput> inputs{};
  fs::path output{};
  TranslatedDocument* in_memory = nullptr;  // if set, it takes the output and the warnings
  Target* target = nullptr;                 // set for an output that is a file
};

struct Copy {
  fs::path from;
  fs::path to;
  Target* target = nullptr;
};

struct Folder {
  fs::path path;
  Access access;
};

struct Plan {
  FileOptions options;
  bool alternatives = false;  // other translations are asked for, and need a place in the output
  bool is_mirror = false;     // the output is a folder
  std::vector<Folder> folders{};  // to create first, each after its parent
  std::vector<Copy> copies{};
  std::vector<Job> jobs{};
  bool complete = true;  // false when something was reported and left out
};

// Writes nothing and needs no model, so a wrong call is refused at once, as a UsageError.
Plan make_plan(const FileOptions& options, bool alternatives, Reporter& reporter);

// The format of that name, or a UsageError.
const Format& required_format(std::string_view name);

}  // namespace regard
