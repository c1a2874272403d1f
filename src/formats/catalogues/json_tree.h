// The values of a JSON text with their places in it, which the JSON library does not give.
#pragma once

#include <string>
#include <vector>

#include "regard/range.h"

namespace regard {

struct JsonValue {
  Range bytes{};
  char opener = 0;               // its first byte
  int line = 0;                  // from 1
  std::string key{};             // in its object, or its index in its list
  std::size_t member_begin = 0;  // where its key starts; in a list, where it does
  Range lead{};                  // the white space and comments before that
  Range trail{};                 // a comment on the same line, after its comma
  bool has_comma = false;
  std::vector<JsonValue> children{};
};

// Comments and trailing commas are allowed. A fault is an Error that starts with its line.
JsonValue read_json_tree(std::string_view text);

// A value that holds no other, spelled the same however it was escaped.
std::string plain_json(std::string_view value);

}  // namespace regard
