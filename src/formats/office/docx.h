// Reading and writing one Word paragraph. Word does not nest its formatting: a paragraph is a row
// of runs (<w:r>), each with its own formatting and its own text elements (<w:t>).
#pragma once

#include "formats/office/xml_tree.h"
#include "formats/splice/splicer.h"

namespace regard {

// The runs and text elements of one paragraph, in order.
struct ParagraphRuns {
  struct Tags {
    Range open;  // a run's includes its properties
    Range close;
  };
  struct Text : Tags {
    bool keeps_space;  // it has xml:space="preserve"
  };
  // A text element that translated words may go in. An empty mark among the pieces shows its start.
  struct Slot {
    std::size_t offset;
    bool is_plain;  // it has the formatting of most of the segment
  };

  std::vector<Tags> runs;
  std::vector<Text> texts;
  std::vector<Slot> slots;

  // `bytes` with the tags that they touch from inside, so that the writer can choose other tags.
  Range with_tags(Range bytes) const;
};

extern const Syntax kWordText;

// Whether the element is in Word's namespace and has one of the space-separated `names`.
bool is_word_element(const XmlElement& element, std::string_view names);

// Formatting that differs from most of the text becomes a span. Paragraphs inside this one, as in a
// text box, are not read.
ParagraphRuns read_paragraph(std::string_view file, const XmlElement& paragraph, Pieces& pieces);

// A part's XML, with the target as its proofing language wherever the source was.
std::string with_proofing_language(std::string xml, const Languages& languages);
// word/styles.xml. Text that names no language has the default's, whatever it is written in.
std::string with_default_language(std::string styles, const std::string& language);
// word/settings.xml, asking Word to refresh the page numbers of a table of contents.
std::string with_fields_refreshed(std::string settings);

// Writes a segment of the paragraph, opening the right run around each stretch of text.
void write_runs(Splice& splice, std::string_view file, const ParagraphRuns& paragraph,
                const Skeleton& skeleton, std::span<const OutputPart> parts);

}  // namespace regard
