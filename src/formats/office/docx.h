// The parts of the Word format: its paragraphs, and what a document says about itself.
#pragma once

#include "formats/office/runs.h"

namespace regard {

// Whether the element is in Word's namespace and has one of the space-separated `names`.
bool is_word_element(const XmlElement& element, std::string_view names);

// Paragraphs inside this one, as in a text box, are not read.
void read_word_paragraph(SplicedDocument& document, const XmlElement& paragraph, int number);

// A part's XML, with the target as its proofing language wherever the source was.
std::string with_proofing_language(std::string xml, const Languages& languages);
// word/styles.xml. Text that names no language has the default's, whatever it is written in.
std::string with_default_language(std::string styles, const std::string& language);
// word/settings.xml, asking Word to refresh the page numbers of a table of contents.
std::string with_fields_refreshed(std::string settings);

}  // namespace regard
