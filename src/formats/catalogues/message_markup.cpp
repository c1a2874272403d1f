#include "formats/catalogues/message_markup.h"

#include <array>

#include "base/ascii.h"
#include "text/patterns.h"

namespace regard {
namespace {

// A pattern's group is the words inside the markup. With none, all that it matches has the role.
struct LightMarkup {
  re2::LazyRE2 pattern;
  Role role = Role::open;
};

const std::array<LightMarkup, 10> kLightMarkup{{
    {{R"(\^\[([^\[\]]+)\]\(\w+: ?\w+\))"}},  // Apple's ^[text](inflect: true)
    {{R"(\B(?::[\w:+-]+:)?`([^`<>]*[^`<>\s])\s+<[^`<>]+>`_{0,2})"}},  // `text <url>`_
    {{R"(\B:[\w:+-]+:`[^`]+`|\B`[^`]+`_{1,2}|\$\$)"}, Role::kept},    // :role:`name`, Chrome's $
    {{R"(\[\[[^\[\]|]+\|([^\[\]]+)\]\])"}},                           // [[page|text]]
    {{R"(\[\[[^\[\]|]+\]\])"}, Role::kept},
    {{R"(\[([^\[\]]+)\]\([^()\s]+\))"}},                              // [text](url)
    {{R"(\[(?:\$\d|https?://\S+|\{\{[^{}]+\}\}\S*) ([^\[\]]+)\])"}},  // [url text]
    {{R"(\*\*([^*\s](?:[^*]*[^*\s])?)\*\*)"}},
    {{R"('''([^'\s](?:[^']*[^'\s])?)''')"}},
    // The counts that each of Laravel's plural forms is for.
    {{R"((?:^|\| ?)[\[\]](?:\d+|\*|-?Inf), ?(?:\d+|\*|\+?Inf)[\[\]]|\| ?\{\d+\})"}, Role::boundary},
}};

}  // namespace

std::map<std::size_t, Piece> find_light_markup(std::string_view text) {
  std::map<std::size_t, Piece> pieces;
  if (text.find_first_of("`[]*'$|") == kNowhere) return pieces;
  const auto add = [&](Role role, Range bytes, std::string_view name) {
    const auto next = pieces.lower_bound(bytes.begin);
    if ((next == pieces.end() || !next->second.bytes.overlaps(bytes)) &&
        (next == pieces.begin() || !std::prev(next)->second.bytes.overlaps(bytes))) {
      pieces[bytes.begin] = {role, bytes, std::string(name), Role::kept};
    }
  };
  // "{0} none|{1} one" starts with a count, and "{0} file|{0} files" with a placeholder.
  static const RE2 first_count(R"(^(\{\d+\}).*\| ?(?:\[[\d*]+,|\{[1-9]))");
  if (re2::StringPiece count; has_match(text, first_count, &count)) {
    add(Role::boundary, {0, count.size()}, "");
  }
  // A later {1} is a count only beside such a first one, or beside a range.
  const bool has_counts = !pieces.empty() || text.find(",*]") != kNowhere;
  for (const auto& [pattern, role] : kLightMarkup) {
    std::array<re2::StringPiece, 2> groups;
    const auto range_of = [&](int i) { return range_in(text, groups[i]); };
    for (std::size_t at = 0; pattern->Match(as_piece(text), at, text.size(), RE2::UNANCHORED,
                                            groups.data(), role == Role::open ? 2 : 1);
         at = range_of(0).end) {
      if (role == Role::open) {
        const std::string name = std::to_string(range_of(0).begin);
        add(Role::open, {range_of(0).begin, range_of(1).begin}, name);
        add(Role::close, {range_of(1).end, range_of(0).end}, name);
      } else if (has_counts || !range_of(0).of(text).ends_with('}')) {
        add(role, range_of(0), range_of(0).of(text));
      }
    }
  }
  return pieces;
}

}  // namespace regard
