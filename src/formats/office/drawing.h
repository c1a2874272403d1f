// The text that PowerPoint and Excel share: that of shapes, charts and diagrams, and Excel's cells.
#pragma once

#include "formats/office/runs.h"
#include "formats/xml/package.h"

namespace regard {

// An <a:p>, or a spreadsheet's <si>, <is> or comment.
void read_rich_text(SplicedDocument& document, const XmlElement& paragraph, int line = 0);
// Every <a:p> in the part, and the descriptions of its pictures.
void read_drawing(Package& package, const Package::Part& part);

}  // namespace regard
