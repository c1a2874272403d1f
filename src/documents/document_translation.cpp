#include "documents/document_translation.h"

#include "align/spans.h"

namespace regard {

Source source_of(const Segment& segment) {
  Source source{.text = segment.text, .keep = segment.atoms};
  if (!segment.spans.empty()) source.align = WordBreaks::punctuation;
  return source;
}

Segment translated_segment(const Segment& segment, const Translation& translation) {
  if (translation.text == segment.text) return segment;
  return {.text = translation.text,
          .spans = project_spans(translation.alignment, segment.spans),
          .atoms = translation.kept,
          .line = segment.line};
}

}  // namespace regard
