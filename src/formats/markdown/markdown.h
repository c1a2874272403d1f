// The parts of the Markdown reader.
#pragma once

#include <md4c.h>

#include "formats/html/html.h"
#include "formats/markdown/masks.h"

namespace regard {

// Reads the title and description in the YAML or TOML at the top of a file. Returns where the
// Markdown begins, which is 0 if there is no front matter.
std::size_t read_front_matter(SplicedDocument& document);

struct MarkdownEvent {
  enum class Kind { enter, leave, text };
  Kind kind;
  int type;                      // an MD_SPANTYPE or an MD_TEXTTYPE
  std::optional<Range> bytes{};  // none for text that md4c makes up, such as a line end
};

extern const Syntax kMarkdownText;

// Adds all the segments of a file. `roles` is as for read_inlines().
void read_blocks(SplicedDocument& document, const ReadOptions& options, std::vector<Role>& roles);

// Turns md4c's events in one block into pieces. md4c says where text is, but only that a span opens
// or closes, not where. The span's delimiters lie in the gaps between texts, and are found here.
// `roles` receives what each byte of the file is: its piece's role, or left as it was.
void read_inlines(std::span<const MarkdownEvent> events, SplicedDocument& document,
                  const Masks& masks, HtmlReader& html, Pieces& pieces, std::vector<Role>& roles);

}  // namespace regard
