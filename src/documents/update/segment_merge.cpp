// Files such as Word's, whose programs rewrite every byte at each save. The output is made anew
// from the source, with the words that the old one has for each segment.
#include <algorithm>

#include "documents/update/matching.h"
#include "documents/update/rendering.h"

namespace regard {
namespace {

std::vector<Digest> digests_of(const auto& segments) {
  std::vector<Digest> digests;
  digests.reserve(segments.size());
  for (const auto& segment : segments) digests.push_back(Digest::of(segment.text));
  return digests;
}

// More cells count as words in an output than in a source, since "TVA" may be a correction. These
// are the sorted hashes of the texts that no segment wrote, such as "USD".
std::vector<std::uint64_t> data_among(std::span<const Digest> written, std::span<const int> lines) {
  std::set<std::uint64_t> hashes;
  for (const Digest& text : written) hashes.insert(text.hash);
  for (const int line : lines) {
    if (line != kUnmatched) hashes.erase(written[line].hash);
  }
  return {hashes.begin(), hashes.end()};
}

// The record's first block stands for both whole files and holds those hashes. Each of the others
// stands for a segment.
class SegmentMerge final : public Merge {
 public:
  explicit SegmentMerge(MergeInput input)
      : input_(std::move(input)),
        rendering_(input_.format, input_.source, input_.languages, input_.settings),
        sources_(digests_of(rendering_.all())),
        corrected_(sources_.size()) {
    if (input_.output && !input_.blocks.empty()) read_output();
    std::vector<Digest> before(earlier_.size());
    std::ranges::transform(earlier_, before.begin(), &Earlier::source);
    const std::vector<int> matches = match_versions(before, sources_);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      settle_segment(i, matches[i] == kUnmatched ? nullptr : &earlier_[matches[i]]);
    }
    for (const Earlier& earlier : earlier_) {
      if (earlier.has_successor) continue;
      differences.push_back({0, "removed"});
      ++changes.removed;
      displace(earlier, "its source was removed", "");
    }
    const bool same_source =
        !input_.blocks.empty() && input_.blocks.front().source.hash == stable_hash(input_.source);
    is_current_ = input_.output && same_source && !input_.redo;
    if (is_current_) differences.clear(), displaced.clear();
    if (is_current_) changes = {.corrections = changes.corrections};
    if (!is_current_ && differences.empty()) differences.push_back({0, "changed"});
  }

  const std::vector<Source>& segments() const override {
    static const std::vector<Source> none;
    return is_current_ ? none : rendering_.wanted();
  }

  Merged finish(std::span<const Translation> translations) const override {
    if (is_current_) return {*input_.output, input_.blocks};
    Written fresh = rendering_.write(translations);
    std::vector<Digest> intended = digests_of(rendering_.with(translations));
    for (const auto& [segment, text] : fresh.reworded) intended[segment] = Digest::of(text);
    Merged merged{std::move(fresh.content), {}, std::move(fresh.warnings)};
    merged.blocks.push_back(
        {.source = {stable_hash(input_.source)}, .lines = {{stable_hash(merged.content)}}});
    const std::vector<Digest> written =
        digests_of(input_.format.read(merged.content, in_target(), input_.settings)->segments());
    // A translation may be read back as no segment or as two, so they are matched by their texts.
    const std::vector<int> lines = match_versions(written, intended);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      merged.blocks.push_back({.source = sources_[i],
                               .corrected = corrected_[i],
                               .sentences = rendering_.sentence_hashes({&i, 1})});
      if (lines[i] != kUnmatched) merged.blocks.back().lines = {written[lines[i]]};
    }
    if (input_.format.has_columns) merged.blocks.front().segments = data_among(written, lines);
    return merged;
  }

 private:
  struct Earlier {
    Digest source;
    bool corrected;
    int words = kUnmatched;  // the output's segment
    bool has_successor = false;
    std::vector<std::uint64_t> sentences{};
  };

  Languages in_target() const { return {input_.languages.to, input_.languages.to}; }

  void read_output() {
    reading_output(
        [&] { parsed_.emplace(input_.format, *input_.output, in_target(), input_.settings); });
    needs_backup = input_.blocks.front().lines != std::vector{Digest{stable_hash(*input_.output)}};
    std::vector<Digest> recorded;
    std::vector<std::size_t> owners;
    for (const Block& block : std::span(input_.blocks).subspan(1)) {
      std::ranges::copy(block.lines, std::back_inserter(recorded));
      owners.resize(recorded.size(), earlier_.size());
      earlier_.push_back({.source = block.source,
                          .corrected = block.corrected,
                          .sentences = block.sentences.empty() ? std::vector{block.source.hash}
                                                               : block.sentences});
    }
    const std::vector<std::uint64_t>& data = input_.blocks.front().segments;
    std::vector<Digest> found;
    std::vector<int> places;
    for (int i = 0; i < std::ssize(parsed_->all()); ++i) {
      const Digest digest = Digest::of(parsed_->all()[i].text);
      if (std::ranges::binary_search(data, digest.hash)) continue;
      found.push_back(digest);
      places.push_back(i);
    }
    const std::vector<int> matches =
        input_.format.has_columns ? match_cells(recorded, found) : match_versions(recorded, found);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (matches[i] == kUnmatched) {
        // If nobody has saved the file, it is a cell that only reads as prose in translation.
        displace({{}, needs_backup, places[i]}, "the source has no paragraph for it", "");
        continue;
      }
      Earlier& owner = earlier_[owners[matches[i]]];
      owner.words = places[i];
      surprises += found[i] != recorded[matches[i]] ? 1 : 0;
      owner.corrected = owner.corrected || found[i] != recorded[matches[i]];
    }
    surprises += needs_backup ? 1 : 0;
    edited = needs_backup || std::ranges::any_of(earlier_, &Earlier::corrected);
  }

  void settle_segment(std::size_t index, Earlier* earlier) {
    const Source& source = rendering_.all()[index];
    if (earlier) earlier->has_successor = true;
    if (earlier && earlier->source == sources_[index] && earlier->words != kUnmatched &&
        (earlier->corrected || !input_.redo) &&
        rendering_.carry(index, *parsed_, parsed_->all()[earlier->words], earlier->words,
                         earlier->corrected ? Origin::memory : Origin::both)) {
      corrected_[index] = earlier->corrected;
      changes.corrections += earlier->corrected ? 1 : 0;
      if (earlier->corrected)
        corrections.push_back({source.text, parsed_->all()[earlier->words].text});
      return;
    }
    rendering_.want(index);
    differences.push_back({source.line, earlier ? "changed" : "new"});
    ++(earlier ? changes.changed : changes.added);
    if (!earlier || !earlier->corrected || earlier->words == kUnmatched) return;
    displace(*earlier, "its source changed", source.text);
    const auto words = static_cast<std::size_t>(earlier->words);
    CorrectedSentences sentences;
    sentences.add(earlier->sentences, parsed_->sentences_in({&words, 1}));
    corrected_[index] = sentences.recall(rendering_.sentences_in({&index, 1}), corrections);
  }

  void displace(const Earlier& earlier, const char* why, const std::string& new_source) {
    if (!earlier.corrected || earlier.words == kUnmatched) return;
    displaced.push_back({earlier.source.hash, why, parsed_->all()[earlier.words].text, new_source});
  }

  MergeInput input_;
  Rendering rendering_;
  std::vector<Digest> sources_;
  std::vector<bool> corrected_;
  std::optional<Rendering> parsed_;  // the output
  std::vector<Earlier> earlier_;
  bool is_current_ = false;  // then the output stays as it is, with all that was done to it
};

}  // namespace

std::unique_ptr<Merge> merge_segments(MergeInput input) {
  return std::make_unique<SegmentMerge>(std::move(input));
}

}  // namespace regard
