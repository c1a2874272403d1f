// Reading an existing output against its record, and keeping what a person wrote in it.
#pragma once

#include "documents/update/merge.h"

namespace regard {

std::unique_ptr<Merge> merge_by_format(MergeInput input);

// Decoded, unless the format is binary. `mark` receives its byte order mark, if it is to keep one.
std::string read_output(const fs::path& path, const Format& format, std::string_view& mark);

// Of the files' bytes, one after the other.
std::uint64_t hash_of_files(std::span<const fs::path> paths);
inline std::uint64_t hash_of_file(const fs::path& path) { return hash_of_files({&path, 1}); }

// False only if the record shows that regard wrote all of the output.
bool holds_persons_work(const fs::path& output, const Record& record);

// Appends to the review file in `folder`. `name` is the output's, from there.
void add_to_review(const fs::path& folder, const std::string& name,
                   std::span<const Displaced> displaced, const Access& access);
// Copies the output into a hidden folder in `folder`, and returns the copy's path.
fs::path back_up(const fs::path& output, const fs::path& folder, const Access& access);

}  // namespace regard
