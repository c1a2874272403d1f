// JSON catalogues: string values are messages; keys, order, numbers and spacing stay as they are.
#include <algorithm>
#include <set>

#include "base/ascii.h"
#include "formats/catalogues/json_tree.h"
#include "formats/catalogues/message.h"
#include "formats/catalogues/program_values.h"

namespace regard {
namespace {

constexpr std::string_view kMessageKeys = "message defaultMessage";

// Flutter's and MediaWiki's notes for translators, and a link to a schema.
bool is_metadata(std::string_view key) { return key.starts_with('@') || key == "$schema"; }

// In the catalogues of Chrome and FormatJS, each entry is an object: a message, and notes about it.
bool holds_entries(const JsonValue& root) {
  const auto is_entry = [](const JsonValue& entry) {
    const auto is_message = [](const JsonValue& part) { return is_listed(part.key, kMessageKeys); };
    return std::ranges::any_of(entry.children, is_message) &&
           std::ranges::none_of(entry.children, [](const JsonValue& part) {
             return is_listed(part.key, "title label name text");
           });
  };
  return root.opener == '{' && std::ranges::all_of(root.children, [&](const JsonValue& entry) {
           return is_metadata(entry.key) || is_entry(entry);
         });
}

class JsonReader {
 public:
  JsonReader(SplicedDocument& document, const Languages& languages)
      : document_(document), languages_(languages) {}

  void read_entries(const JsonValue& root) {
    for (const JsonValue& entry : root.children) {
      for (const JsonValue& part : entry.children) {
        if (is_listed(part.key, kMessageKeys)) read(part, entry.key, false);
      }
    }
  }

  // `key` is that of the member that the value is, or is inside.
  void read(const JsonValue& value, std::string_view key, bool is_for_one) {
    const Range text{value.bytes.begin + 1, value.bytes.end - 1};
    if (value.opener == '"' && !text.empty()) {
      if (key == "@@locale") document_.replace(text, languages_.to);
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

 private:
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
  JsonReader reader(*document, options.languages);
  if (holds_entries(root)) {
    reader.read_entries(root);
  } else {
    reader.read(root, "", false);
  }
  return document;
}

}  // namespace regard
