#include "translate/memory/reuse.h"

#include <algorithm>
#include <numeric>

#include "base/unicode.h"

namespace regard {

std::optional<std::vector<Range>> find_kept(const Source& source, std::string_view target) {
  const auto is_marker = [&](Range part) { return part.of(source.text) == kMarker; };
  if (std::ranges::count_if(source.keep, is_marker) > 1) return std::nullopt;
  // The longest first, since "%1" is also the start of "%10".
  std::vector<std::size_t> order(source.keep.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](auto i) { return source.keep[i].size(); });
  std::string rest(target);
  std::vector<Range> places(order.size());
  for (const std::size_t i : order) {
    const std::string_view part = source.keep[i].of(source.text);
    const std::size_t at = rest.find(part);
    if (at == std::string::npos) return std::nullopt;
    places[i] = {at, at + part.size()};
    rest.replace(at, part.size(), part.size(), '\0');
  }
  return places;
}

}  // namespace regard
