// A message in XML, whose text has elements in it.
#pragma once

#include "formats/catalogues/catalogue.h"
#include "formats/xml/xml_tree.h"

namespace regard {

// In its text, each tag of an element is a short tag with a number, as is each comment and entity.
class XmlMessage {
 public:
  // What an element is to the sentence.
  struct Code {
    enum { around, whole, opens, closes } role;  // `around` its words, or one piece in three ways
    std::string name;                            // pairs `opens` with `closes`; "br" ends a line
  };
  using Classify = std::function<Code(const XmlElement&)>;

  XmlMessage(std::string_view file, const XmlElement& element, const Classify& classify);

  // The XML for a translation of `text`. `escape` spells what is between the tags. If the tags no
  // longer nest, which only very odd text brings about, it is the source's XML.
  std::string xml_of(std::string_view translation,
                     const std::function<std::string(std::string_view)>& escape) const;
  bool has_codes() const { return !codes_.empty(); }

  std::string text;
  bool hides_directive = false;  // such as %s, inside a code

 private:
  struct Original {
    std::string bytes;
    int pair;  // n for a start tag and -n for its end tag; else 0
  };

  void read_content(std::string_view file, const XmlElement& element, const Classify& classify);
  void read_text(std::string_view bytes);
  void add_code(std::string_view start, std::string_view bytes, std::string_view end, int pair = 0);

  std::string source_;
  std::vector<Original> codes_;
};

// Reads the file as XML, and makes it declare the UTF-8 that it is now in. In an update, an
// output's tags get the source's namespaces, and follow it in the attributes of these `names`.
XmlTree read_catalogue_xml(Catalogue& catalogue, std::vector<std::string> names);

}  // namespace regard
