// A segment's way out of its file and back in, in the terms of XLIFF. Extraction separates the text
// from its skeleton, and merging puts a translation into that skeleton.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "formats/splice/escapes.h"
#include "formats/splice/pieces.h"
#include "regard/translation.h"

namespace regard {

// A line end inside a segment. The translator sees a space in its place.
struct Break {
  Role role;
  Range bytes;
  std::size_t offset;  // of that space in the segment's text
};

// All that the file holds of a segment apart from its text. Every Range is of the file's bytes.
struct Skeleton {
  struct Span {
    Range open;
    Range close;
    int parent;    // the index of the span that holds it, or -1
    bool is_mark;  // then it holds nothing, and `open` is all of it
    bool is_link;
  };
  struct Kept {
    Range bytes;
    bool keeps_order;  // it may not pass another such part
    bool is_link;      // it is a link that was not inside another
  };

  const Syntax* syntax;
  Range bytes;
  std::vector<Span> spans{};  // one for each of Source::spans
  std::vector<Kept> kept{};   // one for each of Source::keep
  std::vector<Break> breaks{};
  std::size_t margin = 0;  // the characters shown before it on its line, if the width matters
  // How the file spelled each occurrence of each word (AT&T, caf&eacute;), so that a word that
  // comes through unchanged is spelled the same. A space's key is the word before it plus itself.
  // This is empty if `syntax` would spell everything as the file did.
  std::map<std::string, std::vector<Range>, std::less<>> spellings{};
};

// `run` is one of Pieces::take_runs(), and its bytes are in `file`.
std::pair<Skeleton, Source> extract(std::vector<Piece> run, std::string_view file,
                                    const Syntax& syntax);

// One thing to write: a word, a space, a line end, a tag or a kept part.
struct OutputPart {
  Role role;                     // word, space, line_break, open, close, kept or mark
  std::string_view text{};       // of a word or a space; points into the translation or the source
  std::optional<Range> bytes{};  // the file's bytes that spell it, if the source had it
  int span = -1;                 // the span that it opens or closes, or that holds it
};

// Whatever the translation's ranges are, every span and kept part comes out once, nested as it was.
std::vector<OutputPart> merge(const Skeleton& skeleton, const Source& source,
                              const Translation& translation);

// A line end in a translation.
struct PlacedBreak {
  Range space;          // the white space that it replaces, if any
  const Break* source;  // null for a new line end, which the line width called for
  bool words_ran_out = false;
};

// Where the lines of `target` end, in order; none ends inside the sorted `kept` parts. Cue breaks
// and the line ends between sentences are placed first, and then the others.
std::vector<PlacedBreak> place_breaks(const Skeleton& skeleton, std::string_view source,
                                      std::string_view target, std::span<const Range> kept);

}  // namespace regard
