#include "formats/markdown/masks.h"

#include <algorithm>

#include "base/ascii.h"

namespace regard {

std::size_t Masks::add_island(Range bytes, Role role, std::string_view name) {
  check_part_count(islands_.size(), "pieces of markup");
  islands_.push_back({bytes, role, std::string(name)});
  return overwrite(bytes, "", kInert);
}

std::size_t Masks::overwrite(Range bytes, std::string_view start, char filling) {
  std::fill_n(markdown.data() + bytes.begin, bytes.size(), filling);
  std::ranges::copy(start.substr(0, bytes.size()), markdown.data() + bytes.begin);
  return bytes.end;
}

// A processing instruction is the one block of HTML that can end on its first line.
std::size_t Masks::mask_html(Range bytes, bool is_block) {
  if (bytes.size() < 4) return overwrite(bytes, is_block ? "<p>" : "<x>");
  overwrite(bytes, is_block ? "<?" : "<x");
  return overwrite({bytes.end - 2, bytes.end}, is_block ? "?>" : " >");
}

std::span<const Masks::Island> Masks::islands_in(Range bytes) const {
  const auto from = [&](std::size_t position) {
    return std::ranges::partition_point(
        islands_, [&](const Island& island) { return island.bytes.begin < position; });
  };
  return {from(bytes.begin), from(bytes.end)};
}

bool Masks::starts_line(std::size_t position) const {
  while (position > 0 && is_one_of(file[position - 1], kLinePrefix)) --position;
  return position == 0 || is_one_of(file[position - 1], "\r\n");
}

bool Masks::ends_line(std::size_t position) const {
  position = skip_over(file, position, kBlanks);
  return position == file.size() || is_one_of(file[position], "\r\n");
}

std::size_t Masks::find(const std::string& text, std::size_t position) {
  const auto [entry, is_new] = searched_.try_emplace(text);
  Range& known = entry->second;
  if (is_new || position < known.begin || position > known.end)
    known = {position, file.find(text, position)};
  return known.end;
}

}  // namespace regard
