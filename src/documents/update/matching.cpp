#include "documents/update/matching.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

namespace regard {
namespace {

using Indices = std::span<const int>;

constexpr std::size_t kMostComparisons = 4 << 20;
constexpr float kSurelyTheSame = 0.6F;  // a likeness that chance all but never gives

// A patience diff, whose leftovers are aligned by likeness.
class Matcher {
 public:
  Matcher(std::span<const Digest> before, std::span<const Digest> after)
      : before_(before), after_(after), matches_(after.size(), kUnmatched), taken_(before.size()) {}

  std::vector<int> run() && {
    std::vector<int> all(std::max(before_.size(), after_.size()));
    std::iota(all.begin(), all.end(), 0);
    const Indices earlier = Indices(all).first(before_.size());
    const Indices later = Indices(all).first(after_.size());
    match_equal(earlier, later);
    for (const Gap& gap : gaps_) {
      const Gap left = unmatched(gap.earlier, gap.later);
      align(left.earlier, left.later);
    }
    match_moved_and_changed(unmatched(earlier, later));
    return std::move(matches_);
  }

 private:
  struct Gap {
    std::vector<int> earlier;
    std::vector<int> later;
  };

  void link(int earlier, int later) {
    matches_[later] = earlier;
    taken_[earlier] = true;
  }

  Gap unmatched(Indices earlier, Indices later) const {
    Gap gap;
    std::ranges::copy_if(earlier, std::back_inserter(gap.earlier),
                         [&](int i) { return !taken_[i]; });
    std::ranges::copy_if(later, std::back_inserter(gap.later),
                         [&](int i) { return matches_[i] == kUnmatched; });
    return gap;
  }

  // For each of `later`, the position in `earlier` of its equal, if both are the only ones.
  std::vector<int> unique_matches(Indices earlier, Indices later) const {
    struct Seen {
      int earlier = 0, later = 0, position = kUnmatched;
    };
    std::unordered_map<std::uint64_t, Seen> seen;
    for (int i = 0; i < std::ssize(earlier); ++i) {
      Seen& entry = seen[before_[earlier[i]].hash];
      ++entry.earlier, entry.position = i;
    }
    for (const int i : later) ++seen[after_[i].hash].later;
    std::vector<int> positions;
    for (const int i : later) {
      const Seen& entry = seen[after_[i].hash];
      positions.push_back(entry.earlier == 1 && entry.later == 1 ? entry.position : kUnmatched);
    }
    return positions;
  }

  // Unique items are anchors, between which others may be unique in their turn.
  void match_equal(Indices all_earlier, Indices all_later) {
    Gap gap = unmatched(all_earlier, all_later);
    const Indices earlier = gap.earlier, later = gap.later;
    const std::vector<int> positions = unique_matches(earlier, later);
    const std::vector<bool> anchors = unmoved(positions);
    if (std::ranges::count(anchors, true) == 0) return gaps_.push_back(std::move(gap));
    for (std::size_t i = 0; i < later.size(); ++i) {
      if (positions[i] != kUnmatched) link(earlier[positions[i]], later[i]);
    }
    for (std::size_t i = 0, from = 0, from_earlier = 0; i <= later.size(); ++i) {
      if (i < later.size() && !anchors[i]) continue;
      const std::size_t to_earlier = i < later.size() ? positions[i] : earlier.size();
      if (i > from && to_earlier > from_earlier) {
        match_equal(earlier.subspan(from_earlier, to_earlier - from_earlier),
                    later.subspan(from, i - from));
      }
      from = i + 1, from_earlier = to_earlier + 1;
    }
  }

  // Even with no word in common, a text in another's place is taken for its correction.
  float score(int earlier, int later) const {
    const Digest &a = before_[earlier], &b = after_[later];
    const float shape = shape_agreement(a, b);
    return a == b ? 5 : 0.6F + 2.5F * likeness(a, b) + (shape < 0 ? 0.9F : 0.5F) * shape;
  }

  // Needleman-Wunsch. A problem that is too large is cut in the middle of both sides.
  void align(Indices earlier, Indices later) {
    const std::size_t rows = earlier.size(), columns = later.size();
    if (rows * columns > kMostComparisons) {
      align(earlier.first(rows / 2), later.first(columns / 2));
      return align(earlier.subspan(rows / 2), later.subspan(columns / 2));
    }
    std::vector<float> table((rows + 1) * (columns + 1));
    const auto best = [&](std::size_t i, std::size_t j) -> float& {
      return table[i * (columns + 1) + j];  // of the items from i and j on
    };
    const auto paired = [&](std::size_t i, std::size_t j) {
      return score(earlier[i], later[j]) + best(i + 1, j + 1);
    };
    for (std::size_t i = rows; i-- > 0;) {
      for (std::size_t j = columns; j-- > 0;) {
        best(i, j) = std::max({paired(i, j), best(i + 1, j), best(i, j + 1)});
      }
    }
    for (std::size_t i = 0, j = 0; i < rows && j < columns;) {
      if (paired(i, j) >= std::max(best(i + 1, j), best(i, j + 1)) - 1e-4F) {
        link(earlier[i++], later[j++]);
      } else {
        ++(best(i + 1, j) >= best(i, j + 1) ? i : j);
      }
    }
  }

  void match_moved_and_changed(const Gap& left) {
    if (left.earlier.empty() || left.earlier.size() * left.later.size() > kMostComparisons) return;
    for (const int later : left.later) {
      const auto closeness = [&](int earlier) {
        return taken_[earlier] ? 0 : likeness(before_[earlier], after_[later]);
      };
      const int nearest = std::ranges::max(left.earlier, {}, closeness);
      if (closeness(nearest) >= kSurelyTheSame) link(nearest, later);
    }
  }

  std::span<const Digest> before_;
  std::span<const Digest> after_;
  std::vector<int> matches_;
  std::vector<bool> taken_;
  std::vector<Gap> gaps_;
};

}  // namespace

std::vector<int> match_versions(std::span<const Digest> before, std::span<const Digest> after) {
  return Matcher(before, after).run();
}

std::vector<int> match_cells(std::span<const Digest> before, std::span<const Digest> after) {
  // A program may have saved equal cells as one.
  std::vector<int> places;
  std::set<std::uint64_t> old;
  for (int i = 0; i < std::ssize(before); ++i) {
    if (old.insert(before[i].hash).second || before.size() == after.size()) places.push_back(i);
  }
  if (places.size() != after.size()) return match_versions(before, after);
  // In a move, a text takes the place of one that in turn takes another's.
  std::set<std::uint64_t> displaced, reused;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (after[i] == before[places[i]] || !old.contains(after[i].hash)) continue;
    displaced.insert(before[places[i]].hash);
    reused.insert(after[i].hash);
  }
  const bool has_moves =
      std::ranges::any_of(reused, [&](std::uint64_t hash) { return displaced.contains(hash); });
  return has_moves ? match_versions(before, after) : places;
}

// The longest increasing subsequence.
std::vector<bool> unmoved(std::span<const int> matches) {
  std::vector<int> ends;  // of the best run of each length
  std::vector<int> previous(matches.size(), kUnmatched);
  for (int i = 0; i < std::ssize(matches); ++i) {
    if (matches[i] == kUnmatched) continue;
    const auto end =
        std::ranges::lower_bound(ends, matches[i], {}, [&](int j) { return matches[j]; });
    if (end != ends.begin()) previous[i] = end[-1];
    (end == ends.end() ? ends.emplace_back() : *end) = i;
  }
  std::vector<bool> kept(matches.size());
  for (int i = ends.empty() ? kUnmatched : ends.back(); i != kUnmatched; i = previous[i]) {
    kept[i] = true;
  }
  return kept;
}

}  // namespace regard
