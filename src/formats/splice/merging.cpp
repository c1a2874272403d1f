// From a translation and a skeleton to the sequence of parts to write.
#include <algorithm>
#include <numeric>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/splice/skeleton.h"

namespace regard {
namespace {

// Shown in a cue or a line for which the translation had no words left.
constexpr std::string_view kContinuation = "…";

// Which of the source's kept parts goes in each place, taking the places from left to right. Parts
// that must keep their order take each other's places if need be.
std::vector<std::size_t> order_kept(const Skeleton& skeleton, std::span<const Range> places) {
  std::vector<std::size_t> order(skeleton.kept.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return places[i]; });
  std::size_t next = 0;
  for (std::size_t& part : order) {
    if (!skeleton.kept[part].keeps_order) continue;
    while (!skeleton.kept[next].keeps_order) ++next;
    part = next++;
  }
  return order;
}

class Merger {
 public:
  // `kept` and `spans` are the places in `text` of the source's.
  Merger(const Skeleton& skeleton, const Source& source, std::string_view text,
         std::vector<Range> kept, std::vector<Range> spans)
      : skeleton_(skeleton),
        source_(source),
        text_(text),
        kept_(std::move(kept)),
        spans_(std::move(spans)),
        kept_order_(order_kept(skeleton, kept_)),
        children_(skeleton.spans.size() + 1) {
    std::ranges::sort(kept_);
    breaks_ = place_breaks(skeleton, source.text, text, kept_);
    keep_marks_in_their_cues();
    for (int i = 0; i < std::ssize(skeleton.spans); ++i) {
      children_[skeleton.spans[i].parent + 1].push_back(i);
    }
  }

  std::vector<OutputPart> parts() && {
    add_inside(-1, text_.size());
    while (next_kept_ < kept_order_.size()) add_kept();
    while (next_break_ < breaks_.size()) add_break();
    return std::move(parts_);
  }

 private:
  // A word's time stamp must lie within its cue's times.
  void keep_marks_in_their_cues() {
    for (const auto& [space, source, words_ran_out] : breaks_) {
      for (std::size_t i = 0; source && source->role == Role::cue_break && i < spans_.size(); ++i) {
        if (!skeleton_.spans[i].is_mark) continue;
        const std::size_t place = source_.spans[i].begin <= source->offset
                                      ? std::min(spans_[i].begin, space.begin)
                                      : std::max(spans_[i].begin, space.end);
        spans_[i] = {place, place};
      }
    }
  }

  // Neighbours may change places, but marks keep their order: a time stamp, a bookmark's two ends.
  void sort_siblings(std::vector<int>& siblings) {
    std::vector<Range> marks;
    for (const int i : siblings) {
      const std::size_t begin = spans_[i].begin;
      if (skeleton_.spans[i].is_mark) marks.push_back({begin, begin});
    }
    std::ranges::sort(marks);
    auto mark = marks.begin();
    for (const int i : siblings) {
      if (skeleton_.spans[i].is_mark) spans_[i] = *mark++;
    }
    std::ranges::stable_sort(siblings, {}, [&](int i) { return spans_[i]; });
  }

  // Links cannot nest, so this shortens one to its longest stretch that holds no other link.
  void keep_clear_of_links(Range& link) const {
    Range best{link.begin, link.begin};
    auto kept = std::ranges::upper_bound(kept_, link.begin, {}, &Range::end);
    for (; kept != kept_.end() && kept->begin < link.end; ++kept) {
      if (!skeleton_.kept[kept_order_[kept - kept_.begin()]].is_link) continue;
      if (kept->begin > link.begin + best.size()) best = {link.begin, kept->begin};
      link.begin = std::min(kept->end, link.end);
    }
    if (link.size() < best.size()) link = best;
  }

  // Adds the text up to `end`, and the spans in it whose parent is `parent`.
  void add_inside(int parent, std::size_t end) {
    sort_siblings(children_[parent + 1]);
    for (const int i : children_[parent + 1]) {
      const Skeleton::Span& span = skeleton_.spans[i];
      if (span.is_link) keep_clear_of_links(spans_[i]);
      add_text_until(std::min(spans_[i].begin, end));
      if (span.is_mark) {
        add(Role::mark, span.open, parent);
        continue;
      }
      add(Role::open, span.open, i);
      open_.push_back(i);
      add_inside(i, std::min(spans_[i].end, end));
      open_.pop_back();
      add(Role::close, span.close, i);
    }
    add_text_until(end);
  }

  // Goes a little past `end` if stopping there would cut a kept part or a character.
  void add_text_until(std::size_t end) {
    end = character_boundary(text_, end);
    while (position_ < end) {
      const bool has_kept = next_kept_ < kept_order_.size();
      const std::size_t kept = has_kept ? kept_[next_kept_].begin : end;
      if (kept <= position_) {
        add_kept();
      } else if (next_break_ < breaks_.size() && breaks_[next_break_].space.begin <= position_) {
        add_break();
      } else {
        const std::size_t line_end =
            next_break_ < breaks_.size() ? breaks_[next_break_].space.begin : end;
        add_token(text_.substr(position_, std::min({kept, line_end, end}) - position_));
      }
    }
  }

  // Adds the word or the run of white space that `text` starts with.
  void add_token(std::string_view text) {
    const bool is_space = is_white(text.front());
    text = text.substr(0, (is_space ? skip_over : skip_until)(text, 0, kWhiteSpace));
    const bool at_edge =
        (position_ == 0 && !is_white(source_.text.front())) ||
        (position_ + text.size() == text_.size() && !is_white(source_.text.back()));
    position_ += text.size();
    if (!is_space) {
      word_ = text;
      parts_.push_back({Role::word, text, spelling_of(text), innermost()});
    } else if (!at_edge && !(after_space_ && skeleton_.syntax->folds_space)) {
      if (skeleton_.syntax->folds_space || text.find_first_not_of(' ') != kNowhere) text = " ";
      parts_.push_back(
          {Role::space, text, spelling_of(std::string(word_).append(text)), innermost()});
    }
    after_space_ = is_space;
  }

  std::optional<Range> spelling_of(std::string_view key) {
    const auto found = skeleton_.spellings.find(key);
    if (found == skeleton_.spellings.end()) return std::nullopt;
    const std::vector<Range>& spellings = found->second;
    return spellings[std::min(uses_[&spellings]++, spellings.size() - 1)];
  }

  void add_kept() {
    add(Role::kept, skeleton_.kept[kept_order_[next_kept_]].bytes, innermost());
    position_ = std::max(position_, kept_[next_kept_++].end);
    after_space_ = false;
  }

  void add_break() {
    const Range space = breaks_[next_break_].space;
    const bool words_ran_out = breaks_[next_break_].words_ran_out;
    const Break* source = breaks_[next_break_++].source;
    std::vector<int> cut;  // the spans that must close here and open again
    if (source != nullptr && source->role >= Role::divider) {
      std::ranges::copy_if(open_, std::back_inserter(cut), [&](int i) {
        return !source_.spans[i].contains({source->offset, source->offset + 1});
      });
    }
    std::for_each(cut.rbegin(), cut.rend(),
                  [&](int i) { add(Role::close, skeleton_.spans[i].close, i); });
    add(Role::line_break, source ? std::optional(source->bytes) : std::nullopt, innermost());
    for (const int i : cut) add(Role::open, skeleton_.spans[i].open, i);
    if (words_ran_out) parts_.push_back({Role::word, kContinuation});
    position_ = std::max(position_, space.end);
    after_space_ = true;
  }

  void add(Role role, std::optional<Range> bytes, int span) {
    parts_.push_back({role, {}, bytes, span});
  }
  int innermost() const { return open_.empty() ? -1 : open_.back(); }

  const Skeleton& skeleton_;
  const Source& source_;
  std::string_view text_;
  std::vector<Range> kept_;  // from left to right
  std::vector<Range> spans_;
  std::vector<std::size_t> kept_order_;
  std::vector<std::vector<int>> children_;  // of the root, then of each span
  std::vector<PlacedBreak> breaks_;

  std::size_t position_ = 0;
  std::size_t next_kept_ = 0;
  std::size_t next_break_ = 0;
  std::vector<int> open_;
  std::string_view word_;  // the last one added
  bool after_space_ = false;
  std::map<const void*, std::size_t> uses_;  // how many of each list of spellings have been used
  std::vector<OutputPart> parts_;
};

}  // namespace

std::vector<OutputPart> merge(const Skeleton& skeleton, const Source& source,
                              const Translation& translation) {
  // A blank translation is not used, since a paragraph or a cue with no text would vanish.
  const bool is_blank =
      std::ranges::all_of(translation.text, [](unsigned char c) { return c <= ' '; });
  if (is_blank || translation.text == source.text) {
    return Merger(skeleton, source, source.text, source.keep, source.spans).parts();
  }
  return Merger(skeleton, source, translation.text, translation.kept, translation.spans).parts();
}

}  // namespace regard
