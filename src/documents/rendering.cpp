#include "documents/rendering.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace regard {

std::string render_document(const Part& part, std::vector<Answer> answers) {
  std::vector<Segment> segments;
  segments.reserve(answers.size());
  for (Answer& answer : answers) {
    std::string& text = segments.emplace_back(std::move(answer.segment)).text;
    if (part.origin->format != Format::lines) continue;
    const char separator = part.origin->input.text ? '\n' : '\t';
    for (const std::string& other : answer.alternatives) (text += separator) += other;
    if (separator != '\n') std::ranges::replace(text, '\n', ' ');  // one line for each line
  }
  try {
    return part.document->write(segments);
  } catch (const Error& error) {
    fail("{}: {}", part.origin->input.name(), error.what());
  }
}

std::string render_json_lines(const Part& part, std::span<const Answer> answers,
                              const BatchOptions& options, bool name_the_file) {
  using Json = nlohmann::ordered_json;
  std::string text;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const Segment& source = part.document->segments()[i];
    const Answer& answer = answers[i];
    Json object;
    if (name_the_file) object["file"] = part.origin->input.name();
    if (part.origin->format != Format::lines) object["line"] = part.line_of(source);
    object["source"] = source.text;
    object["translation"] = answer.segment.text;
    object["confidence"] = std::round(answer.confidence * 1e4) / 1e4;
    Json& warnings = object["warnings"] = Json::array();
    for (const auto& [kind, message] : answer.warnings) {
      warnings.push_back(fmt::format("{}: {}", kind, message));
    }
    if (options.alternatives) object["alternatives"] = answer.alternatives;
    text += object.dump(-1, ' ', false, Json::error_handler_t::replace);
    text += '\n';
  }
  return text;
}

}  // namespace regard
