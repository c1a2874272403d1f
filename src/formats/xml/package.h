// A document that is a zip archive of XML parts, as Office's, OpenDocument's and EPUB's are.
#pragma once

#include "formats/splice/splicer.h"
#include "formats/xml/xml_tree.h"
#include "formats/xml/zip_archive.h"
#include "text/patterns.h"

namespace regard {

// Its bytes are the archive, followed by the unpacked parts. Those that translation changes are
// packed again, and all else in the archive is copied.
class Package : public SplicedDocument {
 public:
  struct Part {
    std::string name;
    Range bytes;
  };

  explicit Package(std::string content);

  // In the order of their numbers: slide2 comes before slide10.
  std::vector<std::string> names_like(const RE2& pattern) const;
  // Like append(), it ends any view of bytes(). An Error if there is no such part.
  Part unpack(const std::string& name);
  std::vector<Part> unpack_all(const RE2& pattern);
  // Errors from `read` get the part's name.
  void read_xml(const Part& part, const std::function<void(const XmlElement& root)>& read,
                XmlTree::Doctype doctype = XmlTree::Doctype::refused) const;
  // The name in the archive that `reference`, an address in `part`, stands for.
  static std::string resolve(const Part& part, std::string_view reference);

  // A package has no lines, so messages give the number of the part.
  int line_at(std::size_t offset) const override;
  Written write_with_edits(std::span<const Translation> translations) const override;

  // May change the translations before they are written, and notes that in the result.
  std::function<void(std::span<const Source>, std::span<Translation>, Written&)> revise;
  // Gets each part's name and translated XML before it is packed.
  std::function<std::string(const std::string& name, std::string xml)> finish;

 private:
  ZipArchive archive_;
  std::vector<Part> parts_;
  std::map<std::string, std::size_t> by_name_;
};

}  // namespace regard
