// Text in columns: how wide it is, and how to keep it from acting on the terminal.
#pragma once

#include <string>
#include <string_view>

namespace regard {

struct TerminalStyle {
  int columns = 80;
  bool colour = false;

  // `attributes` are the numbers of an SGR sequence, as in "1;34".
  std::string paint(std::string_view attributes, std::string_view text) const;
  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string dim(std::string_view text) const { return paint("2", text); }
  // For a share from 0 to 1: a space and up to 16 blocks, or nothing.
  std::string bar(float share) const;
};

// With a visible sign for each control character, direction override and malformed byte.
std::string visible(std::string_view text);

// These take visible() text.
int display_width(std::string_view text);
std::string shortened(std::string_view text, int width);  // ends in … when cut
std::string padded_left(std::string_view text, int width);
std::string padded_right(std::string_view text, int width);
// Lines of at most `width` columns, each ending in a newline; later ones start with `indent`
// spaces.
std::string wrapped(std::string_view text, int width, int indent = 0);

// A token as a label: the ▁ that marks a word's start stays, since it tells words from pieces.
inline std::string label_of(std::string_view token, int width) {
  return shortened(visible(token), width);
}

}  // namespace regard
