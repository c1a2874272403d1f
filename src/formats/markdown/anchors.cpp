#include "formats/markdown/anchors.h"

#include <unicode/normalizer2.h>

#include <utility>

#include "base/ascii.h"
#include "base/unicode.h"
#include "text/patterns.h"

namespace regard {
namespace {

// As GitHub, Hugo and Docusaurus make it.
std::string github_slug(std::string_view title) {
  static const RE2 dropped(R"([^\pL\pM\p{Nd}_ -])");
  std::string slug = lower_cased(title);
  RE2::GlobalReplace(&slug, dropped, "");
  return replace_characters(slug, " ", {"-"});
}

// As Python-Markdown makes it: in ASCII, with no emoji, and one separator for a run of them.
std::string mkdocs_slug(std::string_view title, const std::string& separator) {
  static const RE2 dropped(R"(\B:[a-z+][a-z0-9_+-]*:\B|[^\w\s-])");
  UErrorCode status = U_ZERO_ERROR;
  std::string slug;
  icu::Normalizer2::getNFKDInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(lower_cased(title)), status)
      .toUTF8String(slug);
  RE2::GlobalReplace(&slug, dropped, "");
  slug = std::string(without_white_edges(slug, {0, slug.size()}).of(slug));
  static const RE2 hyphens(R"([-\s]+)");
  static const RE2 underscores(R"([_\s]+)");
  RE2::GlobalReplace(&slug, separator == "_" ? underscores : hyphens, separator);
  return slug;
}

std::string numbered(const std::string& slug, char joint, std::map<std::string, int>& uses) {
  const int earlier = uses[slug]++;
  return earlier == 0 ? slug : fmt::format("{}{}{}", slug, joint, earlier);
}

}  // namespace

std::vector<std::string> Anchors::ids_for(std::string_view title) {
  std::vector<std::string> ids{numbered(github_slug(title), '-', github_uses_)};
  const std::string other = numbered(mkdocs_slug(title, site_.separator), '_', mkdocs_uses_);
  if (other != ids.front() && !site_.has_heading_ids) ids.push_back(other);
  std::erase(ids, "");
  return ids;
}

void Anchors::keep(Range lines, std::string_view title) {
  static const RE2 own_id(R"((?:\{(?:[^{}]*[\s:*])?(?:#|\bid=)[^{}]+\}|\[#[a-z][\w-]*\])[\s#]*$)");
  static const RE2 closing_marks(R"((\s+#+)$)");
  static const RE2 attribute_list(R"([\w\s](\{(?::| *\.| *[\w-]+=)[^{}]*\})$)");
  const std::string_view file = document_.bytes();
  if (has_match(lines.of(file), own_id)) return;
  const std::vector<std::string> ids = ids_for(title);
  if (ids.empty()) return;

  // {#id} must end the line, or join the attribute list there. An element goes before both.
  std::size_t place = lines.end;
  std::string tail;
  const bool has_list = has_match(lines.of(file), attribute_list, &tail);
  std::string anchors;
  if (site_.has_heading_ids) {
    place -= has_list ? 1 : 0;
    anchors = fmt::format(fmt::runtime(has_list ? " #{}" : " {{#{}}}"), ids.front());
  } else {
    if (has_list || has_match(lines.of(file), closing_marks, &tail))
      place = without_white_edges(file, {lines.begin, lines.end - tail.size()}).end;
    for (const std::string& id : ids) anchors += fmt::format("<a id=\"{}\"></a>", id);
  }
  // If a heading of the same name was translated, this one's number changes although its words do
  // not.
  const std::string earlier = std::exchange(last_anchors_[github_slug(title)], anchors);
  // The edit has a byte more than the text, so that it is the outer one: a #, or a line end.
  const bool is_setext = file[lines.begin] != '#';
  const Range text{lines.begin + (is_setext ? 0 : 1), place};
  const Range rest{place, std::max(place + (is_setext ? 1 : 0), lines.end)};
  document_.add_edit({lines.begin, rest.end}, [=](Splice& splice) {
    splice.copy({lines.begin, text.begin});
    const std::size_t begin = splice.output().size();
    splice.copy(text);
    constexpr std::size_t kReach = 1 << 18;
    if (ascii_lower(splice.output().substr(begin)) != ascii_lower(text.of(file)) ||
        (!earlier.empty() &&
         splice.output().find(earlier, begin - std::min(begin, kReach)) != kNowhere))
      splice.write(anchors);
    splice.copy(rest);
  });
}

}  // namespace regard
