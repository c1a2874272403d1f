// Xcode's string catalogues. One file holds every language, so the target is added beside the rest.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/catalogues/catalogue.h"
#include "formats/catalogues/json_tree.h"
#include "text/patterns.h"

namespace regard {
namespace {

const JsonValue* member_of(const JsonValue* object, std::string_view key) {
  if (object == nullptr || object->opener != '{') return nullptr;
  const auto found = std::ranges::find(object->children, key, &JsonValue::key);
  return found == object->children.end() ? nullptr : &*found;
}

class XcodeReader {
 public:
  explicit XcodeReader(Catalogue& catalogue)
      : catalogue_(catalogue), tree_(read_json_tree(catalogue.source)) {
    const JsonValue *language = member_of(&tree_, "sourceLanguage"),
                    *strings = member_of(&tree_, "strings");
    if (!language || language->opener != '"' || !strings || strings->opener != '{')
      fail("line 1: not a string catalogue: it lacks \"sourceLanguage\" or \"strings\"");
    source_language_ = text_of(*language);
    catalogue.check_source_language(source_language_, language->bytes.begin);
    catalogue.separator = ",";
    add_entries(catalogue.root, *strings, 0);
    for (const JsonValue& string : strings->children) add_target(string);
  }

 private:
  std::string text_of(const JsonValue& string, std::size_t offset = 0) const {
    return nlohmann::json::parse(string.bytes.shifted(offset).of(catalogue_.bytes()))
        .get<std::string>();
  }

  static std::string json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  // Each string is a group, and so are its "localizations". Each language there is one entry.
  void add_entries(CatalogueEntry& parent, const JsonValue& object, int depth) {
    for (const JsonValue& member : object.children) {
      CatalogueEntry& entry = catalogue_.add_entry(
          parent, {member.key, {member.member_begin, member.bytes.end}, member.bytes});
      if (member.opener == '{' && (depth == 0 || (depth == 1 && member.key == "localizations"))) {
        add_entries(entry, member, depth + 1);
      } else if (!is_untranslated(member)) {
        note_leaves(entry, member);
      }
    }
  }

  void note_leaves(CatalogueEntry& entry, const JsonValue& value) const {
    if (value.key == "value" && value.opener == '"') return entry.texts.push_back(text_of(value));
    entry.state +=
        value.key + (value.children.empty() ? plain_json(value.bytes.of(catalogue_.source)) : "");
    for (const JsonValue& child : value.children) note_leaves(entry, child);
  }

  // Xcode gives a language the state "new" until someone translates it.
  bool is_untranslated(const JsonValue& value) const {
    const std::string_view bytes = value.bytes.of(catalogue_.source);
    return value.opener == '{' && value.key == catalogue_.languages.to &&
           bytes.find("\"translated\"") == kNowhere && bytes.find("\"needs_review\"") == kNowhere &&
           bytes.find("\"new\"") != kNowhere;
  }

  void add_target(const JsonValue& string) {
    const std::string& target = catalogue_.languages.to;
    const JsonValue *languages = member_of(&string, "localizations"),
                    *wanted = member_of(&string, "shouldTranslate");
    const JsonValue *original = member_of(languages, source_language_),
                    *earlier = member_of(languages, target);
    if (string.opener != '{' || string.key.empty() || (wanted && wanted->opener == 'f') ||
        target == source_language_ || (languages && languages->opener != '{') ||
        (earlier && !is_untranslated(*earlier)))
      return;
    // Where the source language has no entry, the key is the text.
    const std::string margin = catalogue_.gap_before(string.member_begin);
    const auto at_depth = [&](int depth) {
      return margin == " " ? margin : margin + std::string(2 * depth, ' ');
    };
    std::string unit =
        original ? std::string(original->bytes.of(catalogue_.source))
                 : fmt::format(
                       R"({{{0}"stringUnit" : {{{1}"state" : "new",{1}"value" : "{3}"{0}}}{2}}})",
                       at_depth(3), at_depth(4), at_depth(2), string.key);
    static const RE2 state(R"re(([{,]\s*"state"\s*:\s*)"\w*")re");
    RE2::GlobalReplace(&unit, state, R"(\1"needs_review")");
    const Range copy = catalogue_.append(unit);
    CatalogueEntry entry{string.key};
    catalogue_.line = string.line;
    translate(entry, read_json_tree(unit), copy.begin);
    if (earlier)
      return catalogue_.add_edit(earlier->bytes, [copy](Splice& splice) { splice.copy(copy); });

    const std::string name = fmt::format(R"("{}" : )", target);
    if (languages) return insert(*languages, target, name, copy, "", at_depth(2), at_depth(1));
    insert(string, "localizations", R"("localizations" : {)" + at_depth(2) + name, copy,
           at_depth(1) + '}', at_depth(1), margin);
  }

  // Adds a member where Xcode would sort it. `inner` and `outer` are the gaps before a member and
  // before the closing brace.
  void insert(const JsonValue& object, const std::string& key, const std::string& head, Range value,
              const std::string& tail, const std::string& inner, const std::string& outer) {
    const auto next =
        std::ranges::find_if(object.children, [&](const JsonValue& one) { return one.key > key; });
    std::string before = '{' + inner + head, after = tail + ',';
    Range place{object.bytes.begin, object.bytes.begin + 1};
    if (object.children.empty()) {
      place = object.bytes;
      after = tail + outer + '}';
    } else if (next != object.children.begin()) {
      place = Range{0, 1}.shifted(next[-1].bytes.end);
      before = ',' + inner + head;
      after = tail + catalogue_.source[place.begin];
    }
    catalogue_.add_edit(
        place, [=](Splice& splice) { splice.write(before + splice.render(value) + after); });
  }

  Message message_of(const JsonValue& string, std::size_t offset) const {
    const std::string text = text_of(string, offset);
    const bool has_substitution = text.find("#@") != kNowhere || text.find("%arg") != kNowhere;
    return {string.bytes.shifted(offset), text, json_string, kind_by_directives(text),
            !has_substitution};
  }

  // `value` is a part of the copy, which starts at `offset`.
  void translate(CatalogueEntry& entry, const JsonValue& value, std::size_t offset,
                 bool is_text = false) {
    if (value.opener == '"' && is_text) catalogue_.translate(entry, message_of(value, offset));
    std::vector<PluralForm> forms;
    for (const JsonValue& child : value.children) {
      const JsonValue *unit = member_of(&child, "stringUnit"), *text = member_of(unit, "value");
      if (value.key != "plural" || !text || text->opener != '"') break;
      const Range name = Range{1, 1 + child.key.size()}.shifted(child.member_begin + offset);
      forms.push_back({child.key, Range{child.member_begin, child.bytes.end}.shifted(offset), name,
                       message_of(*text, offset)});
    }
    if (!forms.empty() && forms.size() == value.children.size())
      return catalogue_.translate_plural(entry, forms, /*honours_zero=*/true, ",");
    for (const JsonValue& child : value.children)
      translate(entry, child, offset, child.key == "value" || value.key == "values");
  }

  Catalogue& catalogue_;
  JsonValue tree_;
  std::string source_language_;
};

}  // namespace

std::unique_ptr<Document> read_xcstrings(std::string content, const ReadOptions& options) {
  auto catalogue = std::make_unique<Catalogue>(std::move(content), options.languages);
  const XcodeReader reader(*catalogue);
  return catalogue;
}

}  // namespace regard
