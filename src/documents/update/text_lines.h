// The lines of a document, and which block of its record each line of an output belongs to.
#pragma once

#include "documents/update/merge.h"

namespace regard {

// One line that is not blank, or several in a row, without the last line end.
struct Lines {
  Range gap;  // the line ends and blank lines before
  Range text;

  std::size_t line_ends(std::string_view file) const;
  bool opens_paragraph(std::string_view file) const {
    return gap.begin == 0 || line_ends(file) > 1;
  }
};

// A line also ends before any of the format's block openers, since HTML may be one long line.
std::vector<Lines> split_lines(const Format& format, std::string_view file);
std::vector<Digest> digests_of(std::span<const Lines> lines, std::string_view file);
// The same for any line ends.
std::uint64_t hash_of_lines(std::span<const Lines> lines, std::string_view file);

// Lines in a row of one block.
struct Run : Lines {
  int block;  // kUnmatched for a paragraph that a person has added
  std::vector<Digest> digests;
};

// All of the output, in order. Lines that were added to a paragraph belong to it.
std::vector<Run> find_runs(const Format& format, std::string_view output,
                           std::span<const Block> blocks);

}  // namespace regard
