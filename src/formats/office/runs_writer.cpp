#include <fmt/format.h>

#include <algorithm>

#include "base/ascii.h"
#include "formats/office/runs.h"

namespace regard {
namespace {

using Tags = ParagraphRuns::Tags;

template <class Kind>
const Kind* tags_around(const std::vector<Kind>& elements, std::size_t offset) {
  const auto found = std::ranges::lower_bound(elements, offset, {},
                                              [](const Tags& tags) { return tags.close.begin; });
  return found != elements.end() && found->open.end <= offset ? &*found : nullptr;
}

class RunWriter {
 public:
  RunWriter(Splice& splice, std::string_view file, const ParagraphRuns& paragraph,
            const Skeleton& skeleton)
      : splice_(splice),
        file_(file),
        paragraph_(paragraph),
        bytes_(paragraph.with_tags(skeleton.bytes)),
        place_(place_at(bytes_.begin)) {
    slots_.push_back(first_slot(bytes_, true));
    for (const Skeleton::Span& span : skeleton.spans) {
      slots_.push_back(span.is_mark ? 0 : first_slot({span.open.begin, span.close.end}, false));
    }
  }

  void write(std::span<const OutputPart> parts) {
    for (const OutputPart& part : parts) {
      if (!part.bytes || is_plain_text(part)) {
        if (text_slot_ != slots_[part.span + 1]) flush_text();
        text_slot_ = slots_[part.span + 1];
        text_ += splice_.spell(part, kRunText);
      } else if (!part.bytes->empty()) {
        flush_text(place_at(part.bytes->begin).text);
        move_to(place_at(part.bytes->begin));
        splice_.copy(*part.bytes);
        place_ = place_at(part.bytes->end);
      } else if (part.role == Role::mark) {
        slots_[part.span + 1] = part.bytes->begin;
      }
    }
    flush_text();
    move_to(place_at(bytes_.end));
  }

 private:
  // The elements that are open at some point.
  struct Place {
    const Tags* run;
    const ParagraphRuns::Text* text;
  };

  Place place_at(std::size_t offset) const {
    return {tags_around(paragraph_.runs, offset), tags_around(paragraph_.texts, offset)};
  }

  bool is_plain_text(const OutputPart& part) const {
    return part.role <= Role::line_break && part.bytes->of(file_).find('<') == kNowhere;
  }

  // The slot that `bytes` start in, or else the first in them; `plain` prefers a plain one.
  std::size_t first_slot(Range bytes, bool plain) const {
    const auto& slots = paragraph_.slots;
    const ParagraphRuns::Text* text = place_at(bytes.begin).text;
    const auto from = [&](std::size_t offset) {
      return std::ranges::lower_bound(slots, offset, {}, &ParagraphRuns::Slot::offset);
    };
    const auto first = std::min(from(text ? text->open.end : bytes.begin), slots.end() - 1);
    const auto last = plain ? std::max(first, from(bytes.end)) : first;
    const auto found = std::ranges::find(first, last, true, &ParagraphRuns::Slot::is_plain);
    return (found == last ? first : found)->offset;
  }

  // Closes and opens elements, to get from the present place to `next`.
  void move_to(Place next) {
    const auto write = [&](Range tag) { splice_.write(tag.of(file_)); };
    if (place_.text != nullptr && place_.text != next.text) write(place_.text->close);
    if (place_.run != nullptr && place_.run != next.run) write(place_.run->close);
    if (next.run != nullptr && place_.run != next.run) write(next.run->open);
    if (next.text != nullptr && place_.text != next.text) write(next.text->open);
    place_ = next;
  }

  // `next` is the text element in which the following bytes begin, if they begin in one.
  void flush_text(const ParagraphRuns::Text* next = nullptr) {
    if (text_.empty()) return;
    const Place slot = place_at(text_slot_);
    const bool ends_in_space = is_white(text_.back()) && next != slot.text;
    if (slot.text->keeps_space || (!is_white(text_.front()) && !ends_in_space)) {
      move_to(slot);
      splice_.write(text_);
    } else {
      if (paragraph_.has_one_text_in_a_run) move_to({});
      move_to({slot.run, nullptr});
      const std::size_t begin = file_.find("</", slot.text->close.begin) + 2;
      const std::string_view name = Range{begin, skip_until(file_, begin, "> \t\r\n")}.of(file_);
      splice_.write(fmt::format("<{0} xml:space=\"preserve\">{1}</{0}>", name, text_));
      if (paragraph_.has_one_text_in_a_run) move_to({});
    }
    text_.clear();
  }

  Splice& splice_;
  std::string_view file_;
  const ParagraphRuns& paragraph_;
  Range bytes_;  // that the translation replaces
  Place place_;
  std::vector<std::size_t> slots_;  // where words go now: outside the spans, then in each
  std::string text_;                // held back, since a space at its edge needs another element
  std::size_t text_slot_ = 0;
};

}  // namespace

const Syntax kRunText{[](std::string_view word) { return escape_markup(without_controls(word)); }};

Range ParagraphRuns::with_tags(Range bytes) const {
  const auto widen = [&](const auto& elements) {
    const Tags* first = tags_around(elements, bytes.begin);
    const Tags* last = tags_around(elements, bytes.end);
    if (first != nullptr && first->open.end == bytes.begin) bytes.begin = first->open.begin;
    if (last != nullptr && last->close.begin == bytes.end) bytes.end = last->close.end;
  };
  widen(texts);
  widen(runs);
  return bytes;
}

void write_runs(Splice& splice, std::string_view file, const ParagraphRuns& paragraph,
                const Skeleton& skeleton, std::span<const OutputPart> parts) {
  RunWriter(splice, file, paragraph, skeleton).write(parts);
}

}  // namespace regard
