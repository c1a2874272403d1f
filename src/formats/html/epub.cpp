// EPUB 2 and 3: the chapters, both kinds of table of contents, and what the book says of itself.
#include "base/ascii.h"
#include "base/encoding.h"
#include "formats/catalogues/catalogue.h"
#include "formats/html/html.h"
#include "formats/xml/package.h"

namespace regard {
namespace {

class BookReader {
 public:
  BookReader(Package& package, const Languages& languages)
      : package_(package), languages_(languages) {}

  void read() {
    static const RE2 container(R"(META-INF/container\.xml)"),
        encryption(R"(META-INF/encryption\.xml)"), any(".*");
    const std::vector<std::string> names = package_.names_like(any);
    present_ = {names.begin(), names.end()};
    for (const Package::Part& part : package_.unpack_all(encryption)) {
      for_each(part, "CipherReference", [&](const XmlElement& one) {
        locked_.insert(Package::resolve({}, attribute(one, "uri")));
      });
    }
    std::set<std::string> books;
    for (const Package::Part& part : package_.unpack_all(container)) {
      for_each(part, "rootfile", [&](const XmlElement& one) {
        if (attribute(one, "media-type") == "application/oebps-package+xml")
          books.insert(Package::resolve({}, attribute(one, "full-path")));
      });
    }
    if (books.empty()) fail("not an EPUB: META-INF/container.xml is missing, or names no book");
    for (const std::string& name : books) read_book(package_.unpack(name));
  }

 private:
  std::string attribute(const XmlElement& element, std::string_view name) const {
    return element.attribute(package_.bytes(), name);
  }

  void for_each(const Package::Part& part, std::string_view names,
                const std::function<void(const XmlElement&)>& visit) const {
    const auto read = [&](const XmlElement& root) {
      root.walk([&](const XmlElement& element) {
        if (is_listed(element.name, names)) visit(element);
        return true;
      });
    };
    package_.read_xml(part, read, XmlTree::Doctype::allowed);
  }

  void read_book(const Package::Part& book) {
    std::vector<std::pair<std::string, std::string>> items;  // each name, with its type
    for_each(book, "package title description subject language item",
             [&](const XmlElement& element) {
               if (element.name == "item")
                 items.emplace_back(Package::resolve(book, attribute(element, "href")),
                                    attribute(element, "media-type"));
               if (element.name == "language" && is_source(element.content()))
                 package_.replace(element.content(), languages_.to);
               if (is_listed(element.name, "title description subject")) read_label(element);
               update_language(element);
             });
    for (const auto& [name, type] : items) {
      const bool is_page = type == "application/xhtml+xml";
      // One that is not in the archive is on the web, or has been read.
      if ((!is_page && type != "application/x-dtbncx+xml") || present_.erase(name) == 0) continue;
      if (locked_.contains(name)) fail("{}: the book is locked with DRM", name);
      is_page ? read_page(package_.unpack(name)) : read_contents(package_.unpack(name));
    }
  }

  void read_page(const Package::Part& page) {
    with_context(page.name, [&] {
      const std::string_view bytes = page.bytes.of(package_.bytes());
      if (!bytes.ends_with(decode_side_file(bytes, "it as UTF-8")))
        fail("this is UTF-16; save it as UTF-8");
      Pieces pieces;
      HtmlReader reader(package_, package_.bytes(), languages_, pieces);
      reader.read(page.bytes);
      reader.end_block();
    });
  }

  // EPUB 2's table of contents. That of EPUB 3 is a page like any other.
  void read_contents(const Package::Part& contents) {
    for_each(contents, "ncx navLabel docTitle", [&](const XmlElement& element) {
      update_language(element);
      if (const XmlElement* text = element.child("text")) read_label(*text);
    });
  }

  // A description often holds escaped HTML.
  void read_label(const XmlElement& element) {
    if (!element.children.empty() || element.content().empty()) return;
    add_message(package_,
                {element.content(), xml_text(element.content().of(package_.bytes())), escape_xml},
                languages_);
  }

  bool is_source(Range tag) const {
    const std::string_view file = package_.bytes();
    return !tag.empty() && primary_language(without_white_edges(file, tag).of(file)) ==
                               primary_language(languages_.from);
  }

  void update_language(const XmlElement& element) {
    const Range tag = element.find_attribute(package_.bytes(), "xml:lang").value_or(Range());
    if (is_source(tag)) package_.replace(tag, languages_.to);
  }

  Package& package_;
  const Languages& languages_;
  std::set<std::string> present_;
  std::set<std::string> locked_;
};

}  // namespace

std::unique_ptr<Document> read_epub(std::string content, const ReadOptions& options) {
  auto package = std::make_unique<Package>(std::move(content));
  BookReader(*package, options.languages).read();
  return package;
}

}  // namespace regard
