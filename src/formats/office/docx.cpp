// Word documents: the body, headers, footers, notes and comments. Other parts are copied.
#include "formats/office/docx.h"

#include <algorithm>

#include "base/ascii.h"
#include "formats/xml/package.h"

namespace regard {
namespace {

// Word would fill a bound control again, with the English in the document's properties.
void unbind(Package& package, const XmlElement& control) {
  static const RE2 words(R"(:t(?:\s[^<>]*)?>[^<]*\p{Ll}{2})");
  if (control.children.empty() || !has_match(control.content().of(package.bytes()), words)) return;
  const std::vector<XmlElement>& properties = control.children.front().children;
  if (std::ranges::count(properties, "date", &XmlElement::name) > 0) return;
  for (const XmlElement& property : properties) {
    if (property.name == "dataBinding") package.replace(property.bytes(), "");
  }
}

bool holds_runs(const XmlElement& element) {
  // Each branch of an mc:AlternateContent may hold runs of its own.
  const auto is_run = [](const XmlElement& child) { return is_word_element(child, "r hyperlink"); };
  return is_word_element(element, "p") || (is_listed(element.name, "Choice Fallback") &&
                                           std::ranges::any_of(element.children, is_run));
}

}  // namespace

std::unique_ptr<Document> read_docx(std::string content, const ReadOptions& options) {
  static const RE2 text_part(
      R"((?i)word/(document|header|footer|footnotes|endnotes|comments)\d*\.xml)");
  static const RE2 contents_field(R"((?:instrText[^<>]*>|instr=["'])\s*TOC\b)");
  auto package = std::make_unique<Package>(std::move(content));
  bool has_body = false, has_contents = false;
  int paragraphs = 0;  // for messages, a paragraph's number stands in for its line
  for (const Package::Part& part : package->unpack_all(text_part)) {
    has_contents |= has_match(part.bytes.of(package->bytes()), contents_field);
    package->read_xml(part, [&](const XmlElement& root) {
      has_body |= is_word_element(root, "document");
      root.walk([&](const XmlElement& element) {
        if (is_word_element(element, "sdt")) unbind(*package, element);
        if (holds_runs(element)) read_word_paragraph(*package, element, ++paragraphs);
        return true;
      });
    });
  }
  if (!has_body) fail("not a Word document: the archive has no word/document.xml");

  // A document is whole without these two, so one that is missing or odd is left as it is.
  for (const char* name : {"word/styles.xml", "word/settings.xml"})
    error_of([&] { package->unpack(name); });
  package->finish = [has_contents, languages = options.languages](const std::string& name,
                                                                  std::string xml) {
    error_of([&] {
      if (name == "word/styles.xml") xml = with_default_language(xml, languages.to);
      if (name == "word/settings.xml" && has_contents) xml = with_fields_refreshed(xml);
    });
    return with_proofing_language(std::move(xml), languages);
  };
  return package;
}

}  // namespace regard
