// Documents that are read from top to bottom. The output is merged as text, block by block, so
// whatever a person did to a block stays: its words, its links, its line breaks.
#include <algorithm>

#include "base/ascii.h"
#include "documents/update/matching.h"
#include "documents/update/rendering.h"
#include "documents/update/text_lines.h"

namespace regard {
namespace {

// The lines that one segment runs over, or lines in a row that hold no segment.
struct SourceBlock : Lines {
  Block block;  // for the record, without the output's lines
  int line = 0;
  std::vector<std::size_t> segments{};
  int earlier = kUnmatched;            // the recorded block that it is, or replaces
  bool kept = false;                   // the output's text for that block stays
  std::optional<std::string> moved{};  // the text for it, from another file
};

std::vector<SourceBlock> find_blocks(const Format& format, std::string_view source,
                                     const Rendering& rendering) {
  const std::vector<Lines> lines = split_lines(format, source);
  auto edit = rendering.edits().begin();
  const auto is_crossed = [&](Range gap) {
    while (edit != rendering.edits().end() && edit->source.end <= gap.begin) ++edit;
    return edit != rendering.edits().end() && edit->source.begin < gap.end;
  };
  // A cue's number stands alone, since it changes with every cue that is added before it.
  const auto is_bare = [&](Range text) {
    return rendering.segments_in(text).empty() && skip_over(source, text.begin, kDigits) < text.end;
  };
  std::vector<SourceBlock> blocks;
  int line = 1;
  for (std::size_t first = 0, end = 1; first < lines.size(); first = end++) {
    while (end < lines.size() && (is_crossed(lines[end].gap) ||
                                  (!lines[end].opens_paragraph(source) &&
                                   is_bare(lines[end - 1].text) && is_bare(lines[end].text)))) {
      ++end;
    }
    const std::span own = std::span(lines).subspan(first, end - first);
    const Lines whole{own.front().gap, {own.front().text.begin, own.back().text.end}};
    Block block{Digest::of(whole.text.of(source), whole.opens_paragraph(source)), own.size(),
                whole.line_ends(source)};
    block.source.hash = hash_of_lines(own, source);
    blocks.push_back({whole, std::move(block), line + static_cast<int>(whole.line_ends(source)),
                      rendering.segments_in(whole.text)});
    for (const std::size_t segment : blocks.back().segments) {
      blocks.back().block.segments.push_back(stable_hash(rendering.all()[segment].text));
    }
    blocks.back().block.sentences = rendering.sentence_hashes(blocks.back().segments);
    for (const Lines& each : own) line += static_cast<int>(each.line_ends(source));
  }
  return blocks;
}

class TextMerge final : public Merge {
 public:
  explicit TextMerge(MergeInput input)
      : input_(std::move(input)),
        resaved_(input_.output && input_.format.saved_like
                     ? saved_like(*input_.output, input_.source)
                     : ""),
        output_(!resaved_.empty() ? resaved_
                : input_.output   ? *input_.output
                                  : std::string_view()),
        rendering_(input_.format, input_.source, input_.languages, input_.settings),
        blocks_(find_blocks(input_.format, input_.source, rendering_)) {
    read_output();
    match_sources();
  }

  void offer(MovedBlocks& moved) const override {
    for (const Earlier& earlier : earlier_) {
      if (!earlier.block.corrected || earlier.kept || earlier.is_mixed || earlier.runs.empty())
        continue;
      moved.offered.emplace(std::pair(&input_.format, earlier.block.source.hash),
                            words_of(earlier));
    }
  }

  void settle(MovedBlocks& moved) override {
    find_words();
    const std::vector<bool> in_order = unmoved(matches());
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      SourceBlock& block = blocks_[i];
      if (!block.kept) {
        renew(block, moved);
      } else if (!in_order[i] || earlier_[block.earlier].block.line_ends != block.block.line_ends) {
        differences.push_back({block.line, "moved"});
      }
      if (block.kept && block.block.corrected) keep_correction(block);
    }
    for (const Earlier& earlier : earlier_) {
      if (!earlier.kept) retire(earlier);
      if (earlier.kept && blocks_.empty() && !earlier.runs.empty())
        displaced.push_back({0, "its whole source is gone", words_of(earlier)});
    }
    if (is_line_for_line() && input_.output && differences.empty() &&
        finish({}).content != output_) {
      differences.push_back({0, "spaced differently"});
    }
  }

  const std::vector<Source>& segments() const override { return rendering_.wanted(); }
  Merged finish(std::span<const Translation> translations) const override;

 private:
  // A file that cannot be read stays as it is, and is reported when it is merged.
  std::string saved_like(std::string file, std::string_view model) const {
    error_of([&] { file = input_.format.saved_like(file, model); });
    return file;
  }

  // A recorded block, with the output's lines for it as they are today.
  struct Earlier {
    Block block;
    std::vector<int> runs{};
    int successor = kUnmatched;
    bool kept = false;
    bool is_mixed = false;    // its lines hold another block's words too, and cannot be reused
    std::size_t carried = 0;  // segments whose words went into a new block
  };
  // The output's words for a segment whose block has changed around it.
  struct Words {
    Earlier* earlier;
    Source text;
    std::size_t segment;
  };
  class Writer;

  // Then blank lines and line ends are always the source's.
  bool is_line_for_line() const { return input_.format.streaming == Streaming::by_line; }

  void read_output() {
    runs_ = find_runs(input_.format, output_, input_.blocks);
    for (const Block& block : input_.blocks) earlier_.push_back({block});
    for (Earlier& earlier : earlier_) earlier.block.lines.clear();
    for (int i = 0; i < std::ssize(runs_); ++i) {
      if (runs_[i].block == kUnmatched) {
        runs_[i].block = static_cast<int>(earlier_.size());
        earlier_.push_back({{.corrected = true}});
      }
      Earlier& owner = earlier_[runs_[i].block];
      owner.runs.push_back(i);
      std::ranges::copy(runs_[i].digests, std::back_inserter(owner.block.lines));
    }
    for (std::size_t i = 0; i < earlier_.size(); ++i) {
      Block& block = earlier_[i].block;
      const bool is_as_recorded = i < input_.blocks.size() && block.lines == input_.blocks[i].lines;
      block.corrected = block.corrected || !is_as_recorded;
      surprises += is_as_recorded ? 0 : 1;
      earlier_[i].kept = block.is_addition();
      edited = edited || (block.corrected && !block.lines.empty());
    }
    for (int i = 0; i < std::ssize(input_.blocks); ++i) {
      for (const int step : {1, -1}) {
        if (has_joined(i, step)) earlier_[i].block.joined = step;
      }
    }
  }

  // The nearest block on one side that the output has, or kUnmatched.
  int neighbour(int index, int step) const {
    do {
      index += step;
    } while (index >= 0 && index < std::ssize(input_.blocks) && earlier_[index].runs.empty());
    return index < std::ssize(input_.blocks) ? index : kUnmatched;
  }

  // Whether the block has just gone, and its words are found in its neighbour.
  bool has_joined(int index, int step) const {
    if (!earlier_[index].runs.empty() || input_.blocks[index].lines.empty()) return false;
    const int other = neighbour(index, step);
    if (other == kUnmatched || earlier_[other].block.lines == input_.blocks[other].lines)
      return false;
    return std::ranges::any_of(earlier_[other].block.lines, [&](const Digest& line) {
      return likeness(line, input_.blocks[index].lines.front()) > kLikenessOfAPart;
    });
  }

  void match_sources() {
    // A merge in git may leave two records of one block, of which the output has only one.
    std::multiset<std::uint64_t> surplus;
    for (const Earlier& earlier : earlier_) {
      if (!earlier.runs.empty()) surplus.insert(earlier.block.source.hash);
    }
    std::multiset<std::uint64_t> wanted;
    std::vector<Digest> before, after;
    for (const SourceBlock& block : blocks_) {
      after.push_back(block.block.source);
      wanted.insert(block.block.source.hash);
    }
    std::vector<int> indices;
    for (int i = 0; i < std::ssize(earlier_); ++i) {
      const Digest& source = earlier_[i].block.source;
      const bool is_double =
          earlier_[i].runs.empty() && surplus.count(source.hash) >= wanted.count(source.hash);
      if (earlier_[i].block.is_addition() || is_double) continue;
      before.push_back(source);
      indices.push_back(i);
    }
    const std::vector<int> found = match_versions(before, after);
    for (int i = 0; i < std::ssize(blocks_); ++i) {
      if (found[i] == kUnmatched) continue;
      SourceBlock& block = blocks_[i];
      Earlier& earlier = earlier_[block.earlier = indices[found[i]]];
      earlier.successor = i;
      const bool is_same = earlier.block.source == block.block.source;
      const bool has_same_words =
          !block.segments.empty() && earlier.block.segments == block.block.segments;
      block.kept = earlier.kept = earlier.runs.empty()
                                      ? (is_same || has_same_words) && !is_line_for_line()
                                      : is_same && (earlier.block.corrected || !input_.redo);
      block.block.corrected = block.kept && earlier.block.corrected;
      block.block.joined = block.kept ? earlier.block.joined : 0;
    }
    for (int i = 0; i < std::ssize(input_.blocks); ++i) {
      const int side = earlier_[i].block.joined;
      if (!earlier_[i].kept && side != 0 && neighbour(i, side) != kUnmatched)
        give_up(earlier_[neighbour(i, side)]);
    }
    for (int i = 0; i < std::ssize(input_.blocks); ++i) {
      if (earlier_[i].kept || !earlier_[i].block.corrected || earlier_[i].runs.empty()) continue;
      for (const int step : {-1, 1}) restore_deleted(i + step, step);
    }
  }

  // Blocks that are missing beside a corrected one may have been joined to it, and go when it does.
  void restore_deleted(int index, int step) {
    for (; index >= 0 && index < std::ssize(input_.blocks) && earlier_[index].runs.empty();
         index += step) {
      give_up(earlier_[index]);
    }
  }

  // The block is translated again, although its own source is the same.
  void give_up(Earlier& earlier) {
    if (earlier.successor == kUnmatched) return;
    SourceBlock& block = blocks_[earlier.successor];
    earlier.kept = block.kept = block.block.corrected = false;
    earlier.is_mixed = true;
    block.block.joined = 0;
  }

  std::vector<int> matches() const {
    std::vector<int> earlier(blocks_.size());
    std::ranges::transform(blocks_, earlier.begin(), &SourceBlock::earlier);
    return earlier;
  }

  std::string words_of(const Earlier& earlier) const {
    std::string words;
    for (const int i : earlier.runs) {
      words.append(words.empty() ? "" : runs_[i].gap.of(output_)).append(runs_[i].text.of(output_));
    }
    return words;
  }

  // Empty if the output can no longer be parsed, which does not keep its text from being merged.
  std::vector<std::size_t> output_segments(const Earlier& earlier) {
    if (!std::exchange(output_read_, true)) {
      const std::string& language = input_.languages.to;
      error_of([&] {
        parsed_.emplace(input_.format, std::string(output_), Languages{language, language},
                        input_.settings);
      });
    }
    if (!parsed_ || earlier.is_mixed || earlier.runs.size() != 1) return {};
    const Range text = runs_[earlier.runs.front()].text;
    const auto is_cut = [&](std::size_t at) {
      const auto edit = std::ranges::partition_point(
          parsed_->edits(), [&](const Written::Edit& each) { return each.source.end <= at; });
      return edit != parsed_->edits().end() && edit->source.begin < at;
    };
    return is_cut(text.begin) || is_cut(text.end) ? std::vector<std::size_t>()
                                                  : parsed_->segments_in(text);
  }

  void find_words() {
    for (const SourceBlock& block : blocks_) {
      if (!block.kept) needed_.insert(block.block.segments.begin(), block.block.segments.end());
    }
    for (Earlier& earlier : earlier_) {
      const std::vector<std::uint64_t>& hashes = earlier.block.segments;
      if (!earlier.kept && earlier.block.corrected && !blocks_.empty()) {
        const std::vector<std::size_t> found = output_segments(earlier);
        if (parsed_) sentences_.add(earlier.block.sentence_hashes(), parsed_->sentences_in(found));
      }
      if (earlier.kept || (input_.redo && !earlier.block.corrected) ||
          std::ranges::none_of(hashes, [&](auto hash) { return needed_.contains(hash); })) {
        continue;
      }
      const std::vector<std::size_t> found = output_segments(earlier);
      for (std::size_t i = 0; i < hashes.size() && found.size() == hashes.size(); ++i) {
        words_.emplace(hashes[i], Words{&earlier, parsed_->all()[found[i]], found[i]});
      }
      // A sentence over several cues may read as several in the other language.
      const auto is_plain = [&](std::size_t i) { return parsed_->all()[i].keep.empty(); };
      if (hashes.size() == 1 && found.size() > 1 && std::ranges::all_of(found, is_plain)) {
        Source joined = parsed_->all()[found.front()];
        for (const std::size_t i : std::span(found).subspan(1))
          joined.text += ' ' + parsed_->all()[i].text;
        words_.emplace(hashes.front(), Words{&earlier, std::move(joined), found.front()});
      }
    }
  }

  // Those of the block that this one replaces come first, since a short text may stand twice.
  bool carry(SourceBlock& block, std::size_t index) {
    const auto [first, last] = words_.equal_range(block.block.segments[index]);
    auto found = std::find_if(first, last, [&](const auto& entry) {
      return block.earlier != kUnmatched && entry.second.earlier == &earlier_[block.earlier];
    });
    if (found == last) found = first;
    if (found == last) return false;
    const Words& words = found->second;
    if (!rendering_.carry(block.segments[index], *parsed_, words.text, words.segment)) return false;
    ++words.earlier->carried;
    block.block.corrected = block.block.corrected || words.earlier->block.corrected;
    words_.erase(found);
    return true;
  }

  void renew(SourceBlock& block, MovedBlocks& moved) {
    const bool is_new = block.earlier == kUnmatched;
    differences.push_back({block.line, is_new ? "new" : "changed"});
    const auto found = moved.offered.find({&input_.format, block.block.source.hash});
    if (found != moved.offered.end() && !block.segments.empty()) {
      block.moved = found->second;
      moved.taken.insert(block.block.source.hash);
    }
    block.block.corrected = block.moved.has_value();
    for (std::size_t i = 0; i < block.segments.size() && !block.moved; ++i) {
      if (carry(block, i)) continue;
      rendering_.want(block.segments[i]);
      if (!sentences_.empty() &&
          sentences_.recall(rendering_.sentences_in({&block.segments[i], 1}), corrections))
        block.block.corrected = true;
      ++(is_new ? changes.added : changes.changed);
    }
    changes.corrections += block.block.corrected ? 1 : 0;
  }

  void keep_correction(const SourceBlock& block) {
    ++changes.corrections;
    if (block.segments.empty()) return;
    const std::vector<std::size_t> found = output_segments(earlier_[block.earlier]);
    if (parsed_) pair_up(rendering_, block.segments, *parsed_, found, corrections);
  }

  void retire(const Earlier& earlier) {
    if (earlier.runs.empty()) return;
    const bool is_removed = earlier.successor == kUnmatched;
    const std::size_t left = earlier.block.segments.size() - earlier.carried;
    if (is_removed) differences.push_back({0, "removed"});
    if (is_removed) changes.removed += left;
    if (!earlier.block.corrected) return;
    const bool is_carried = earlier.carried > 0 && left == 0;
    displaced.push_back(
        {earlier.block.source.hash,
         is_carried   ? "the words were kept, with the source's new layout"
         : is_removed ? "its source was removed"
                      : "its source changed",
         words_of(earlier),
         is_removed ? "" : std::string(blocks_[earlier.successor].text.of(input_.source)),
         // A person may have changed a link or an attribute too, and those are the source's again.
         !is_carried || words_of(earlier).find_first_of("/<[{") != kNowhere});
  }

  MergeInput input_;
  std::string resaved_;  // the output, saved as the source is
  std::string_view output_;
  Rendering rendering_;
  std::vector<SourceBlock> blocks_;
  std::vector<Run> runs_;
  std::vector<Earlier> earlier_;
  bool output_read_ = false;
  std::optional<Rendering> parsed_;  // the output
  CorrectedSentences sentences_;
  std::set<std::uint64_t> needed_;
  std::multimap<std::uint64_t, Words> words_;  // by the hash of their source
};

// Goes through the output in its own order, which a person may have changed. A block that is new,
// or that the source has moved, follows the one that it follows in the source.
class TextMerge::Writer {
 public:
  Writer(const TextMerge& merge, Written fresh)
      : merge_(merge),
        fresh_(std::move(fresh)),
        line_end_(line_end_of(merge.output_)),
        spaced_as_source_(merge.runs_.empty() || merge.is_line_for_line()),
        in_place_(unmoved(merge.matches())),
        additions_(merge.blocks_.size() + 1) {
    for (std::size_t i = 0; i < merge.blocks_.size(); ++i) {
      blocks_.push_back(merge.blocks_[i].block);
      in_place_[i] = in_place_[i] && !merge.earlier_[merge.blocks_[i].earlier].runs.empty();
    }
  }

  Merged write() && {
    const std::vector<Run>& runs = merge_.runs_;
    for (int i = 0; i < std::ssize(runs); ++i) {
      const Earlier& earlier = merge_.earlier_[runs[i].block];
      if (earlier.block.is_addition()) {
        add_run(i, runs[i].gap.of(merge_.output_));
        if (i == earlier.runs.front()) additions_[last_ + 1].push_back(earlier.block);
        continue;
      }
      add_followers();
      if (earlier.successor == kUnmatched || !in_place_[earlier.successor]) continue;
      if (i == earlier.runs.front()) {
        add_block(earlier.successor);
        has_followers_ = true;
      } else if (earlier.kept) {
        add_run(i, runs[i].gap.of(merge_.output_));
      }
    }
    add_followers();
    const std::vector<SourceBlock>& source = merge_.blocks_;
    const std::size_t source_end = source.empty() ? 0 : source.back().text.end;
    merged_.content += spaced_as_source_ ? std::string_view(merge_.input_.source).substr(source_end)
                                         : merge_.output_.substr(runs.back().text.end);
    for (std::size_t i = 0; i <= blocks_.size(); ++i) {
      if (i > 0) merged_.blocks.push_back(std::move(blocks_[i - 1]));
      std::ranges::move(additions_[i], std::back_inserter(merged_.blocks));
    }
    merged_.warnings = std::move(fresh_.warnings);
    return std::move(merged_);
  }

 private:
  void add_followers() {
    if (!std::exchange(has_followers_, false)) return;
    while (last_ + 1 < std::ssize(blocks_) && !in_place_[last_ + 1]) add_block(last_ + 1);
  }

  std::string converted(std::string_view text) const {
    return spaced_as_source_ ? std::string(text) : with_line_ends(text, line_end_);
  }

  // Before what used to come first.
  std::string first_gap() const {
    return with_line_ends(merge_.is_line_for_line() ? "\n" : "\n\n", line_end_);
  }

  // The output's own gap, unless the source's has changed or another block now comes before.
  std::string gap_before(const SourceBlock& block) const {
    if (block.earlier != kUnmatched && !spaced_as_source_) {
      const Earlier& earlier = merge_.earlier_[block.earlier];
      if (!earlier.runs.empty() && earlier.runs.front() == last_run_ + 1 &&
          earlier.block.line_ends == block.block.line_ends) {
        return std::string(merge_.runs_[earlier.runs.front()].gap.of(merge_.output_));
      }
    }
    if (merged_.content.empty() != (block.gap.begin == 0))
      return merged_.content.empty() ? "" : first_gap();
    return converted(block.gap.of(merge_.input_.source));
  }

  void add_run(int index, std::string_view gap) {
    const bool was_first = index == 0 && !merged_.content.empty();
    merged_.content.append(was_first ? first_gap() : gap);
    merged_.content.append(merge_.runs_[index].text.of(merge_.output_));
    last_run_ = index;
  }

  void add_block(int index) {
    const SourceBlock& block = merge_.blocks_[index];
    const Earlier* earlier =
        block.earlier == kUnmatched ? nullptr : &merge_.earlier_[block.earlier];
    last_ = index;
    if (block.kept && earlier->runs.empty()) return;  // a person deleted it
    const std::string gap = gap_before(block);
    last_run_ = earlier && !earlier->runs.empty() ? earlier->runs.front() : kNoRun;
    std::vector<Digest>& lines = blocks_[index].lines;
    std::string text;
    if (block.kept) {
      text = in_place_[index] ? merge_.runs_[last_run_].text.of(merge_.output_)
                              : merge_.words_of(*earlier);
      lines = earlier->block.lines;
    } else {
      text = converted(block.moved ? *block.moved : part_of(fresh_, block.text));
      lines = digests_of(split_lines(merge_.input_.format, text), text);
    }
    if (!lines.empty()) {
      lines.front().set_after_blank(merged_.content.empty() ||
                                    Lines{{0, gap.size()}, {}}.line_ends(gap) > 1);
    }
    merged_.content.append(gap).append(text);
  }

  static constexpr int kNoRun = -2;

  const TextMerge& merge_;
  Written fresh_;
  std::string_view line_end_;
  bool spaced_as_source_;
  std::vector<bool> in_place_;
  std::vector<Block> blocks_;                  // one for each of the source's
  std::vector<std::vector<Block>> additions_;  // before each of those, and after the last
  Merged merged_;
  int last_ = -1;      // the source's block that was written last
  int last_run_ = -1;  // the run of the output that it is, or replaces
  bool has_followers_ = true;
};

Merged TextMerge::finish(std::span<const Translation> translations) const {
  Merged merged = Writer(*this, rendering_.write(translations)).write();
  if (!resaved_.empty()) merged.content = saved_like(std::move(merged.content), *input_.output);
  return merged;
}

}  // namespace

std::unique_ptr<Merge> merge_text(MergeInput input) {
  return std::make_unique<TextMerge>(std::move(input));
}

}  // namespace regard
