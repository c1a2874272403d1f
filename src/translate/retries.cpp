#include "translate/retries.h"

#include <algorithm>

#include "text/typeset/informal.h"

namespace regard {
namespace {

constexpr std::size_t kLongestLabel = 4;  // in words
constexpr std::size_t kLongestBriefSentence = 2;
constexpr int kCarefulBeam = 4;

// Its runners-up are wanted too, in case the best has a flaw.
Strategy with_care(Strategy strategy) {
  strategy.beam = std::max(strategy.beam, kCarefulBeam);
  strategy.prune = false;
  return strategy;
}

}  // namespace

Strategy first_strategy(const Passage& sentence, const TextContext& context) {
  std::size_t words = 0;
  for (const Range gap : sentence.gaps()) words += words_of(gap.of(sentence.text)).size();
  words += std::ranges::count_if(sentence.literals, [](const Literal& literal) {
    return !literal.decoy.empty() ||
           (!literal.spelling.empty() && !literal.translatable && has_letter(literal.spelling));
  });
  const bool print = reads_as_print(sentence.text);
  // A few words give the model little to go on, and searching them costs little.
  const bool brief = words <= (print ? kLongestBriefSentence : kLongestLabel);
  Strategy strategy{.beam = context.beam};
  if (brief && !context.source.closed()) strategy = with_care(strategy);
  if (brief && (print || words == 1)) {
    strategy.prefix = context.profile.short_text_prefix;
  } else if (!print) {
    strategy.prefix = context.profile.phrase_prefix;
  }
  return strategy;
}

std::vector<Strategy> retries(const Draft& draft, const Strategy& strategy,
                              const TextContext& context) {
  if (context.source.closed()) return {};
  const auto with_style = [](Strategy changed, StandInStyle style) {
    changed.stand_ins = style;
    return changed;
  };
  const Strategy careful = with_care(strategy);
  Strategy relabelled = strategy;
  const Profile& profile = context.profile;
  relabelled.prefix = strategy.prefix == profile.short_text_prefix ? profile.phrase_prefix
                                                                   : profile.short_text_prefix;

  switch (draft.flaw) {
    case Flaw::none:
    case Flaw::cut:
    case Flaw::fact:
      return {};
    case Flaw::copied:
      return {relabelled};
    case Flaw::literal:
      return {with_style(strategy, StandInStyle::brackets),
              with_style(strategy, StandInStyle::letters),
              with_style(careful, StandInStyle::numbers)};
    case Flaw::number_added:
      return {with_style(strategy, StandInStyle::brackets), careful, relabelled};
    default:
      return {relabelled, careful};
  }
}

}  // namespace regard
