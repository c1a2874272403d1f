// The three-way merge of one output. Its record says what the source was and what regard wrote for
// it; the merge compares that with today's source and with the output as people have left it.
#pragma once

#include <set>

#include "documents/update/state.h"
#include "formats/format.h"
#include "regard/document.h"

namespace regard {

struct MergeInput {
  const Format& format;
  Languages languages;
  std::string source;                 // decoded, as is the output
  std::optional<std::string> output;  // none if there is nothing to merge with
  std::vector<Block> blocks;  // none for a first translation, or a catalogue that people wrote
  bool redo = false;          // options have changed: translate what nobody corrected again
  bool removes = true;        // false if the record is of another source, whose keys must stay
  ReadSettings settings{};
};

// A person's words, for which the new output has no place, or another place.
struct Displaced {
  std::uint64_t source;  // the hash of the block that they translated
  std::string why;
  std::string words;
  std::string new_source{};
  bool needs_review = true;
};

// Corrected text whose source has left its file, and may have come up in another.
struct MovedBlocks {
  std::map<std::pair<const Format*, std::uint64_t>, std::string> offered;
  std::set<std::uint64_t> taken;
};

struct Difference {
  int line;  // in the source; 0 for something that has left it
  std::string_view kind;
};

struct Merged {
  std::string content;
  std::vector<Block> blocks;
  std::vector<std::pair<int, Warning>> warnings{};  // as in Written
};

// Call offer() on every merge of a run, then settle() on each. After that the fields are final.
class Merge {
 public:
  virtual ~Merge() = default;

  virtual void offer(MovedBlocks& /*moved*/) const {}
  virtual void settle(MovedBlocks& /*moved*/) {}

  // What must be translated, and the new output with these translations.
  virtual const std::vector<Source>& segments() const = 0;
  virtual Merged finish(std::span<const Translation> translations) const = 0;

  std::vector<Difference> differences;  // empty if the output is up to date
  Changes changes;
  std::vector<Displaced> displaced;
  std::vector<TextPair> corrections;  // segments that a person translated, to serve as memory
  std::size_t surprises = 0;          // places where the output is not as the record says
  bool edited = false;                // the output holds something of a person's
  bool needs_backup = false;          // and that cannot all be carried into the new one
};

// Each is in NAME_merge.cpp. They throw an Error for a source, and an OutputError for an output,
// that cannot be read.
std::unique_ptr<Merge> merge_text(MergeInput input);
std::unique_ptr<Merge> merge_json(MergeInput input);
std::unique_ptr<Merge> merge_po(MergeInput input);
std::unique_ptr<Merge> merge_catalogue(MergeInput input);
std::unique_ptr<Merge> merge_segments(MergeInput input);

class OutputError : public Error {
 public:
  using Error::Error;
};

auto reading_output(const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw OutputError(error.what());
  }
}

// For the formats of merge_catalogue(): whether the output is not as recorded. It needs no source.
bool catalogue_is_edited(const MergeInput& input);
// For the formats of merge_text(): whether neither side has changed, found without parsing them.
bool text_is_as_recorded(const Format& format, std::string_view source, std::string_view output,
                         std::span<const Block> blocks);

}  // namespace regard
