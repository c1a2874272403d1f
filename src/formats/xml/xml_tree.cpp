#include "formats/xml/xml_tree.h"

#include <expat.h>

#include <algorithm>
#include <memory>

#include "base/ascii.h"
#include "base/error.h"
#include "formats/document.h"
#include "formats/html/tags.h"
#include "formats/splice/escapes.h"

namespace regard {
namespace {

constexpr char kNamespaceEnd = '|';

struct XmlParsing {
  XML_Parser parser;
  std::size_t offset;
  std::set<std::string, std::less<>>& names;
  std::vector<XmlElement*> open;
  std::string refusal{};
  std::size_t elements = 0;

  Range current_tag() const {
    const std::size_t size = XML_GetCurrentByteCount(parser);
    return Range{0, size}.shifted(offset + XML_GetCurrentByteIndex(parser));
  }

  void refuse(std::string reason) {
    refusal = std::move(reason);
    XML_StopParser(parser, XML_FALSE);
  }

  void start(std::string_view full_name) {
    auto known = names.find(full_name);
    const std::string_view name = *(known != names.end() ? known : names.emplace(full_name).first);
    const std::size_t local = name.rfind(kNamespaceEnd) + 1;
    open.back()->children.push_back({name.substr(0, std::max<std::size_t>(local, 1) - 1),
                                     name.substr(local),
                                     current_tag(),
                                     {}});
    open.push_back(&open.back()->children.back());
    if (++elements > kMaxParts)
      refuse(fmt::format("it has more than the limit of {} elements; split it", kMaxParts));
    if (open.size() > kMaxNesting + 1) {
      refuse(fmt::format("elements are nested more than {} deep", kMaxNesting));
    }
  }

  void end() {
    open.back()->end_tag = current_tag();
    open.pop_back();
  }
};

}  // namespace

const XmlElement* XmlElement::child(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &XmlElement::name);
  return found == children.end() ? nullptr : &*found;
}

std::optional<Range> XmlElement::find_attribute(std::string_view file,
                                                std::string_view attribute_name) const {
  const std::optional<Tag> tag = read_tag(file.substr(0, start_tag.end), start_tag.begin);
  std::optional<Range> prefixed;
  for (const Attribute& each : tag->attributes) {
    if (each.name == attribute_name) return each.value;
    if (!prefixed && !each.name.starts_with("xmlns") &&
        each.name.substr(each.name.find(':') + 1) == attribute_name)
      prefixed = each.value;
  }
  return prefixed;
}

std::string XmlElement::attribute(std::string_view file, std::string_view attribute_name) const {
  return xml_text(find_attribute(file, attribute_name).value_or(Range()).of(file));
}

std::string XmlElement::prefix(std::string_view file) const {
  const std::size_t name_end = skip_until(file, start_tag.begin, " \t\r\n/>");
  return std::string(Range{start_tag.begin + 1, name_end - name.size()}.of(file));
}

void XmlElement::walk(const std::function<bool(const XmlElement&)>& visit) const {
  if (!visit(*this)) return;
  for (const XmlElement& each : children) each.walk(visit);
}

std::string xml_text(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::string_view rest = bytes.substr(at);
    const auto inside = [&](std::size_t opener, std::string_view closer) {
      const std::size_t end = std::min(rest.find(closer, opener), rest.size());
      at += end + closer.size();
      return rest.substr(0, end).substr(std::min(opener, end));
    };
    if (rest.starts_with("<![CDATA[")) {
      text += with_line_ends(inside(9, "]]>"), "\n");
    } else if (rest.starts_with('<')) {
      rest.starts_with("<!--") ? inside(4, "-->") : inside(2, "?>");
    } else if (rest.starts_with('&')) {
      text += decode_reference(rest.substr(0, skip_reference(rest, 0)));
      at += skip_reference(rest, 0);
    } else {
      text += with_line_ends(rest.substr(0, skip_until(rest, 0, "<&")), "\n");
      at += skip_until(rest, 0, "<&");
    }
  }
  return text;
}

std::string escape_xml(std::string_view text) {
  std::string escaped = replace_characters(escape_markup(text), "\r", {"&#13;"});
  std::erase_if(escaped, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; });
  return escaped;
}

std::string with_attribute(std::string_view start_tag, std::string_view name,
                           std::string_view value) {
  std::string tag(start_tag);
  const Tag read = *read_tag(start_tag, 0);
  if (const Attribute* old = read.find(ascii_lower(name)))
    return tag.replace(
        old->value.begin, old->value.size(),
        replace_characters(value, {&old->quote, 1}, {old->quote == '"' ? "&quot;" : "&apos;"}));
  return tag.insert(tag.size() - (read.closes_itself ? 2 : 1),
                    fmt::format(R"( {}="{}")", name, replace_characters(value, "\"", {"&quot;"})));
}

XmlTree::XmlTree(std::string_view text, Range bytes, Doctype doctype) {
  if (!is_one_of(byte_at(text, bytes.begin), "<\xEF \t\r\n") ||
      byte_at(text, bytes.begin + 1) == 0) {
    fail("line 1: not XML in UTF-8");
  }
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(
      XML_ParserCreateNS("UTF-8", kNamespaceEnd), XML_ParserFree);
  XmlParsing parsing{parser.get(), bytes.begin, names_, {&top_}};
  XML_SetUserData(parser.get(), &parsing);
  XML_SetElementHandler(
      parser.get(),
      [](void* self, const char* name, const char**) {
        static_cast<XmlParsing*>(self)->start(name);
      },
      [](void* self, const char*) { static_cast<XmlParsing*>(self)->end(); });
  // With a default handler, Expat passes over the entities that a DOCTYPE defines.
  XML_SetDefaultHandler(parser.get(), [](void*, const char*, int) {});
  if (doctype == Doctype::refused) {
    XML_SetStartDoctypeDeclHandler(
        parser.get(), [](void* self, const char*, const char*, const char*, int) {
          static_cast<XmlParsing*>(self)->refuse("a DOCTYPE is not allowed");
        });
  }
  if (XML_Parse(parser.get(), text.data() + bytes.begin, static_cast<int>(bytes.size()),
                XML_TRUE) != XML_STATUS_OK) {
    fail("line {}, column {}: {}", XML_GetCurrentLineNumber(parser.get()),
         XML_GetCurrentColumnNumber(parser.get()) + 1,
         parsing.refusal.empty() ? XML_ErrorString(XML_GetErrorCode(parser.get()))
                                 : parsing.refusal);
  }
}

}  // namespace regard
