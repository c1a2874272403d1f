// JSON written piece by piece, for output too large to build as a tree first.
#pragma once

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "regard/attention.h"

namespace regard {

// With no spaces, keys in the order given, and U+FFFD for malformed bytes.
inline std::string json_text(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

// {likeliest: [[token, probability], ...], taken: [token, probability]}
inline nlohmann::ordered_json prediction_json(const Prediction& prediction) {
  using Json = nlohmann::ordered_json;
  const auto pair = [](const NextToken& next) {
    return Json::array({next.token, next.probability});
  };
  Json likeliest = Json::array();
  for (const NextToken& next : prediction.likeliest) likeliest.push_back(pair(next));
  return {{"likeliest", likeliest}, {"taken", pair(prediction.taken)}};
}

// Appends [item(0), ..., item(count - 1)], where `append_item` appends one.
void append_json_array(std::string& json, int count, const auto& append_item) {
  json += '[';
  for (int index = 0; index < count; ++index) {
    if (index > 0) json += ',';
    append_item(index);
  }
  json += ']';
}

// Each number in the fewest digits that read back as the same float; an infinite one as null.
inline void append_json_numbers(std::string& json, std::span<const float> numbers) {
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
