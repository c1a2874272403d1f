// Word documents: the body, headers, footers, notes and comments. Other parts are copied.
#include "formats/office/docx.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/error.h"
#include "formats/office/zip_archive.h"
#include "text/patterns.h"

namespace regard {
namespace {

// The document's bytes are the archive, followed by its unpacked parts.
class WordDocument final : public SplicedDocument {
 public:
  WordDocument(std::string content, Languages languages)
      : SplicedDocument(std::move(content)), languages_(std::move(languages)) {
    static const RE2 text_part(
        R"((?i)word/(document|header|footer|footnotes|endnotes|comments)\d*\.xml)");
    ZipArchive archive(bytes());
    for (const std::string& name : archive.names()) {
      if (RE2::FullMatch(name, text_part) && !parts_.contains(name))
        parts_[name] = append(archive.read(name));
    }
    static const RE2 contents_field(R"((?:instrText[^<>]*>|instr=["'])\s*TOC\b)");
    bool has_body = false;
    for (const auto& part : parts_) {
      with_context(part.first, [&] {
        const XmlTree tree(bytes(), part.second);
        has_body |= is_word_element(tree.root(), "document");
        read_paragraphs(tree.root());
        has_contents_ |= has_match(part.second.of(bytes()), contents_field);
      });
    }
    if (!has_body) fail("not a Word document: the archive has no word/document.xml");
  }

  Written write_with_edits(std::span<const Translation> translations) const override {
    Splice splice(*this, translations);
    std::map<std::string, std::string> changed;
    for (const auto& [name, part] : parts_) {
      std::string xml = with_proofing_language(splice.render(part), languages_);
      if (xml != part.of(bytes())) changed[name] = std::move(xml);
    }
    // A document is whole without these two, so one that is missing or odd is left as it is.
    ZipArchive archive(file().of(bytes()));
    const auto change = [&](const std::string& name, const auto& edit) {
      error_of(
          [&] { changed[name] = with_proofing_language(edit(archive.read(name)), languages_); });
    };
    change("word/styles.xml",
           [&](std::string xml) { return with_default_language(std::move(xml), languages_.to); });
    change("word/settings.xml", [&](std::string xml) {
      return has_contents_ ? with_fields_refreshed(std::move(xml)) : xml;
    });
    return {std::move(archive).with_replaced(changed)};
  }

 private:
  void read_paragraphs(const XmlElement& element) {
    // Each branch of an mc:AlternateContent may hold runs of its own.
    const auto is_run = [](const XmlElement& child) {
      return is_word_element(child, "r hyperlink");
    };
    const bool is_branch =
        is_listed(element.name, "Choice Fallback") && std::ranges::any_of(element.children, is_run);
    if (is_word_element(element, "sdt")) unbind(element);
    if (is_word_element(element, "p") || is_branch) {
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

  // Word would fill a bound control again, with the English in the document's properties.
  void unbind(const XmlElement& control) {
    static const RE2 words(R"(:t(?:\s[^<>]*)?>[^<]*\p{Ll}{2})");
    if (control.children.empty() || !has_match(control.content().of(bytes()), words)) return;
    const std::vector<XmlElement>& properties = control.children.front().children;
    if (std::ranges::count(properties, "date", &XmlElement::name) > 0) return;
    for (const XmlElement& property : properties) {
      if (property.name == "dataBinding") replace(property.bytes(), "");
    }
  }

  Languages languages_;
  std::map<std::string, Range> parts_;
  bool has_contents_ = false;
  int paragraphs_ = 0;
};

}  // namespace

std::unique_ptr<Document> read_docx(std::string content, const ReadOptions& options) {
  if (content.starts_with("\xD0\xCF\x11\xE0")) {
    fail("this is a Word 97 file or has a password; save it as a .docx without one");
  }
  return std::make_unique<WordDocument>(std::move(content), options.languages);
}

}  // namespace regard
