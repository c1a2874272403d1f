#include "formats/office/xml_tree.h"

#include <expat.h>

#include <memory>

#include "base/ascii.h"
#include "base/error.h"
#include "formats/document.h"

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

XmlTree::XmlTree(std::string_view text, Range bytes) {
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
  XML_SetStartDoctypeDeclHandler(
      parser.get(), [](void* self, const char*, const char*, const char*, int) {
        static_cast<XmlParsing*>(self)->refuse("a DOCTYPE is not allowed");
      });
  if (XML_Parse(parser.get(), text.data() + bytes.begin, static_cast<int>(bytes.size()),
                XML_TRUE) != XML_STATUS_OK) {
    fail("line {}, column {}: {}", XML_GetCurrentLineNumber(parser.get()),
         XML_GetCurrentColumnNumber(parser.get()) + 1,
         parsing.refusal.empty() ? XML_ErrorString(XML_GetErrorCode(parser.get()))
                                 : parsing.refusal);
  }
}

}  // namespace regard
