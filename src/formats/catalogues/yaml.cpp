// YAML catalogues, as Rails, Symfony and Hugo have them: every value that is a string is a message.
#include <algorithm>
#include <set>

#include "formats/catalogues/catalogue.h"
#include "formats/catalogues/yaml_tree.h"
#include "text/language_tag.h"
#include "text/patterns.h"

namespace regard {
namespace {

class YamlReader {
 public:
  explicit YamlReader(Catalogue& catalogue) : catalogue_(catalogue), file_(catalogue.source) {
    const std::vector<YamlNode> documents = read_yaml_tree(file_);
    std::set<std::string> anchors;
    for (const YamlNode& document : documents) find_anchors(document, anchors);
    // An anchor of a person's own stays, unless the source has given that name to another entry.
    catalogue.agreeing_head = [anchors](std::string_view theirs, std::string_view ours) {
      const std::string name(
          theirs.substr(std::min(theirs.size(), skip_until(theirs, 0, "&") + 1)));
      const bool is_same = !ours.empty() && ours.substr(ours.find('&') + 1) == name;
      return std::string(is_same || (ours.empty() && !anchors.contains(name)) ? theirs : ours);
    };
    if (documents.size() == 1) read_root(documents.front());
    if (documents.size() <= 1) return;
    // Several documents have no keys to tell them apart, and are one entry.
    CatalogueEntry& all =
        catalogue.add_entry(catalogue.root, {"the file", catalogue.file(), catalogue.file()});
    for (const YamlNode& document : documents) read_value(all, document, "");
  }

 private:
  static bool is_block(const YamlNode& node, YamlNode::Kind kind) {
    return node.kind == kind && !node.in_flow;
  }

  void find_anchors(const YamlNode& node, std::set<std::string>& anchors) {
    if (node.kind == YamlNode::Kind::alias && !anchors.contains(node.anchor))
      catalogue_.fault = fmt::format("line {}: *{} comes before its anchor",
                                     catalogue_.line_at(node.bytes.begin), node.anchor);
    if (!node.anchor.empty()) anchors.insert(node.anchor);
    for (const YamlNode& child : node.children) find_anchors(child, anchors);
  }

  // Rails puts everything under the language's own key.
  void read_root(const YamlNode& root) {
    static const RE2 locale(R"([A-Za-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?)");
    const auto key_of = [&](const std::string& language) -> const YamlNode* {
      for (std::size_t i = 0; root.kind == YamlNode::Kind::mapping && i < root.children.size();
           i += 2) {
        const std::optional<std::string> tag = RE2::FullMatch(root.children[i].text, locale)
                                                   ? language_tag(root.children[i].text)
                                                   : std::nullopt;
        if (tag && primary_language(*tag) == primary_language(language) &&
            root.children[i + 1].kind != YamlNode::Kind::plain &&
            root.children[i + 1].value.empty())
          return &root.children[i];
      }
      return nullptr;
    };
    const auto& [from, to] = catalogue_.languages;
    const YamlNode* only = key_of(from);
    if (only && only != key_of(to)) {
      if (key_of(to))
        fail("line {}: it already has the language {}; keep each language in its own file",
             catalogue_.line_at(key_of(to)->bytes.begin), to);
      catalogue_.replace(only->value, yaml_encoder(file_, *only, catalogue_.line_end)(to));
    }
    if (is_block(root, YamlNode::Kind::mapping) || is_block(root, YamlNode::Kind::sequence)) {
      catalogue_.root.value = {root.bytes.begin, root.bytes.end};
      return read_group(catalogue_.root, root, only);
    }
    read_value(catalogue_.add_entry(catalogue_.root, {"the file", root.bytes, root.bytes}), root,
               "");
  }

  // With `only`, the values of the other keys are not translated.
  void read_group(CatalogueEntry& group, const YamlNode& parent, const YamlNode* only = nullptr) {
    const bool is_mapping = parent.kind == YamlNode::Kind::mapping;
    for (std::size_t i = 0; i < parent.children.size(); i += is_mapping ? 2 : 1) {
      const YamlNode &first = parent.children[i], &value = parent.children[is_mapping ? i + 1 : i];
      const std::size_t floor = i == 0 ? parent.bytes.begin : parent.children[i - 1].bytes.end;
      const std::size_t begin = is_mapping ? first.bytes.begin : dash_after(floor);
      // The value includes its colon or dash, since a block's has a line end where another's has a
      // space.
      const Range bytes{begin, std::max(first.bytes.end, value.bytes.end)};
      const std::size_t column =
          begin - (begin == 0 ? 0 : file_.find_last_of("\r\n", begin - 1) + 1);
      // An item that becomes a mapping, or stops being one, is another entry.
      const std::string key =
          is_mapping ? first.text
                     : std::to_string(i) + (is_block(value, YamlNode::Kind::mapping) ? "" : "-");
      CatalogueEntry& entry =
          catalogue_.add_entry(group,
                               {.key = key,
                                .bytes = bytes,
                                .value = {is_mapping ? first.bytes.end : begin, bytes.end},
                                .column = column},
                               "#");
      if (const std::size_t colon = skip_over(file_, first.bytes.end, kBlanks);
          is_mapping && byte_at(file_, colon) == ':') {
        const bool has_anchor = byte_at(file_, value.bytes.begin) == '&' &&
                                value.bytes.begin == skip_over(file_, colon + 1, kBlanks);
        entry.head = {colon + 1,
                      has_anchor ? value.bytes.begin + 1 + value.anchor.size() : colon + 1};
      }
      if (only && only != &first) {
        entry.state = value.bytes.of(file_);
      } else if (!is_plural(value) && (is_mapping || value.anchor.empty()) &&
                 (is_block(value, YamlNode::Kind::mapping) ||
                  (is_mapping && is_block(value, YamlNode::Kind::sequence)))) {
        read_group(entry, value);
      } else {
        read_value(entry, value, is_mapping ? key : group.key);
      }
    }
  }

  // Past comments, and a list's anchor.
  std::size_t dash_after(std::size_t at) const {
    while (is_one_of(byte_at(file_, at = skip_over(file_, at, kWhiteSpace)), "#&!"))
      at = skip_until(file_, at, "\r\n");
    return at;
  }

  bool is_plural(const YamlNode& node) const {
    bool has_other = false;
    for (std::size_t i = 0; i < node.children.size() && node.kind == YamlNode::Kind::mapping;
         i += 2) {
      const YamlNode &key = node.children[i], &value = node.children[i + 1];
      if (!catalogue_.is_plural_category(key.text) || !value.is_string || !value.anchor.empty() ||
          !key.anchor.empty() || value.value.empty())
        return false;
      has_other = has_other || key.text == "other";
    }
    return has_other && node.children.size() > 2;  // "other" alone may be a choice in a form
  }

  Message message_of(const YamlNode& scalar) const {
    return {scalar.value, scalar.text, yaml_encoder(file_, scalar, catalogue_.line_end)};
  }

  void read_value(CatalogueEntry& entry, const YamlNode& node, const std::string& key) {
    const bool is_mapping = node.kind == YamlNode::Kind::mapping;
    if (node.bytes.begin >= entry.head.end) entry.state += node.anchor;
    if (is_plural(node)) {
      std::vector<PluralForm> forms;
      for (std::size_t i = 0; i < node.children.size(); i += 2) {
        const YamlNode &name = node.children[i], &value = node.children[i + 1];
        forms.push_back(
            {name.text, {name.bytes.begin, value.bytes.end}, name.value, message_of(value)});
      }
      return catalogue_.translate_plural(entry, forms, /*honours_zero=*/true,
                                         node.in_flow ? "," : "");
    }
    if (node.is_string && !node.text.empty())
      return catalogue_.translate(entry, message_of(node), key);
    if (node.children.empty() && !(node.text.empty() && node.kind != YamlNode::Kind::alias))
      entry.state += node.bytes.of(file_);
    for (std::size_t i = is_mapping ? 1 : 0; i < node.children.size(); i += is_mapping ? 2 : 1) {
      if (is_mapping) entry.state += node.children[i - 1].text;
      read_value(entry, node.children[i], is_mapping ? node.children[i - 1].text : key);
    }
  }

  Catalogue& catalogue_;
  std::string_view file_;
};

}  // namespace

std::unique_ptr<Document> read_yaml(std::string content, const ReadOptions& options) {
  auto catalogue = std::make_unique<Catalogue>(std::move(content), options.languages);
  const YamlReader reader(*catalogue);
  return catalogue;
}

}  // namespace regard
