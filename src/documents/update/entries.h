// What becomes of each entry of a catalogue, whatever its syntax.
#pragma once

#include <unordered_map>

#include "documents/update/merge.h"

namespace regard {

enum class Fate {
  added,    // the output lacks it, or has it empty
  changed,  // its source has changed, or the options have
  kept,
  removed,  // it has left the source
  foreign,  // it was never in the source, and stays
};

// In a catalogue's record, a block's one segment is the hash of its key.
class Entries {
 public:
  Entries(const MergeInput& input, Merge& merge);

  struct Verdict {
    Fate fate;
    bool is_persons;                             // the output's text is not what regard wrote
    std::uint64_t old_source;                    // its hash, or 0
    std::span<const std::uint64_t> old_parts{};  // the hashes of its texts, if it had several
  };

  // `source` and `output` are the entry's texts, where it has one.
  Verdict judge(std::string_view key, std::optional<std::string_view> source,
                std::optional<std::string_view> output) const;
  // Adds an entry to the merge's counts and differences.
  void count(Fate fate, bool is_persons, int line, std::size_t segments = 1) const;

  static Block block_for(std::string_view key, std::string_view source, std::string_view output,
                         bool is_persons);

 private:
  Merge& merge_;
  const MergeInput& input_;
  std::unordered_multimap<std::uint64_t, const Block*> recorded_;  // by key
};

}  // namespace regard
