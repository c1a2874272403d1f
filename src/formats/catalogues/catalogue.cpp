#include "formats/catalogues/catalogue.h"

#include <unicode/plurrule.h>

#include <algorithm>
#include <array>

#include "formats/catalogues/directives.h"
#include "formats/catalogues/program_values.h"
#include "text/language_tag.h"
#include "text/locale.h"
#include "text/patterns.h"
#include "text/protect/placeholders.h"

namespace regard {
namespace {

constexpr auto kPluralCategories =
    std::to_array<const char*>({"zero", "one", "two", "few", "many", "other"});

struct Category {
  std::string name;
  std::vector<int> counts;  // those below 200 that it is for
};

// None for a language that CLDR lacks.
std::vector<Category> find_categories(const std::string& language) {
  if (!locale_of(LanguageRules::of(language))) return {};
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::PluralRules> rules(
      icu::PluralRules::forLocale(language.c_str(), status));
  std::vector<Category> categories;
  for (const char* name : kPluralCategories) {
    if (!rules || !rules->isKeyword(name)) continue;
    categories.push_back({name, {}});
    for (int count = 0; count < 200; ++count) {
      if (rules->select(count) == name) categories.back().counts.push_back(count);
    }
  }
  return categories;
}

const std::vector<Category>& plural_categories(const std::string& language) {
  thread_local std::map<std::string, std::vector<Category>> known;
  if (!known.contains(language)) known[language] = find_categories(language);
  return known[language];
}

// French uses its singular for 0 too, and Russian for 21, so "One file" must become "%d file".
std::string with_count_for_one(std::string singular, std::string_view plural) {
  const auto is_count = [](std::string_view text) {
    return [text](Range at) { return stands_for_number(at.of(text)); };
  };
  const std::vector<Range> placeholders = find_placeholders(plural);
  const auto count = std::ranges::find_if(placeholders, is_count(plural));
  // A directive with no number takes its argument by its place among the others.
  if (count == placeholders.end() ||
      std::ranges::any_of(find_placeholders(singular), is_count(singular)) ||
      (placeholders.size() > 1 && keeps_its_order(count->of(plural))))
    return singular;
  // "Step 1" and "no one" are no counts, and the plural has them too.
  static const RE2 one(R"(((?:^|\S+\s+)([Oo]ne|1))\s)");
  re2::StringPiece rest = as_piece(singular), phrase, word;
  while (RE2::FindAndConsume(&rest, one, &phrase, &word)) {
    const std::string_view with_word_before = range_in(singular, phrase).of(singular);
    if (phrase == word ? !plural.starts_with(with_word_before)
                       : plural.find(with_word_before) == kNowhere)
      return singular.replace(range_in(singular, word).begin, word.size(), count->of(plural));
  }
  return singular;
}

// The start of the line, if only blanks come before `offset` on it.
std::optional<std::size_t> line_start_before(std::string_view text, std::size_t offset) {
  while (offset > 0 && is_one_of(text[offset - 1], kBlanks)) --offset;
  return offset == 0 || is_one_of(text[offset - 1], "\r\n") ? std::optional(offset) : std::nullopt;
}

// `gap` holds only white space and comments. Returns where those start that stand directly above
// what follows it.
std::size_t start_of_comments(std::string_view file, Range gap) {
  static const RE2 comment(R"((?s)<!--.*?-->|/\*.*?\*/|(?:[#!]|//)[^\r\n]*)");
  std::size_t start = gap.end;
  for (std::size_t at = gap.begin; (at = skip_over(file, at, kWhiteSpace)) < gap.end;) {
    const std::size_t end = at + match_length(comment, Range{at, gap.end}.of(file));
    if (end == at) return gap.end;
    if (start == gap.end && line_start_before(file, at)) start = at;
    at = skip_over(file, end, kWhiteSpace);
    if (std::ranges::count(Range{end, at}.of(file), '\n') > 1) start = gap.end;
  }
  return start;
}

}  // namespace

bool Catalogue::is_plural_category(std::string_view name) const {
  return is_listed(name, "zero one other") ||
         std::ranges::count(plural_categories(languages.from), name, &Category::name) > 0;
}

MessageKind kind_by_directives(std::string_view text) {
  const auto is_directive = [&](Range at) {
    return text[at.begin] == '%' && !is_one_of(text[at.begin + 1], "{<");
  };
  return std::ranges::any_of(find_placeholders(text), is_directive) ? MessageKind::printf
                                                                    : MessageKind::gettext;
}

std::function<std::string(Splice&)> read_message(SplicedDocument& document, const Message& message,
                                                 const Languages& languages, int line, int count) {
  const bool may_number = message.may_number && message.kind == MessageKind::printf;
  const std::optional<std::string> numbered =
      may_number ? with_numbers(message.text) : std::nullopt;
  const Range text = document.append(numbered.value_or(message.text));
  read_message(document, text, {message.kind, languages, line, count == 1, count});
  return [&document, text, bytes = message.bytes, encode = message.encode,
          is_numbered = numbered.has_value()](Splice& splice) {
    const std::string translation = splice.render(text);
    if (translation == text.of(document.bytes()) && !bytes.empty())
      return std::string(bytes.of(document.bytes()));
    return encode(is_numbered ? without_needless_numbers(translation) : translation);
  };
}

void add_message(SplicedDocument& document, const Message& message, const Languages& languages,
                 int line) {
  if (message.bytes.empty()) return;
  const auto written = read_message(document, message, languages,
                                    line > 0 ? line : document.line_at(message.bytes.begin));
  document.add_edit(message.bytes, [written](Splice& splice) { splice.write(written(splice)); });
}

CatalogueEntry& Catalogue::add_entry(CatalogueEntry& parent, CatalogueEntry entry,
                                     std::string_view comment_marks) const {
  static const RE2 comment_after(R"([ \t]*(?:<!--[^\r\n]*?-->|/\*[^\r\n]*?\*/|(?:#|//)[^\r\n]*))");
  const std::size_t floor =
      parent.children.empty() ? parent.value.begin : parent.children.back().bytes.end;
  if (!comment_marks.empty()) {
    if (floor <= entry.bytes.begin)
      entry.bytes.begin = start_of_comments(source, {floor, entry.bytes.begin});
    if (is_one_of(byte_at(source, skip_over(source, entry.bytes.end, kBlanks)), comment_marks))
      entry.bytes.end +=
          match_length(comment_after, std::string_view(source).substr(entry.bytes.end));
  }
  return parent.children.emplace_back(std::move(entry));
}

void Catalogue::translate(CatalogueEntry& entry, const Message& message, std::string_view key) {
  entry.texts.push_back(message.text);
  if (!is_for_program(key.empty() ? entry.key : key, message.text, languages.from))
    add_message(*this, message, languages, line);
}

void Catalogue::check_source_language(const std::string& stated, std::size_t offset) const {
  const std::string own = primary_language(stated), from = primary_language(languages.from);
  // An output is read with the target for both languages.
  if (own != from && is_one_language(own) && is_one_language(from) &&
      languages.from != languages.to)
    fail("line {}: its source language is '{}', not '{}'; give --from {}", line_at(offset), stated,
         languages.from, own);
}

std::string Catalogue::gap_before(std::size_t offset) const {
  const std::optional<std::size_t> start = line_start_before(bytes(), offset);
  return start ? fmt::format("{}{}", line_end, Range{*start, offset}.of(bytes())) : " ";
}

void Catalogue::translate_plural(CatalogueEntry& entry, std::span<const PluralForm> forms,
                                 bool honours_zero, std::string_view between) {
  const auto form_for = [&](std::string_view name) {
    return std::ranges::find(forms, name, &PluralForm::category);
  };
  std::vector<Category> categories = plural_categories(languages.to);
  for (const PluralForm& form : forms) entry.state += entry.forms.emplace_back(form.category);
  const auto other = form_for("other");
  if (other == forms.end() || categories.empty()) {
    for (const PluralForm& form : forms) translate(entry, form.message);
    return;
  }
  for (const PluralForm& form : forms) entry.texts.push_back(form.message.text);
  if (honours_zero && form_for("zero") != forms.end() && categories.front().name != "zero")
    categories.insert(categories.begin(), {"zero", {0}});

  std::vector<std::function<std::string(Splice&)>> parts;
  const auto text_at = [&](std::size_t begin, std::size_t end) {
    return std::string(Range{begin, end}.of(bytes()));
  };
  for (const auto& [name, counts] : categories) {
    // Latvian's "zero" is for 10 too, so only these two categories mean what they do in English.
    const bool is_own =
        form_for(name) != forms.end() && (name == "one" || counts == std::vector{0});
    const auto form = is_own ? form_for(name) : other;
    Message message = form->message;
    if (name == "one" && counts.size() > 1)
      message.text = with_count_for_one(message.text, other->message.text);
    if (message.text != form->message.text) message.bytes = {};
    const auto sample = std::ranges::upper_bound(counts, 0);
    const auto written =
        read_message(*this, message, languages, line > 0 ? line : line_at(form->bytes.begin),
                     name == "other" || sample == counts.end() ? 0 : *sample);
    // The comments between the forms stay with the form that they are above.
    const std::string gap = parts.empty() ? ""
                            : form->category == name && form != forms.begin()
                                ? text_at(form[-1].bytes.end, form->bytes.begin)
                                : std::string(between) + gap_before(other->bytes.begin);
    const std::string before =
        fmt::format("{}{}{}{}", gap, text_at(form->bytes.begin, form->name.begin), name,
                    text_at(form->name.end, form->message.bytes.begin));
    parts.emplace_back([before, written,
                        after = text_at(form->message.bytes.end, form->bytes.end)](Splice& splice) {
      return fmt::format("{}{}{}", before, written(splice), after);
    });
  }
  add_edit({forms.front().bytes.begin, forms.back().bytes.end}, [parts](Splice& splice) {
    for (const auto& part : parts) splice.write(part(splice));
  });
}

}  // namespace regard
