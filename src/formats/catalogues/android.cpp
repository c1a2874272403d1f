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
      const bool is_text =
          is_listed(type_of(element), "string array plurals") && element.name != "integer-array";
      if (is_text && element.attribute(file_, "translatable") != "false" &&
          read_resource(entry, element))
        continue;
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
  bool holds_settings(std::string_view key, std::span<const XmlElement> items) const {
    static const RE2 name(R"((?i)(?:_key|values|_default|_codes|_keys|_ids)$)"),
        word(R"(\s*[a-z\d][\w.-]*\s*)");
    const auto text = [&](const XmlElement& item) { return item.content().of(file_); };
    const auto is_word = [&](const XmlElement& item) {
      return item.content().empty() || is_reference(item) ||
             RE2::FullMatch(as_piece(text(item)), word);
    };
    const auto is_identifier = [&](const XmlElement& item) {
      return items.size() > 1 && !is_reference(item) && is_one_of('_', text(item));
    };
    return std::ranges::all_of(items, is_word) &&
           (has_match(key, name) || std::ranges::any_of(items, is_identifier));
  }

  // "@string/name" and "?attribute" point to other resources.
  bool is_reference(const XmlElement& item) const {
    return is_one_of(byte_at(file_, skip_over(file_, item.content().begin, kWhiteSpace)), "@?");
  }

  // False if it has no words.
  bool read_resource(CatalogueEntry& entry, const XmlElement& resource) {
    const bool is_formatted = resource.attribute(file_, "formatted") != "false";
    const std::span<const XmlElement> items =
        type_of(resource) == "string" ? std::span(&resource, 1) : resource.children;
    if (holds_settings(entry.key, items) ||
        std::ranges::all_of(items, std::bind_front(&AndroidReader::is_reference, this)))
      return false;
    std::vector<PluralForm> forms;
    for (const XmlElement& item : items) {
      const Message message = message_of(item, is_formatted);
      const std::optional<Range> quantity = item.find_attribute(file_, "quantity");
      const bool stays = is_reference(item);
      entry.state += stays ? xml_text(item.content().of(file_)) : markup_in(item);
      if (&item != &resource) entry.items.push_back(item.bytes());
      if (stays && !quantity) entry.texts.push_back(message.text);
      if (stays) continue;
      if (quantity) {
        forms.push_back({std::string(quantity->of(file_)), item.bytes(), *quantity, message});
      } else {
        catalogue_.translate(entry, message);
      }
    }
    if (forms.size() == items.size()) {
      catalogue_.translate_plural(entry, forms, /*honours_zero=*/false);
    } else {
      for (const PluralForm& form : forms) catalogue_.translate(entry, form.message);
    }
    return true;
  }

  // What the texts of an entry do not show, however it is spelled.
  std::string markup_in(const XmlElement& item) const {
    std::string markup;
    item.walk([&](const XmlElement& child) {
      if (&child == &item) return true;
      markup += replace_characters(child.start_tag.of(file_), "'", {"\""});
      if (child.children.empty()) markup += xml_text(child.content().of(file_));
      return true;
    });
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
