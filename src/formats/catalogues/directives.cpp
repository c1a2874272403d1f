#include "formats/catalogues/directives.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "text/protect/placeholders.h"

namespace regard {
namespace {

// The directives that take an argument.
std::vector<Range> find_directives(std::string_view text) {
  std::vector<Range> directives;
  for (std::size_t at = 0; (at = text.find('%', at)) != kNowhere;) {
    const Range directive{at, skip_directive(text, at)};
    const std::string_view name = directive.of(text);
    const bool is_month = name.ends_with("tm") || name.ends_with("Tm");  // Java's
    if (is_month || !is_one_of(name.back(), "%mn")) directives.push_back(directive);
    at = directive.end;
  }
  return directives;
}

}  // namespace

std::optional<std::string> with_numbers(std::string text) {
  const std::vector<Range> directives = find_directives(text);
  const auto is_special = [&](Range at) {
    const std::string_view directive = at.of(text);
    return directive.find_first_of("$*(") != kNowhere ||
           (directive.starts_with("%<") && !directive.ends_with('>'));
  };
  if (directives.size() < 2 || std::ranges::any_of(directives, is_special)) return std::nullopt;
  std::string numbered;
  std::size_t position = 0;
  for (std::size_t i = 0; i < directives.size(); ++i) {
    const std::size_t begin = std::exchange(position, directives[i].begin + 1);
    numbered += fmt::format("{}{}$", Range{begin, position}.of(text), i + 1);
  }
  return numbered + text.substr(position);
}

std::string without_needless_numbers(const std::string& text) {
  std::string plain;
  std::size_t position = 0;
  int number = 0;
  for (const Range directive : find_directives(text)) {
    const std::string start = fmt::format("%{}$", ++number);
    if (!directive.of(text).starts_with(start)) return text;
    plain += Range{position, directive.begin + 1}.of(text);
    position = directive.begin + start.size();
  }
  return plain + text.substr(position);
}

}  // namespace regard
