// JSON catalogues: string values are messages; keys, order, numbers and spacing stay as they are.
#include "formats/catalogues/json_tree.h"
#include "formats/catalogues/message.h"

namespace regard {
namespace {

// `key` is that of the member that the value is, or is inside.
void read_values(SplicedDocument& document, const JsonValue& value, std::string_view key,
                 const Languages& languages) {
  // Flutter's and MediaWiki's notes for translators, and a link to a schema.
  const bool is_metadata = key.starts_with('@') || key == "$schema";
  if (value.opener == '"' && value.bytes.size() > 2) {
    const Range text{value.bytes.begin + 1, value.bytes.end - 1};
    if (key == "@@locale") document.replace(text, languages.to);
    // The singulars of i18next and Rails.
    const bool is_for_one = key.ends_with("_one") || key == "one";
    if (!is_metadata)
      read_message(document, text, MessageKind::json, document.line_at(text.begin), is_for_one);
  }
  if (is_metadata) return;
  for (const JsonValue& child : value.children) {
    read_values(document, child, value.opener == '{' ? std::string_view(child.key) : key,
                languages);
  }
}

}  // namespace

std::unique_ptr<Document> read_json(std::string content, const Languages& languages) {
  const JsonValue root = read_json_tree(content);
  auto document = std::make_unique<SplicedDocument>(std::move(content));
  read_values(*document, root, "", languages);
  return document;
}

}  // namespace regard
