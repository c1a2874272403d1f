// A source of which only some segments are translated, and from whose output parts are then cut.
#pragma once

#include "documents/update/merge.h"

namespace regard {

class Rendering {
 public:
  Rendering(const Format& format, std::string content, const Languages& languages,
            const ReadSettings& settings = {});

  const std::vector<Source>& all() const { return document_->segments(); }
  // The stretches of the file that translation may change, in order.
  const std::vector<Written::Edit>& edits() const { return edits_; }
  std::vector<std::size_t> segments_in(Range bytes) const;

  std::vector<std::string_view> sentences_in(std::span<const std::size_t> segments) const;
  // For a record: none unless there are more sentences than segments.
  std::vector<std::uint64_t> sentence_hashes(std::span<const std::size_t> segments) const;

  void want(std::size_t segment);
  // Gives the segment the words of one in an earlier output, with this source's markup. False if
  // they have no place for one of its placeholders.
  bool carry(std::size_t segment, const Rendering& earlier, const Source& words,
             std::size_t earlier_segment, Origin origin = Origin::model);

  const std::vector<Source>& wanted() const { return wanted_; }
  // Segments that are neither wanted nor carried stay as they are.
  std::vector<Translation> with(std::span<const Translation> of_wanted) const;
  Written write(std::span<const Translation> of_wanted) const;

 private:
  std::vector<std::string> markup_of(std::size_t segment, bool spans) const;

  std::unique_ptr<Document> document_;
  std::string language_;
  std::vector<Translation> translations_;
  std::vector<Written::Edit> edits_;
  std::vector<Source> wanted_;
  std::vector<std::size_t> wanted_indices_;
};

// What the source's `bytes`, which cut no edit, have become.
std::string_view part_of(const Written& written, Range bytes);

// What people wrote for single sentences of blocks that have changed, so that a corrected sentence
// outlasts a change to its neighbour.
class CorrectedSentences {
 public:
  void add(std::span<const std::uint64_t> sources, std::span<const std::string_view> translations);
  // Adds those among `sentences` to `pairs`, and says whether there were any.
  bool recall(std::span<const std::string_view> sentences, std::vector<TextPair>& pairs) const;
  bool empty() const { return by_source_.empty(); }

 private:
  std::map<std::uint64_t, std::string_view> by_source_;
};

// Adds each segment of the source with its translation, if they are as many.
void pair_up(const Rendering& source, std::span<const std::size_t> segments,
             const Rendering& output, std::span<const std::size_t> translations,
             std::vector<TextPair>& pairs);

}  // namespace regard
