// gettext catalogues: empty translations are filled and marked fuzzy, and the header is updated.
#include <algorithm>
#include <array>
#include <utility>

#include "base/ascii.h"
#include "base/error.h"
#include "formats/catalogues/catalogue.h"
#include "formats/catalogues/gettext.h"
#include "formats/catalogues/program_values.h"
#include "text/language_tag.h"
#include "text/patterns.h"

namespace regard {
namespace {

// Formats in which a translation may number its directives, to change their order.
constexpr std::array kNumberedFormats{"c-format",    "objc-format", "php-format",
                                      "perl-format", "awk-format",  "java-printf-format",
                                      "ruby-format"};
constexpr std::array kOtherPrintfFormats{"python-format", "javascript-format",
                                         "lua-format",    "tcl-format",
                                         "elisp-format",  "gcc-internal-format"};

// As gettext writes it: on one line, or else a line of the file for each line of the text.
std::string po_quoted(std::string_view text, std::string_view line_end) {
  if (skip_until(text, 0, "\n") + 1 >= text.size()) return '"' + escape_quoted(text) + '"';
  std::string quoted = "\"\"";
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = std::min(skip_until(text, at, "\n") + 1, text.size());
    quoted += fmt::format("{}\"{}\"", line_end, escape_quoted(Range{at, end}.of(text)));
  }
  return quoted;
}

// The header is itself a list of "Name: value" lines.
std::string field_pattern(std::string_view name) { return fmt::format("(?mi)^{}: *(.*)$", name); }

std::string field_of(std::string_view header, std::string_view name) {
  std::string value;
  has_match(header, field_pattern(name), &value);
  return value;
}

void set_field(std::string& header, std::string_view name, std::string_view value) {
  const std::string line = fmt::format("{}: {}", name, value);
  if (RE2::Replace(&header, field_pattern(name), line)) return;
  header += fmt::format("{}{}\n", header.empty() || header.ends_with('\n') ? "" : "\n", line);
}

class PoReader {
 public:
  PoReader(SplicedDocument& document, const Languages& languages)
      : document_(document),
        languages_(languages),
        line_end_(line_end_of(document.bytes())),
        entries_(read_po_entries(document.bytes())) {}

  void read() {
    if (entries_.empty()) return;
    update_header();
    for (const PoEntry& entry : entries_) {
      if (entry.lacks_translation()) fill(entry);
    }
  }

 private:
  void update_header() {
    const auto entry = std::ranges::find_if(entries_, &PoEntry::is_header);
    const std::string before = entry == entries_.end() ? "" : entry->translations.front().text;
    std::string header = before;
    const std::string language = primary_language(field_of(header, "Language"));
    const bool is_target = language == primary_language(languages_.to);
    const bool is_begun = std::ranges::any_of(entries_, &PoEntry::has_translation);
    if (is_begun && !is_target && plural_rule_of(language)) {
      fail("line {}: the catalogue holds translations into '{}', not '{}'; translate its template",
           entry->line, language, languages_.to);
    }
    if (!is_target) set_field(header, "Language", with_underscores(languages_.to));
    if (ascii_lower(field_of(header, "Content-Type")).find("utf-8") == kNowhere) {
      set_field(header, "Content-Type", "text/plain; charset=UTF-8");
    }
    choose_plural_rule(header, is_target || is_begun);

    if (entry == entries_.end()) {
      document_.prepend(
          fmt::format("msgid \"\"{0}msgstr {1}{0}{0}", line_end_, po_quoted(header, line_end_)));
    } else if (header != before) {
      document_.replace(entry->translations.front().bytes, po_quoted(header, line_end_));
    }
  }

  // The header's own rule stands if translators wrote it, or if we have none.
  void choose_plural_rule(std::string& header, bool is_theirs) {
    const std::optional<PluralRule> ours = plural_rule_of(languages_.to);
    int forms = 0;
    constexpr int kMostForms = 10;
    const bool is_stated =
        has_match(field_of(header, "Plural-Forms"), R"(nplurals *= *(\d+))", &forms) && forms > 0 &&
        forms <= kMostForms;
    if (is_stated && (is_theirs || !ours)) {
      rule_ = {forms, "", forms == 1 ? -1 : (ours ? std::min(ours->singular, forms - 2) : 0)};
    } else if (ours) {
      rule_ = ours;
      set_field(header, "Plural-Forms",
                fmt::format("nplurals={}; plural={};", ours->forms, ours->expression));
    }
  }

  using Writer = std::function<std::string(Splice&)>;

  Writer read_id(const PoEntry& entry, bool is_singular) {
    const std::string& text =
        is_singular || !entry.plural_id ? entry.id.text : entry.plural_id->text;
    const auto is_flagged = [&](const char* flag) { return is_listed(flag, entry.all_flags); };
    const bool may_number = std::ranges::any_of(kNumberedFormats, is_flagged);
    const bool is_printf = may_number || std::ranges::any_of(kOtherPrintfFormats, is_flagged);
    const MessageKind kind = is_flagged("java-format") ? MessageKind::java
                             : is_printf               ? MessageKind::printf
                                                       : MessageKind::gettext;
    const auto encode = [line_end = line_end_](const std::string& to) {
      return po_quoted(to, line_end);
    };
    // A msgid is its own key, and an underscore in it may be a mnemonic.
    if (text.find('_') == kNowhere && is_for_program(text, text, languages_.from))
      return [same = encode(text)](Splice&) { return std::string(same); };
    return read_message(document_, {{}, text, encode, kind, may_number}, languages_, entry.line,
                        is_singular && entry.plural_id ? 1 : 0);
  }

  void fill(const PoEntry& entry) {
    if (entry.plural_id && !rule_) {
      fail("line {}: no plural rule is known for '{}'; give the header a Plural-Forms line",
           entry.line, languages_.to);
    }
    const bool is_begun = entry.has_translation();
    const int forms =
        !entry.plural_id ? 1 : (is_begun ? std::ssize(entry.translations) : rule_->forms);
    std::optional<Writer> singular;
    std::optional<Writer> plural;
    std::vector<Writer> messages;
    for (int i = 0; i < forms; ++i) {
      if (is_begun && !entry.translations[i].text.empty()) continue;
      const bool is_singular = !entry.plural_id || i == rule_->singular;
      std::optional<Writer>& message = is_singular ? singular : plural;
      if (!message) message = read_id(entry, is_singular);
      messages.push_back(*message);
      if (is_begun || !entry.plural_id) write_message(entry.translations[i].bytes, *message);
    }
    if (entry.plural_id && !is_begun) write_all_forms(entry.translation_bytes, messages);
    mark_fuzzy(entry);
  }

  void write_message(Range bytes, const Writer& message) {
    document_.add_edit(bytes, [message](Splice& splice) { splice.write(message(splice)); });
  }

  // A template has two empty forms, which are replaced by as many as the language needs.
  void write_all_forms(Range bytes, const std::vector<Writer>& messages) {
    document_.add_edit(bytes, [messages, line_end = line_end_](Splice& splice) {
      for (std::size_t i = 0; i < messages.size(); ++i) {
        splice.write(
            fmt::format("{}msgstr[{}] {}", i == 0 ? "" : line_end, i, messages[i](splice)));
      }
    });
  }

  void mark_fuzzy(const PoEntry& entry) {
    if (entry.is_fuzzy()) return;
    if (entry.flags) {
      document_.replace({entry.flags->begin, entry.flags->begin + 2}, "#, fuzzy,");
    } else {
      const std::string_view token = entry.first_token.of(document_.bytes());
      document_.replace(entry.first_token, fmt::format("#, fuzzy{}{}", line_end_, token));
    }
  }

  SplicedDocument& document_;
  const Languages& languages_;
  std::string_view line_end_;
  std::vector<PoEntry> entries_;
  std::optional<PluralRule> rule_;
};

}  // namespace

std::unique_ptr<Document> read_po(std::string content, const ReadOptions& options) {
  auto document =
      std::make_unique<SplicedDocument>(as_template(std::move(content), options.languages.from));
  PoReader(*document, options.languages).read();
  return document;
}

}  // namespace regard
