#include "documents/update/rendering.h"

#include <algorithm>

#include "base/ascii.h"
#include "formats/splice/splicer.h"
#include "text/split/sentences.h"
#include "translate/memory/reuse.h"

namespace regard {
namespace {

// For each of `ours`, the index of the same markup in `theirs`; empty if one has none.
std::vector<std::size_t> same_markup(const std::vector<std::string>& ours,
                                     std::vector<std::string> theirs) {
  std::vector<std::size_t> indices;
  for (const std::string& markup : ours) {
    const auto found = std::ranges::find(theirs, markup);
    if (found == theirs.end()) return {};
    indices.push_back(found - theirs.begin());
    found->assign(1, '\0');  // taken
  }
  return indices;
}

}  // namespace

Rendering::Rendering(const Format& format, std::string content, const Languages& languages,
                     const ReadSettings& settings)
    : document_(format.read(std::move(content), languages, settings)), language_(languages.from) {
  for (const Source& segment : all()) {
    translations_.push_back({.text = segment.text, .kept = segment.keep, .spans = segment.spans});
  }
  if (!format.is_binary) edits_ = write({}).edits;
}

std::vector<std::size_t> Rendering::segments_in(Range bytes) const {
  std::vector<std::size_t> segments;
  auto edit = std::ranges::partition_point(
      edits_, [&](const Written::Edit& each) { return each.source.end <= bytes.begin; });
  for (; edit != edits_.end() && edit->source.begin < bytes.end; ++edit) {
    std::ranges::copy(edit->segments, std::back_inserter(segments));
  }
  return segments;
}

std::vector<std::string_view> Rendering::sentences_in(std::span<const std::size_t> segments) const {
  std::vector<std::string_view> sentences;
  for (const std::size_t i : segments) {
    const std::string& text = all()[i].text;
    for (const Range range : split_sentences(text, language_)) {
      sentences.push_back(range.of(text));
    }
  }
  return sentences;
}

std::vector<std::uint64_t> Rendering::sentence_hashes(std::span<const std::size_t> segments) const {
  const std::vector<std::string_view> sentences = sentences_in(segments);
  std::vector<std::uint64_t> hashes;
  if (sentences.size() > segments.size())
    std::ranges::transform(sentences, std::back_inserter(hashes), stable_hash);
  return hashes;
}

void CorrectedSentences::add(std::span<const std::uint64_t> sources,
                             std::span<const std::string_view> translations) {
  for (std::size_t i = 0; i < sources.size() && sources.size() == translations.size(); ++i) {
    by_source_.emplace(sources[i], translations[i]);
  }
}

bool CorrectedSentences::recall(std::span<const std::string_view> sentences,
                                std::vector<TextPair>& pairs) const {
  const std::size_t before = pairs.size();
  for (const std::string_view sentence : sentences) {
    const auto found = by_source_.find(stable_hash(sentence));
    if (found != by_source_.end())
      pairs.push_back({std::string(sentence), std::string(found->second)});
  }
  return pairs.size() > before;
}

void Rendering::want(std::size_t segment) {
  wanted_.push_back(all()[segment]);
  wanted_indices_.push_back(segment);
}

// The bytes of each span, or of each kept part, without white space.
std::vector<std::string> Rendering::markup_of(std::size_t segment, bool spans) const {
  const auto* spliced = dynamic_cast<const SplicedDocument*>(document_.get());
  if (spliced == nullptr) return {};
  const std::string_view file = spliced->bytes();
  std::vector<std::string> markup;
  if (spans) {
    for (const Skeleton::Span& span : spliced->skeleton(segment).spans)
      markup.push_back(std::string(span.open.of(file)).append(span.close.of(file)));
  } else {
    for (const Skeleton::Kept& kept : spliced->skeleton(segment).kept)
      markup.emplace_back(kept.bytes.of(file));
  }
  for (std::string& bytes : markup) std::erase_if(bytes, is_white);
  return markup;
}

bool Rendering::carry(std::size_t segment, const Rendering& earlier, const Source& words,
                      std::size_t earlier_segment, Origin origin) {
  const Source& source = all()[segment];
  const auto places = [&](bool spans, const std::vector<Range>& theirs) {
    std::vector<Range> ranges;
    for (const std::size_t i :
         same_markup(markup_of(segment, spans), earlier.markup_of(earlier_segment, spans))) {
      ranges.push_back(theirs[i]);
    }
    return ranges;
  };
  Translation carried{.text = words.text,
                      .kept = places(false, words.keep),
                      .spans = places(true, words.spans),
                      .origin = origin};
  if (words.keep.size() != source.keep.size()) return false;
  if (carried.kept.size() == source.keep.size() && carried.spans.size() == source.spans.size()) {
    translations_[segment] = std::move(carried);
    return true;
  }
  // The markup is not what it was, and the model's attention must place it.
  if (!find_kept(source, words.text)) return false;
  want(segment);
  translations_[segment].origin = origin;
  wanted_.back().target = words.text;
  return true;
}

std::vector<Translation> Rendering::with(std::span<const Translation> of_wanted) const {
  std::vector<Translation> translations = translations_;
  for (std::size_t i = 0; i < of_wanted.size(); ++i) {
    Translation& translation = translations[wanted_indices_[i]] = of_wanted[i];
    if (wanted_[i].target) translation.origin = translations_[wanted_indices_[i]].origin;
  }
  return translations;
}

Written Rendering::write(std::span<const Translation> of_wanted) const {
  return document_->write_with_edits(with(of_wanted));
}

std::string_view part_of(const Written& written, Range bytes) {
  const auto place = [&](std::size_t offset) {
    const auto next = std::ranges::partition_point(
        written.edits, [&](const Written::Edit& edit) { return edit.source.end <= offset; });
    if (next == written.edits.begin()) return offset;
    return next[-1].output.end + (offset - next[-1].source.end);
  };
  return Range{place(bytes.begin), place(bytes.end)}.of(written.content);
}

void pair_up(const Rendering& source, std::span<const std::size_t> segments,
             const Rendering& output, std::span<const std::size_t> translations,
             std::vector<TextPair>& pairs) {
  for (std::size_t i = 0; i < segments.size() && segments.size() == translations.size(); ++i) {
    TextPair pair{source.all()[segments[i]].text, output.all()[translations[i]].text};
    if (pair.source != pair.target) pairs.push_back(std::move(pair));
  }
}

}  // namespace regard
