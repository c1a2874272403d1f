#include "views/json_text.h"

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace regard {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_strings(std::span<const std::string> texts) {
  std::string json;
  append_json_array(json, std::ssize(texts), [&](int index) { json += json_string(texts[index]); });
  return json;
}

void append_json_numbers(std::string& json, std::span<const float> numbers) {
  append_json_array(json, std::ssize(numbers), [&](int index) {
    char digits[24];
    if (std::isfinite(numbers[index])) {
      json.append(digits, std::to_chars(digits, std::end(digits), numbers[index]).ptr);
    } else {
      json += "null";
    }
  });
}

}  // namespace regard
