#include "formats/splice/splicer.h"

#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "base/error.h"

namespace regard {

SplicedDocument::SplicedDocument(std::string content)
    : bytes_(std::move(content)), file_size_(bytes_.size()), lines_(find_lines(bytes_)) {}

Written SplicedDocument::write_with_edits(std::span<const Translation> translations) const {
  Splice splice(*this, translations);
  splice.write(preamble_);
  splice.copy(file());
  return splice.written();
}

int SplicedDocument::line_at(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(lines_, offset, {}, &Range::begin);
  return std::max(1, static_cast<int>(next - lines_.begin()));
}

Range SplicedDocument::append(std::string_view text) {
  bytes_ += '\n';  // so that no two appended texts touch
  bytes_ += text;
  return {bytes_.size() - text.size(), bytes_.size()};
}

std::size_t SplicedDocument::extract_segment(std::vector<Piece> run, const Syntax& syntax,
                                             int line) {
  auto [skeleton, segment] = extract(std::move(run), bytes_, syntax);
  segment.line = line > 0 ? line : line_at(skeleton.bytes.begin);
  check_part_count(segments_.size() + 1, "segments of text", kMaxSegments);
  markup_count_ += segment.spans.size() + segment.keep.size() + skeleton.breaks.size();
  check_part_count(markup_count_, "tags, placeholders and line breaks inside its text");
  if (segment.text.size() > kMaxSegmentBytes) {
    fail("line {}: this paragraph is longer than the limit of {} KiB; split it", segment.line,
         kMaxSegmentBytes >> 10);
  }
  skeletons_.push_back(std::move(skeleton));
  segments_.push_back(std::move(segment));
  return segments_.size() - 1;
}

void SplicedDocument::add_segments(Pieces& pieces, const Syntax& syntax, int line) {
  for (std::vector<Piece>& run : pieces.take_runs()) {
    const std::size_t i = extract_segment(std::move(run), syntax, line);
    add_edit(skeletons_[i].bytes, [i](Splice& splice) { splice.write_segment(i); });
  }
}

void SplicedDocument::add_edit(Range bytes, std::function<void(Splice&)> write) {
  edits_.emplace(bytes, std::move(write));
}

void SplicedDocument::replace(Range bytes, std::string text) {
  add_edit(bytes, [text = std::move(text)](Splice& splice) { splice.write(text); });
}

void SplicedDocument::repair_if_changed(Range bytes, std::string (*repair)(std::string_view)) {
  // With the byte before, this edit is the outer one even if a segment covers all of `bytes`.
  add_edit({bytes.begin - 1, bytes.end}, [this, bytes, repair](Splice& splice) {
    splice.copy({bytes.begin - 1, bytes.begin});
    const std::string text = splice.render(bytes);
    splice.write(text == bytes.of(bytes_) ? text : repair(text));
  });
}

Splice::Splice(const SplicedDocument& document, std::span<const Translation> translations)
    : document_(document), translations_(translations), line_end_(line_end_of(document.bytes())) {
  const auto has_same_shape = [](const Source& source, const Translation& translation) {
    return translation.spans.size() == source.spans.size() &&
           translation.kept.size() == source.keep.size();
  };
  if (!std::ranges::equal(document.segments(), translations, has_same_shape)) {
    fail("the translations do not match the document's segments");
  }
}

void Splice::copy(Range bytes) {
  while (!bytes.empty()) {
    const auto edit = document_.edits_.lower_bound(bytes);
    if (edit == document_.edits_.end() || !bytes.contains(edit->first)) break;
    write(Range{bytes.begin, edit->first.begin}.of(document_.bytes()));
    if (depth_++ == 0) outermost_.push_back({edit->first, {output_.size(), 0}, {}});
    edit->second(*this);
    if (--depth_ == 0) outermost_.back().output.end = output_.size();
    bytes.begin = edit->first.end;
  }
  write(bytes.of(document_.bytes()));
}

std::string Splice::render(Range bytes) {
  std::string earlier = std::exchange(output_, {});
  copy(bytes);
  return std::exchange(output_, std::move(earlier));
}

std::vector<OutputPart> Splice::parts_of(std::size_t segment) {
  if (depth_ > 0 && std::ranges::count(outermost_.back().segments, segment) == 0) {
    outermost_.back().segments.push_back(segment);
  }
  return merge(document_.skeleton(segment), document_.segments()[segment], translations_[segment]);
}

void Splice::write_segment(std::size_t segment) {
  for (const OutputPart& part : parts_of(segment))
    write_part(part, *document_.skeleton(segment).syntax);
}

void Splice::write_part(const OutputPart& part, const Syntax& syntax) {
  if (part.bytes && part.role != Role::word) {
    copy(*part.bytes);
  } else {
    write(spell(part, syntax));
  }
}

std::string Splice::spell(const OutputPart& part, const Syntax& syntax) const {
  if (part.bytes) return std::string(part.bytes->of(document_.bytes()));
  if (part.role == Role::word) return syntax.escape(part.text);
  return std::string(part.role == Role::line_break ? line_end_ : part.text);
}

}  // namespace regard
