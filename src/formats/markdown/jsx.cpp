// The JavaScript in MDX. It is only skipped, so it is enough to know where each part ends.
#include <algorithm>

#include "base/ascii.h"
#include "formats/markdown/masks.h"
#include "text/patterns.h"

namespace regard {
namespace {

// Past the string or comment at `position`, or else past its one byte.
std::size_t skip_token(Masks& masks, std::size_t position) {
  const std::string_view file = masks.file;
  const std::string_view start = file.substr(position, 2);
  if (start == "/*") return std::min(masks.find("*/", position + 2), file.size() - 2) + 2;
  if (start == "//" && byte_at(file, position - 1) != ':')
    return skip_until(file, position, "\r\n");
  // An apostrophe in a word is text inside a JSX element.
  if (!is_one_of(start[0], "`\"'") ||
      (start[0] == '\'' && is_ascii_alnum(byte_at(file, position - 1))))
    return position + 1;
  constexpr std::size_t kLongestQuoted = 1000;
  const std::size_t end =
      start[0] == '`' ? file.size() : std::min(file.size(), position + kLongestQuoted);
  for (std::size_t at = position + 1; at < end; at += file[at] == '\\' ? 2 : 1) {
    if (file[at] == start[0]) return at + 1;
    if (file[at] == '\n' && start[0] != '`') break;
  }
  return position + 1;
}

// Past the bracket that closes the one at `position`; 0 if none does.
std::size_t skip_brackets(Masks& masks, std::size_t position) {
  const char open = masks.file[position];
  const char close = open == '{' ? '}' : open == '(' ? ')' : ']';
  int depth = 0;
  for (std::size_t at = position; at < masks.file.size() && masks.may_search();
       at = skip_token(masks, at)) {
    depth += (masks.file[at] == open) - (masks.file[at] == close);
    if (depth == 0) return at + 1;
  }
  ++masks.failed_searches;
  return 0;
}

// Past the tag at `position`, or 0. For HtmlReader, its expressions become blank strings.
std::size_t skip_tag(Masks& masks, std::size_t position) {
  static const RE2 start(R"(</?(?:[A-Za-z]|>))");
  static const RE2 plain(R"((?:[\w\s.:/=$-]|"[^"]*"|'[^']*')*)");
  const std::string_view file = masks.file;
  if (match_length(start, file.substr(position, 3)) == 0) return 0;
  std::ptrdiff_t quotations = 0;
  for (std::size_t at = position; at > 0 && is_one_of(file[at - 1], kLinePrefix);)
    quotations += file[--at] == '>' ? 1 : 0;
  for (std::size_t at = position + 1;;) {
    at += match_length(plain, file.substr(at));
    if (byte_at(file, at) == '>' && masks.starts_line(at) && masks.starts_line(position)) {
      const std::size_t line = file.find_last_of("\r\n", at);
      if (std::ranges::count(Range{line, at}.of(file), '>') < quotations) {
        masks.html[at++] = ' ';  // a quotation's mark
        continue;
      }
    }

    if (byte_at(file, at) == '>') return at + 1;
    const std::size_t end = byte_at(file, at) == '{' ? skip_brackets(masks, at) : 0;
    if (end == 0) return 0;
    std::fill(masks.html.data() + at, masks.html.data() + end, ' ');
    masks.html[at] = masks.html[end - 1] = '"';
    at = end;
  }
}

std::size_t mask_expression(Masks& masks, std::size_t position) {
  const Range bytes{position, std::max(skip_brackets(masks, position), position + 1)};
  if (masks.starts_line(bytes.begin) && masks.ends_line(bytes.end)) return masks.hide_lines(bytes);
  return masks.add_island(bytes, bytes.of(masks.file).starts_with("{/*") ? Role::mark : Role::kept);
}

}  // namespace

std::size_t mask_jsx(Masks& masks, std::size_t position) {
  const std::string_view file = masks.file;
  if (file[position] == '{') return mask_expression(masks, position);
  if (is_white(byte_at(file, position + 1))) return position;
  const Range tag{position, skip_tag(masks, position)};
  if (tag.end == 0) return masks.add_island({position, position + 1}, Role::kept);

  // A line of tags is a block.
  std::size_t end = tag.end;
  const bool starts_line = masks.starts_line(tag.begin);
  while (starts_line && end > 0 && !masks.ends_line(end))
    end = skip_tag(masks, skip_over(file, end, kBlanks));
  if (starts_line && end > 0) {
    // HtmlReader ends an inline element with its block, and a <pre> only at its end tag.
    const std::size_t code = tag.of(file).find("code");
    if (code <= 2 && end == tag.end && is_one_of(file[tag.begin + code + 4], "> \r\n"))
      masks.html.replace(tag.begin + code, 4, "pre ");
    return masks.mask_html({tag.begin, end}, /*is_block=*/true);
  }
  if (is_listed(tag.of(file), "<> </>")) return masks.add_island(tag, Role::boundary);
  static const RE2 component_on_next_line(R"(\s*\n\s*<[A-Z])");
  if (match_length(component_on_next_line, file.substr(tag.end)) > 0)
    masks.cuts.insert(skip_until(file, tag.end, "\r\n"));
  return masks.mask_html(tag, /*is_block=*/false);
}

std::size_t mask_module_code(Masks& masks, std::size_t position, bool follows_blank) {
  // In MDX the keyword is enough. In Markdown, code that could not be prose shows a file to be MDX.
  static const RE2 keyword(R"((?:import|export)[ {])");
  static const RE2 code(R"(import\s*(?:[\w\s,*{}$]+\sfrom\s*)?['"][^'"\s]+['"];?\r?\n)"
                        R"(|export (?:(?:const|let|var) \w+ *=|(?:default )?function \w*\(|\{))");
  const std::string_view file = masks.file;
  constexpr std::size_t kLongestImport = 2000;
  if (!is_one_of(file[position], "ie") || !(follows_blank || masks.site.is_mdx) ||
      match_length(masks.site.is_mdx && follows_blank ? keyword : code,
                   file.substr(position, kLongestImport)) == 0)
    return position;
  masks.site.is_mdx = true;
  static const RE2 blank_line(R"(\r?\n[ \t]*\r?\n)");
  std::size_t at = position;
  while (at < file.size() &&
         !(is_white(file[at]) && match_length(blank_line, file.substr(at)) > 0)) {
    at = std::max(is_one_of(file[at], "{([") ? skip_brackets(masks, at) : 0, skip_token(masks, at));
  }
  return masks.hide_lines({position, at});
}

}  // namespace regard
