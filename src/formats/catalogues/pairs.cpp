#include "formats/catalogues/pairs.h"

#include <expat.h>

#include "base/ascii.h"
#include "base/encoding.h"
#include "formats/catalogues/message.h"
#include "formats/format.h"
#include "text/cldr_names.h"
#include "text/patterns.h"

namespace regard {
namespace {

// The segments of a catalogue's message, as a translator is asked for them.
std::vector<Source> segments_of(const std::string& message) {
  SplicedDocument document(message);
  read_message(document, document.file(), {MessageKind::gettext, {}, 1, /*is_for_one=*/false});
  return document.segments();
}

bool same_language(std::string_view a, std::string_view b) {
  return primary_language(a) == primary_language(b);
}

std::vector<TextPair> pairs_in_po(std::string_view text, const Languages& languages) {
  std::vector<TextPair> pairs;
  for (const PoEntry& entry : read_po_entries(text)) {
    std::string language;
    if (!entry.is_header()) {
      add_pairs(entry, pairs);
    } else if (has_match(entry.translations.front().text, R"((?mi)^Language: *(\S+))", &language) &&
               plural_rule_of(language) && !same_language(language, languages.to)) {
      fail("it holds translations into '{}', not '{}'", language, languages.to);
    }
  }
  return pairs;
}

// A spreadsheet quotes a cell that holds a quotation mark, and doubles the mark.
std::string tsv_cell(std::string_view bytes) {
  static const RE2 quoted(R"re("((?:[^"]*"")+[^"]*)")re");
  std::string cell(without_white_edges(bytes, {0, bytes.size()}).of(bytes));
  if (std::string inner; cell.starts_with('"') && RE2::FullMatch(cell, quoted, &inner)) {
    RE2::GlobalReplace(&(cell = inner), "\"\"", "\"");
  }
  return cell;
}

// The language that a heading such as "fr-CA" or "French" names, or nothing.
std::string heading_language(const std::string& cell) {
  if (RE2::FullMatch(cell, R"(([a-z]{2}|[A-Z]{2})([-_]\w{2,4})?)") && plural_rule_of(cell))
    return cell;
  return language_named(cell, LanguageRules::of("en"));
}

std::vector<TextPair> pairs_in_tsv(std::string_view text, const Languages& languages) {
  std::vector<TextPair> pairs;
  bool reversed = false;
  int number = 0;
  for (const Range range : find_lines(text)) {
    ++number;
    const std::string_view line = range.of(text);
    if (without_white_edges(text, range).empty()) continue;
    const std::size_t tab = line.find('\t');
    const std::size_t end = tab == kNowhere ? tab : skip_until(line, tab + 1, "\t");
    if (tab == kNowhere || skip_over(line, end, kBlanks) < line.size()) {
      fail("line {}: expected a text, a tab and its translation", number);
    }
    std::string first = tsv_cell(line.substr(0, tab)), second = tsv_cell(line.substr(tab));
    const std::string from = number == 1 ? heading_language(first) : "";
    const std::string to = from.empty() ? "" : heading_language(second);
    if (!to.empty() && !same_language(from, to)) {
      reversed = same_language(from, languages.to) && same_language(to, languages.from);
      if (reversed || (same_language(from, languages.from) && same_language(to, languages.to)))
        continue;
      fail("its heading says {} and {}, not {} and {}", from, to, languages.from, languages.to);
    }
    if (reversed) std::swap(first, second);
    add_pair(std::move(first), std::move(second), pairs);
  }
  return pairs;
}

// Each <tu> has a <tuv> for each language, whose <seg> holds the text.
struct TmxReader {
  const Languages& languages;
  XML_Parser parser;
  std::vector<TextPair> pairs{};
  TextPair unit{};
  std::string* side = nullptr;
  bool in_segment = false;
  int in_codes = 0;  // elements that hold the original file's markup

  static bool is_code(std::string_view name) { return is_listed(name, "bpt ept it ph ut"); }

  void start(std::string_view name, const char** attributes) {
    if (name == "seg") in_segment = true;
    if (in_segment && is_code(name)) ++in_codes;
    if (name != "tuv") return;
    side = nullptr;
    for (; *attributes != nullptr; attributes += 2) {
      if (!is_listed(attributes[0], "xml:lang lang")) continue;
      if (same_language(attributes[1], languages.from)) side = &unit.source;
      if (same_language(attributes[1], languages.to)) side = &unit.target;
    }
    if (side && !side->empty()) side = nullptr;  // the first of fr-FR and fr-CA
  }

  void end(std::string_view name) {
    if (in_segment && is_code(name)) --in_codes;
    if (name == "seg") in_segment = false;
    if (name == "tu")
      add_pair(std::exchange(unit.source, {}), std::exchange(unit.target, {}), pairs);
  }

  void text(std::string_view text) const {
    if (side && in_segment && in_codes == 0) *side += text;
  }
};

// Expat reads the encoding that the file declares, and fetches no DTD.
std::vector<TextPair> pairs_in_tmx(std::string_view bytes, const Languages& languages) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  TmxReader reader{languages, parser.get()};
  XML_SetUserData(parser.get(), &reader);
  XML_SetElementHandler(
      parser.get(),
      [](void* self, const char* name, const char** attributes) {
        static_cast<TmxReader*>(self)->start(name, attributes);
      },
      [](void* self, const char* name) { static_cast<TmxReader*>(self)->end(name); });
  XML_SetCharacterDataHandler(parser.get(), [](void* self, const char* text, int size) {
    static_cast<TmxReader*>(self)->text({text, static_cast<std::size_t>(size)});
  });
  if (XML_Parse(parser.get(), bytes.data(), static_cast<int>(bytes.size()), XML_TRUE) !=
      XML_STATUS_OK) {
    fail("line {}: {}", XML_GetCurrentLineNumber(parser.get()),
         XML_ErrorString(XML_GetErrorCode(parser.get())));
  }
  return std::move(reader.pairs);
}

}  // namespace

void add_pair(std::string source, std::string target, std::vector<TextPair>& pairs) {
  if (source.empty() || target.empty()) return;
  if (source.find_first_of("<&_|\n") != kNowhere) {
    const std::vector<Source> sources = segments_of(source), targets = segments_of(target);
    for (std::size_t i = 0; i < sources.size() && sources.size() == targets.size(); ++i) {
      if (sources[i].text != source) pairs.push_back({sources[i].text, targets[i].text});
    }
  }
  pairs.push_back({std::move(source), std::move(target)});
}

void add_pairs(const PoEntry& entry, std::vector<TextPair>& pairs) {
  if (entry.is_fuzzy() || entry.translations.empty()) return;
  add_pair(entry.id.text, entry.translations.front().text, pairs);
  if (entry.plural_id) add_pair(entry.plural_id->text, entry.translations.back().text, pairs);
}

std::vector<TextPair> read_pairs(const fs::path& path, const Languages& languages) {
  const std::string extension = ascii_lower(path.extension().string());
  if (!is_listed(extension, ".tmx .po .tsv")) {
    fail<UsageError>("{}: a memory's name must end in .tmx, .po or .tsv", path.string());
  }
  constexpr std::size_t kLargestMemory = std::size_t{256} << 20;
  std::error_code unknown;
  const std::uint64_t size = fs::file_size(path, unknown);
  if (!unknown) with_context(path.string(), [&] { check_document_size(size, kLargestMemory); });
  const std::string bytes = read_file(path);
  return with_context(path.string(), [&] {
    std::vector<TextPair> pairs =
        extension == ".tmx" ? pairs_in_tmx(bytes, languages)
        : extension == ".po"
            ? pairs_in_po(format_named("po")->decode(bytes, "the memory"), languages)
            : pairs_in_tsv(decode_side_file(bytes, "the memory as UTF-8"), languages);
    if (pairs.empty()) fail("it has no translation from {} into {}", languages.from, languages.to);
    return pairs;
  });
}

}  // namespace regard
