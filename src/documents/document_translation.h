// A document's segments into the translator, and their translations back into segments.
#pragma once

#include "formats/document.h"
#include "translate/translation.h"

namespace regard {

// Atoms are kept, and alignment is asked for only when there is markup to move.
Source source_of(const Segment& segment);

// `translation` answers source_of(segment). Its spans are moved by alignment.
Segment translated_segment(const Segment& segment, const Translation& translation);

}  // namespace regard
