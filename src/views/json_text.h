// JSON written piece by piece, for output too large to build as a tree first.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace regard {

std::string json_string(std::string_view text);
std::string json_strings(std::span<const std::string> texts);

// Each number in the fewest digits that read back as the same float; an infinite one as null.
void append_json_numbers(std::string& json, std::span<const float> numbers);

// Appends [item(0), ..., item(count - 1)], where `append_item` appends one.
void append_json_array(std::string& json, int count, const auto& append_item) {
  json += '[';
  for (int index = 0; index < count; ++index) {
    if (index > 0) json += ',';
    append_item(index);
  }
  json += ']';
}

}  // namespace regard
