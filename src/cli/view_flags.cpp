#include "cli/view_flags.h"

#include <unistd.h>

#include <algorithm>

#include "base/environment.h"

namespace regard {

std::vector<Flag> HeadFlags::before(const std::vector<Flag>& flags) {
  std::vector<std::string> kinds;
  kinds.reserve(kAttentionKinds.size());
  for (const AttentionKind kind : kAttentionKinds) kinds.emplace_back(kind_name(kind));
  // Any number passes here, since only the model knows the range that an error should give.
  constexpr int kAny = std::numeric_limits<int>::min();
  std::vector<Flag> all{
      {"--kind", "KIND", "Encoder self-attention, masked decoder attention, or encoder-decoder",
       &kind_, Suggest::nothing, kinds},
      {"--layer", "L", "The layer, from 0", &layer_, Suggest::nothing, {}, kAny},
      {"--head", "H", "The head, from 0", &head_, Suggest::nothing, {}, kAny}};
  all.insert(all.end(), flags.begin(), flags.end());
  return all;
}

HeadChoice HeadFlags::choice() const {
  HeadChoice choice{std::nullopt, layer_, head_};
  for (const AttentionKind kind : kAttentionKinds) {
    if (kind_name(kind) == kind_) choice.kind = kind;
  }
  return choice;
}

TerminalStyle output_style(bool is_terminal) {
  if (!is_terminal) return {};
  constexpr int kFewestColumns = 40;
  return {std::max(kFewestColumns, terminal_columns(STDOUT_FILENO)),
          !environment("NO_COLOR") && environment("TERM") != "dumb"};
}

}  // namespace regard
