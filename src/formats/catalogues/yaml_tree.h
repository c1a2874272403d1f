// The nodes of a YAML text with their places in it, and how to write a scalar in such a place.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "regard/range.h"

namespace regard {

struct YamlNode {
  enum class Kind {
    mapping,
    sequence,
    alias,
    plain,
    single_quoted,
    double_quoted,
    literal,
    folded
  };

  Kind kind{};
  Range bytes{};  // with its anchor and its tag, and without the white space after it
  Range value{};  // of a scalar: without those two or, if it is a block, only its lines
  std::string text{};
  std::size_t indent = 0;            // of a block: the spaces on each line that are not its text
  bool is_string = false;            // and not a number, a date, a symbol or the like
  std::string anchor{};              // its own, or the one that an alias names
  bool in_flow = false;              // it is, or is inside, a [list] or a {map}
  std::vector<YamlNode> children{};  // of a mapping: key, value, key, value
};

// The root of each document. A fault is an Error that starts with its line.
std::vector<YamlNode> read_yaml_tree(std::string_view text);

// Spells other texts as the scalar is spelled, as far as they allow.
std::function<std::string(const std::string&)> yaml_encoder(std::string_view file,
                                                            const YamlNode& scalar,
                                                            std::string_view line_end);

// Whether the text would be read as something else if it had no quotation marks.
bool needs_yaml_quotes(std::string_view text);

}  // namespace regard
