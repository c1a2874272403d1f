// What a translated Word document must say about itself.
#include "base/ascii.h"
#include "formats/office/docx.h"
#include "text/language_tag.h"
#include "text/patterns.h"

namespace regard {
namespace {

// Puts `element` among the children of `parent`, before the first that is one of `later`, since
// Word insists on the schema's order. Each # in it becomes the parent's prefix.
void insert_child(std::string& xml, const XmlElement& parent, std::string element,
                  std::string_view later) {
  const std::string prefix = parent.prefix(xml);
  element = replace_characters(element, "#", {prefix});
  if (parent.end_tag.empty()) {
    xml.replace(parent.start_tag.end - 2, 2,
                fmt::format(">{}</{}{}>", element, prefix, parent.name));
    return;
  }
  const auto next = std::ranges::find_if(
      parent.children, [&](const XmlElement& child) { return is_listed(child.name, later); });
  xml.insert(next == parent.children.end() ? parent.end_tag.begin : next->start_tag.begin, element);
}

}  // namespace

std::string with_default_language(std::string styles, const std::string& language) {
  const std::string tag = with_region(language);
  const XmlTree tree(styles, {0, styles.size()});
  const XmlElement* element = &tree.root();
  std::vector<std::string_view> path{"docDefaults", "rPrDefault", "rPr", "lang"};
  for (; !path.empty(); path.erase(path.begin())) {
    const auto child = std::ranges::find(element->children, path.front(), &XmlElement::name);
    if (child == element->children.end()) break;
    element = &*child;
  }
  if (path.empty()) {
    static const RE2 value(R"(\s\w+:val=["'][^"']*["'])");
    std::string start(element->start_tag.of(styles));
    RE2::Replace(&start, value, "");
    RE2::Replace(&start, R"(<(\w+:)lang)", fmt::format(R"(\0 \1val="{}")", tag));
    return styles.replace(element->start_tag.begin, element->start_tag.size(), start);
  }
  std::string missing = fmt::format(R"(<#lang #val="{}"/>)", tag);
  for (path.pop_back(); !path.empty(); path.pop_back())
    missing = fmt::format("<#{0}>{1}</#{0}>", path.back(), missing);
  insert_child(
      styles, *element, missing,
      "latentStyles style pPrDefault eastAsianLayout specVanish oMath glow reflection textOutline "
      "textFill scene3d props3d ligatures numForm numSpacing stylisticSets cntxtAlts");
  return styles;
}

std::string with_proofing_language(std::string xml, const Languages& languages) {
  const std::string tag = with_region(languages.to);
  const RE2 source(R"((<\w+:(?:lang|themeFontLang)\s[^<>]*?\bval=["']))" +
                   RE2::QuoteMeta(primary_language(languages.from)) + R"((?:-[\w-]+)?(["']))");
  RE2::GlobalReplace(&xml, source, "\\1" + tag + "\\2");
  return xml;
}

std::string with_fields_refreshed(std::string settings) {
  static const RE2 earlier(R"(<\w+:updateFields\b[^<>]*>(?:\s*</\w+:updateFields>)?)");
  RE2::Replace(&settings, earlier, "");
  insert_child(
      settings, XmlTree(settings, {0, settings.size()}).root(), R"(<#updateFields #val="true"/>)",
      "hdrShapeDefaults footnotePr endnotePr compat docVars rsids mathPr attachedSchema "
      "themeFontLang clrSchemeMapping doNotIncludeSubdocsInStats doNotAutoCompressPictures "
      "forceUpgrade captions readModeInkLockDown smartTagType schemaLibrary shapeDefaults "
      "doNotEmbedSmartTags decimalSymbol listSeparator docId chartTrackingRefBased "
      "defaultImageDpi discardImageEditingData");
  return settings;
}

}  // namespace regard
