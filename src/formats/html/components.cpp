#include "formats/html/components.h"

#include "base/ascii.h"
#include "base/unicode.h"
#include "text/patterns.h"

namespace regard {

bool holds_code(std::string_view name) {
  static const RE2 pattern(
      "(?i)(?:source|inline|live)?[-_]?code(?:[-_]?(?:block|snippet|sample|toggle))?|kbd"
      "|mermaid|katex|math|latex|chart|plantuml|goat|graphviz|file-?tree|terminal|comment|raw-?"
      "html");
  return RE2::FullMatch(as_piece(name), pattern);
}

bool is_text_property(std::string_view name) {
  return is_listed(name, "title subtitle alt caption label description summary text heading");
}

bool reads_as_label(std::string_view title) {
  // Systems, languages and tools whose names a model would take for English words.
  constexpr std::string_view kTools =
      "android angular bash brew bun cargo chocolatey compose curl dart deno docker elixir express "
      "fish flask flutter go gradle helm homebrew java julia maven node nushell pip poetry python "
      "rails "
      "react ruby rust scala scoop shell snap solid spring svelte swift vue windows yarn";
  const std::size_t space = title.find(' ');
  if (space != kNowhere) return !is_listed(title.substr(0, space), kTools);  // "docker run"
  return has_upper(title) && !starts_in_lower_case(title) && !is_listed(ascii_lower(title), kTools);
}

}  // namespace regard
