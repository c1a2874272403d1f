// Site generators add syntax to Markdown that md4c does not know. So md4c parses a copy of the
// file, with the same offsets, in which that syntax is overwritten by CommonMark of the same shape.
#pragma once

#include <map>
#include <set>

#include "formats/splice/splicer.h"

namespace regard {

class Masks {
 public:
  // Syntax inside a line. md4c sees only punctuation there.
  struct Island {
    Range bytes;
    Role role;
    std::string name;  // that an open shares with its close
  };
  static constexpr std::string_view kAttributeList = "{}";  // the name of such an island

  Masks(std::string_view given, const Site& given_site)
      : file(given), markdown(given), html(given), site(given_site) {}

  // Islands must be added from left to right. Each of these returns the end of `bytes`.
  std::size_t add_island(Range bytes, Role role, std::string_view name = {});
  std::size_t overwrite(Range bytes, std::string_view start, char filling = ' ');
  // The lines become an empty heading, which ends a paragraph and holds no text.
  std::size_t hide_lines(Range bytes) { return overwrite(bytes, "#"); }

  // HTML for HtmlReader, inside a paragraph or as a block that ends with its line.
  std::size_t mask_html(Range bytes, bool is_block);

  std::span<const Island> islands_in(Range bytes) const;
  // Whether its line has only white space and a quotation's marks before it, or only blanks after.
  bool starts_line(std::size_t position) const;
  bool ends_line(std::size_t position) const;
  // The next `text` from `position` on. It is remembered, so a pass through a file is linear.
  std::size_t find(const std::string& text, std::size_t position);

  const std::string_view file;
  std::string markdown;
  std::string html;            // the copy that HtmlReader reads
  std::set<std::size_t> cuts;  // line ends that no sentence runs across
  Site site;                   // with what the page itself shows

  // A search for a closing mark that is never found reads the rest of the file. Few are allowed.
  int failed_searches = 0;
  bool may_search() const { return failed_searches < 64; }

 private:
  std::vector<Island> islands_;
  std::map<std::string, Range> searched_;  // for each text, from where to its next occurrence
};

// Punctuation that means nothing to md4c.
constexpr char kInert = '%';
// What a container puts before each of its lines.
constexpr std::string_view kLinePrefix = " \t>";

// Masks the Markdown that starts at `begin`, and adds the segments that are in shortcodes.
void mask_dialects(Masks& masks, SplicedDocument& document, std::size_t begin);

// Each of the following masks what starts at `position` and returns its end, or else `position`.

// Hugo's {{< shortcodes >}}, and Liquid's or Jinja's {% tags %} and {{ values }}.
class TemplateMasker {
 public:
  TemplateMasker(Masks& masks, SplicedDocument& document);
  std::size_t mask(std::size_t position);

 private:
  void read_parameters(const std::string& name, Range bytes);

  Masks& masks_;
  SplicedDocument& document_;
  std::set<std::string> paired_;  // the names that have a closing tag somewhere
};

// In MDX: a JSX tag or an {expression}; an import or an export.
std::size_t mask_jsx(Masks& masks, std::size_t position);
std::size_t mask_module_code(Masks& masks, std::size_t position, bool follows_blank);

}  // namespace regard
