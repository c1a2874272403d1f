// The elements of an XML text, each with its bytes.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "regard/range.h"

namespace regard {

// A pattern for the encoding that a file declares.
inline constexpr std::string_view kXmlCharset = R"(^<\?xml\s[^>]*encoding\s*=\s*["']([\w.:-]+))";

struct XmlElement {
  std::string_view space;  // its namespace
  std::string_view name;   // without a prefix
  Range start_tag;
  Range end_tag;  // empty for <a/>
  std::vector<XmlElement> children{};

  Range bytes() const { return {start_tag.begin, end_tag.end}; }
  Range content() const { return {start_tag.end, end_tag.begin}; }
  // The first with that name, or null.
  const XmlElement* child(std::string_view child_name) const;
  // Where the value is, for a name in lower case. Without a prefix, it finds one with any.
  std::optional<Range> find_attribute(std::string_view file, std::string_view attribute_name) const;
  std::string attribute(std::string_view file, std::string_view attribute_name) const;  // or empty
  // "w:" for <w:p>.
  std::string prefix(std::string_view file) const;
  // Calls visit(element) on itself and all that it holds, in order, but not inside one for which
  // that returns false.
  void walk(const std::function<bool(const XmlElement&)>& visit) const;
};

class XmlTree {
 public:
  enum class Doctype { refused, allowed };

  // Reads the UTF-8 at `bytes` of `text`. No entity is expanded, and no other file is read.
  XmlTree(std::string_view text, Range bytes, Doctype doctype = Doctype::refused);

  XmlTree(XmlTree&&) = default;  // a copy's names would point into the original

  const XmlElement& root() const { return top_.children.front(); }

 private:
  std::set<std::string, std::less<>> names_;  // what the elements' names point into
  XmlElement top_{};
};

// What some bytes between tags say: references and CDATA are read, and comments are left out.
std::string xml_text(std::string_view bytes);
// The reverse. What XML cannot hold is left out.
std::string escape_xml(std::string_view text);
// The tag with the attribute added or changed.
std::string with_attribute(std::string_view start_tag, std::string_view name,
                           std::string_view value);

}  // namespace regard
