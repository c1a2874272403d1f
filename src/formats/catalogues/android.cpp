// Android's resources: strings, arrays of strings, and plurals.
#include "formats/catalogues/xml_message.h"
#include "text/patterns.h"

namespace regard {
namespace {

// After XML's escapes come Android's own. Outside "quotation marks", white space is one space.
std::string android_text(std::string_view bytes) {
  std::string text;
  bool is_quoted = false, has_gap = false;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (is_white(bytes[at]) && !is_quoted) {
      has_gap = at > 0 && (has_gap || !is_white(bytes[at - 1]));
      continue;
    }
    if (std::exchange(has_gap, false)) text += ' ';
    if (bytes[at] == '"') {
      is_quoted = !is_quoted;
    } else if (bytes[at] == '\\' && is_one_of(byte_at(bytes, at + 1), "ntu")) {
      const Unescaped escape = read_quoted(bytes, at);
      text += escape.text;
      at = escape.end - 1;
    } else {
      text += bytes.substr(at += bytes[at] == '\\' ? 1 : 0, 1);
    }
  }
  return text;
}

std::string android_escaped(std::string_view given, bool hides_percent) {
  std::string text = replace_characters(given, "\\'\"\n\t", {"\\\\", "\\'", "\\\"", "\\n", "\\t"});
  if (is_one_of(byte_at(text, 0), "@?")) text.insert(0, "\\");
  return escape_characters(text, [&](CodePoint c) {
    if (c.code == ' ') return c.begin == 0 || c.end == text.size() || text[c.begin - 1] == ' ';
    return c.code < ' ' || (c.code == '%' && hides_percent) ||
           (c.space() && !c.among(U"\u00A0\u202F"));
  });
}

class AndroidReader {
 public:
  AndroidReader(Catalogue& catalogue, bool is_overlay)
      : catalogue_(catalogue), file_(catalogue.source) {
    const XmlTree tree = read_catalogue_xml(catalogue, {"formatted", "translatable"});
    const XmlElement& root = tree.root();
    if (root.name != "resources") {
      fail(
          "line {}: of XML, regard reads Android's <resources> and, with --format xliff, XLIFF; "
          "this is <{}>",
          catalogue.line_at(root.start_tag.begin), root.name);
    }
    for (const XmlElement& element : root.children) {
      const std::string key = fmt::format("{} {}/{}", element.attribute(file_, "product"),
                                          type_of(element), element.attribute(file_, "name"));
      CatalogueEntry& entry = catalogue.add_entry(
          catalogue.root,
          {key.substr(key.starts_with(' ') ? 1 : 0), element.bytes(), element.content()}, "<");
      if (element.end_tag.empty()) entry.value = element.bytes();
      entry.head = element.start_tag;
      const bool is_alias =
          element.name == "item" && type_of(element) != "string" && element.children.empty();
      const bool is_text = is_listed(type_of(element), "string array plurals") &&
                           element.name != "integer-array" && !is_alias;
      if (is_text && element.attribute(file_, "translatable") != "false") {
        read_resource(entry, element);
        continue;
      }
      entry.state = element.content().of(file_);
      // A copy would hide what a build's flavour or a later change gives the original.
      if (is_overlay)
        catalogue.replace(
            {file_.find_last_not_of(kWhiteSpace, entry.bytes.begin - 1) + 1, entry.bytes.end}, "");
    }
  }

 private:
  // Each type of resource can be written in several ways.
  std::string type_of(const XmlElement& resource) const {
    if (resource.name == "item") return resource.attribute(file_, "type");
    return resource.name.ends_with("-array") ? "array" : std::string(resource.name);
  }

  // A preference's key, and the values that it stores, often lack translatable="false".
  static bool is_setting(std::string_view key, std::string_view text) {
    static const RE2 name(R"((?i)(?:_key|values|_default)$)"), word(R"([a-z\d][\w.-]*)");
    return has_match(key, name) && RE2::FullMatch(as_piece(text), word);
  }

  void read_resource(CatalogueEntry& entry, const XmlElement& resource) {
    const bool is_formatted = resource.attribute(file_, "formatted") != "false";
    std::vector<PluralForm> forms;
    for (const XmlElement& item :
         type_of(resource) == "string" ? std::span(&resource, 1) : resource.children) {
      const Message message = message_of(item, is_formatted);
      const std::optional<Range> quantity = item.find_attribute(file_, "quantity");
      // "@string/name" and "?attribute" point to other resources.
      const bool is_reference =
          is_one_of(byte_at(file_, skip_over(file_, item.content().begin, kWhiteSpace)), "@?");
      const bool stays = is_reference || is_setting(entry.key, message.text);
      entry.state += stays || !item.children.empty() ? without_words(item) : "";
      if (stays) continue;
      if (&item != &resource) entry.items.push_back(item.bytes());
      if (quantity) {
        forms.push_back({std::string(quantity->of(file_)), item.bytes(), *quantity, message});
      } else {
        catalogue_.translate(entry, message);
      }
    }
    if (forms.size() == resource.children.size() && !forms.empty())
      return catalogue_.translate_plural(entry, forms, /*honours_zero=*/false);
    for (const PluralForm& form : forms) catalogue_.translate(entry, form.message);
  }

  // What the texts of an entry do not show.
  std::string without_words(const XmlElement& item) const {
    std::string markup(item.children.empty() ? item.content().of(file_) : "");
    for (const XmlElement& child : item.children) markup += child.bytes().of(file_);
    return markup;
  }

  Message message_of(const XmlElement& element, bool is_formatted) const {
    // <xliff:g> marks what is not to be translated. The model may see a placeholder in it.
    const XmlMessage xml(file_, element, [&](const XmlElement& child) -> XmlMessage::Code {
      static const RE2 placeholder(R"(%(?:\d+\$)?[-#+,.\d]*[a-z]|\{\w+\})");
      const bool is_whole =
          child.name == "g" && !RE2::FullMatch(as_piece(child.content().of(file_)), placeholder);
      return {is_whole ? XmlMessage::Code::whole : XmlMessage::Code::around,
              is_ascii_letter(child.name[0]) ? std::string(child.name) : "x"};
    });
    const std::string text = android_text(xml.text);
    const MessageKind kind = is_formatted ? kind_by_directives(text) : MessageKind::gettext;
    const bool in_cdata =
        element.content().of(file_).find("<![CDATA[") != kNowhere && !xml.has_codes();
    // aapt takes a second % for a second directive, and refuses the string.
    const bool checks_percent = is_formatted && kind != MessageKind::printf;
    const auto encode = [=](const std::string& to) {
      const std::string escaped =
          android_escaped(to, checks_percent && std::ranges::count(to, '%') > 1);
      return in_cdata && escaped.find("]]>") == kNowhere ? "<![CDATA[" + escaped + "]]>"
                                                         : xml.xml_of(escaped, escape_xml);
    };
    return {element.content(), text, encode, kind, !xml.hides_directive};
  }

  Catalogue& catalogue_;
  std::string_view file_;
};

}  // namespace

std::unique_ptr<Document> read_android(std::string content, const ReadOptions& options) {
  auto catalogue = std::make_unique<Catalogue>(std::move(content), options.languages);
  const AndroidReader reader(*catalogue, options.is_overlay);
  return catalogue;
}

}  // namespace regard
