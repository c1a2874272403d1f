#include "documents/update/entries.h"

#include <algorithm>

namespace regard {

Entries::Entries(const MergeInput& input, Merge& merge) : merge_(merge), input_(input) {
  for (const Block& block : input.blocks) {
    if (block.segments.size() == 1 && block.lines.size() == 1)
      recorded_.emplace(block.segments.front(), &block);
  }
}

Entries::Verdict Entries::judge(std::string_view key, std::optional<std::string_view> source,
                                std::optional<std::string_view> output) const {
  if (!output) return {Fate::added, false, 0};
  // A merge in git may leave two records of one key.
  const auto [first, last] = recorded_.equal_range(stable_hash(key));
  const auto fit = [&](const auto& entry) {
    return std::pair(entry.second->lines.front().hash == stable_hash(*output),
                     source && entry.second->source.hash == stable_hash(*source));
  };
  merge_.surprises +=
      std::any_of(first, last, [&](const auto& each) { return fit(each).first; }) ? 0 : 1;
  if (first == last) return {source ? Fate::kept : Fate::foreign, true, 0};
  const auto& best = *std::ranges::max_element(first, last, {}, fit);
  const auto [same_output, same_source] = fit(best);
  const bool is_persons = best.second->corrected || !same_output;
  const Fate fate = !source ? (input_.removes ? Fate::removed : Fate::foreign)
                    : same_source && (is_persons || !input_.redo) ? Fate::kept
                                                                  : Fate::changed;
  return {fate, is_persons, best.second->source.hash, best.second->sentences};
}

void Entries::count(Fate fate, bool is_persons, int line, std::size_t segments) const {
  Changes& changes = merge_.changes;
  merge_.edited = merge_.edited || is_persons;
  if (fate == Fate::kept) changes.corrections += is_persons ? 1 : 0;
  if (fate == Fate::kept || fate == Fate::foreign) return;
  const bool is_added = fate == Fate::added, is_removed = fate == Fate::removed;
  (is_added ? changes.added : is_removed ? changes.removed : changes.changed) += segments;
  merge_.differences.push_back({line, is_added ? "new" : is_removed ? "removed" : "changed"});
}

Block Entries::block_for(std::string_view key, std::string_view source, std::string_view output,
                         bool is_persons) {
  return {.source = {stable_hash(source)},
          .corrected = is_persons,
          .segments = {stable_hash(key)},
          .lines = {{stable_hash(output)}}};
}

}  // namespace regard
