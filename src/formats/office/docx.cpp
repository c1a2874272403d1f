// Word documents: the body, headers, footers, notes and comments. Other parts are copied.
#include "formats/office/docx.h"

#include "base/error.h"
#include "formats/office/zip_archive.h"
#include "text/patterns.h"

namespace regard {
namespace {

// The document's bytes are the archive, followed by its unpacked parts.
class WordDocument final : public SplicedDocument {
 public:
  explicit WordDocument(std::string content) : SplicedDocument(std::move(content)) {
    static const RE2 text_part(
        R"((?i)word/(document|header|footer|footnotes|endnotes|comments)\d*\.xml)");
    const std::string packed(bytes());
    ZipArchive archive(packed);
    for (const std::string& name : archive.names()) {
      if (RE2::FullMatch(name, text_part) && !parts_.contains(name))
        parts_[name] = append(archive.read(name));
    }
    bool has_body = false;
    for (const auto& part : parts_) {
      with_context(part.first, [&] {
        const XmlTree tree(bytes(), part.second);
        has_body |= is_word_element(tree.root(), "document");
        read_paragraphs(tree.root());
      });
    }
    if (!has_body) fail("not a Word document: the archive has no word/document.xml");
  }

  Written write_with_edits(std::span<const Translation> translations) const override {
    Splice splice(*this, translations);
    std::map<std::string, std::string> changed;
    for (const auto& [name, part] : parts_) {
      std::string xml = splice.render(part);
      if (xml != part.of(bytes())) changed[name] = std::move(xml);
    }
    return {ZipArchive(file().of(bytes())).with_replaced(changed)};
  }

 private:
  void read_paragraphs(const XmlElement& element) {
    if (is_word_element(element, "p")) {
      Pieces pieces;
      const auto runs = std::make_shared<ParagraphRuns>(read_paragraph(bytes(), element, pieces));
      ++paragraphs_;  // for messages, a paragraph's number stands in for its line
      for (std::vector<Piece>& run : pieces.take_runs()) {
        const std::size_t i = extract_segment(std::move(run), kWordText, paragraphs_);
        add_edit(runs->with_tags(skeleton(i).bytes), [this, runs, i](Splice& splice) {
          write_runs(splice, bytes(), *runs, skeleton(i), splice.parts_of(i));
        });
      }
    }
    for (const XmlElement& child : element.children) read_paragraphs(child);
  }

  std::map<std::string, Range> parts_;
  int paragraphs_ = 0;
};

}  // namespace

std::unique_ptr<Document> read_docx(std::string content, const Languages& /*languages*/) {
  if (content.starts_with("\xD0\xCF\x11\xE0")) {
    fail("this is a Word 97 file or has a password; save it as a .docx without one");
  }
  return std::make_unique<WordDocument>(std::move(content));
}

}  // namespace regard
