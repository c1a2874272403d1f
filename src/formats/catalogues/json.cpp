// JSON catalogues: string values are messages; keys, order, numbers and spacing stay as they are.
#include <algorithm>
#include <set>

#include "base/ascii.h"
#include "formats/catalogues/json_tree.h"
#include "formats/catalogues/message.h"
#include "formats/catalogues/program_values.h"
#include "text/language_tag.h"

namespace regard {
namespace {

bool is_message(const JsonValue& part) { return is_listed(part.key, "message defaultMessage"); }

// Flutter's and MediaWiki's notes for translators, and a link to a schema.
bool is_metadata(std::string_view key) { return key.starts_with('@') || key == "$schema"; }

// In the catalogues of Chrome and FormatJS, an entry is an object: a message, and notes about it.
bool is_entry(const JsonValue& value) {
  return std::ranges::any_of(value.children, is_message) &&
         std::ranges::all_of(value.children, [](const JsonValue& part) {
           return is_message(part) ||
                  is_listed(part.key,
                            "description placeholders context meaning id comment example");
         });
}

class JsonReader {
 public:
  JsonReader(SplicedDocument& document, const Languages& languages)
      : document_(document), languages_(languages) {}

  // Most of a root's members must be entries, since any group of labels may have a "message".
  void read_root(const JsonValue& root) {
    if (2 * std::ranges::count_if(root.children, is_entry) < std::ssize(root.children) ||
        root.opener != '{')
      return read(root, "", false);
    for (const JsonValue& member : root.children) {
      if (std::ranges::none_of(member.children, is_message)) read(member, member.key, false);
      for (const JsonValue& part : member.children) {
        if (is_message(part)) read(part, member.key, false);
      }
    }
  }

 private:
  // `key` is that of the member that the value is, or is inside.
  void read(const JsonValue& value, std::string_view key, bool is_for_one) {
    const Range text{value.bytes.begin + 1, value.bytes.end - 1};
    if (value.opener == '"' && !text.empty()) {
      if (key == "@@locale") document_.replace(text, with_underscores(languages_.to));
      if (!is_metadata(key) && !is_for_program(key, decoded(text), languages_.from))
        read_message(document_, text, {MessageKind::json, languages_, value.line, is_for_one});
    }
    if (is_metadata(key)) return;
    std::set<std::string> with_plurals;
    for (const JsonValue& child : value.children) {
      if (child.key.ends_with("_plural"))
        with_plurals.insert(child.key.substr(0, child.key.rfind('_')));
    }
    for (const JsonValue& child : value.children) {
      // The singulars of i18next and Rails.
      read(child, value.opener == '{' ? std::string_view(child.key) : key,
           child.key.ends_with("_one") || child.key == "one" || with_plurals.contains(child.key));
    }
  }

  std::string decoded(Range bytes) const {
    std::string text;
    while (!bytes.empty()) {
      const Unescaped next = read_quoted(document_.bytes().substr(0, bytes.end), bytes.begin);
      text += next.text;
      bytes.begin = next.end;
    }
    return text;
  }

  SplicedDocument& document_;
  const Languages& languages_;
};

}  // namespace

std::unique_ptr<Document> read_json(std::string content, const ReadOptions& options) {
  const JsonValue root = read_json_tree(content);
  auto document = std::make_unique<SplicedDocument>(std::move(content));
  JsonReader(*document, options.languages).read_root(root);
  return document;
}

}  // namespace regard
