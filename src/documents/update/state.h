// What regard remembers of its outputs, in a file beside them. docs/updating.md gives the format.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/files.h"
#include "documents/update/digest.h"
#include "formats/document.h"

namespace regard {

inline constexpr std::string_view kStateFile = ".regard-state";
inline constexpr std::string_view kReviewFile = ".regard-review.txt";

// A part of a source, such as a paragraph or a catalogue's entry, and what the output has for it.
struct Block {
  Digest source{};               // all zero for lines that a person added to the output
  std::size_t source_lines = 0;  // that are not blank
  std::size_t line_ends = 0;     // before it in the source
  bool corrected = false;
  std::vector<std::uint64_t> segments{};  // the hash of each one's source text
  std::vector<Digest> lines{};            // of the output; none if a person deleted them

  std::vector<std::uint64_t> sentences{};  // their hashes, if there are more than segments
  int joined = 0;  // -1 or 1 if a person joined its lines to the block before or after

  // Those of its sentences, however many it has.
  const std::vector<std::uint64_t>& sentence_hashes() const {
    return sentences.empty() ? segments : sentences;
  }
  bool is_addition() const { return source.hash == 0; }
};

// One output.
struct Record {
  std::string source{};  // its path from the state's folder; empty if it was no file
  std::string kind{};    // a format's name, or kWhole or kCopy
  Languages languages{};
  std::string settings{};  // a hash of the options that it was translated with
  bool in_mirror = false;  // it came from a folder, and goes when its source does
  std::vector<Block> blocks{};
  // Only while an output is being replaced: the hash of the file that it replaces. If that file is
  // still there, the run was stopped, and this record never came true.
  std::uint64_t replaces = 0;

  bool has_corrections() const;
};

// These have one block, which stands for the whole file.
inline constexpr std::string_view kWhole = "whole";
inline constexpr std::string_view kCopy = "copy";

// Several processes may share a state file: each changes only the records of its own outputs.
class State {
 public:
  // A file that is not there is an empty state. Outputs are named from `folder`.
  State(fs::path file, fs::path folder);

  const fs::path& file() const { return file_; }
  const fs::path& folder() const { return folder_; }
  // By the output's name. After a stop, an output may have two records, of which one is true.
  const std::map<std::string, std::vector<Record>>& records() const { return records_; }

  // Adds the record to the file and waits for the disk. Call it before the output is replaced, so
  // that the file always has a true record of it. Safe to call from any thread.
  void announce(const std::string& name, const Record& record, const Access& access) const;
  // Makes this the output's only record at the next save(). None forgets the output.
  void set(const std::string& name, std::optional<Record> record, const Access& access);
  void save();

 private:
  fs::path file_;
  fs::path folder_;
  std::map<std::string, std::vector<Record>> records_;
  std::map<std::string, std::optional<Record>> changes_;
  Access access_;
};

}  // namespace regard
