#include "documents/update/text_lines.h"

#include <algorithm>

#include "base/ascii.h"
#include "documents/update/matching.h"

namespace regard {
namespace {

bool opens_block(const Format& format, std::string_view line, std::size_t at) {
  const std::string_view name = line.substr(at + 1, 16);
  return is_listed(ascii_lower(name.substr(0, name.find_first_of(" \t>"))), format.block_tags);
}

}  // namespace

std::size_t Lines::line_ends(std::string_view file) const {
  const std::string_view bytes = gap.of(file);
  return std::max(std::ranges::count(bytes, '\n'), std::ranges::count(bytes, '\r'));
}

std::vector<Lines> split_lines(const Format& format, std::string_view file) {
  std::vector<Lines> lines;
  const auto add = [&](Range text) {
    lines.push_back({{lines.empty() ? 0 : lines.back().text.end, text.begin}, text});
  };
  for (Range line : find_lines(file)) {
    std::size_t at = without_white_edges(file, line).begin;
    if (without_white_edges(file, line).empty()) continue;
    const std::string_view up_to_end = file.substr(0, line.end);
    while (!format.block_tags.empty() && (at = up_to_end.find('<', at + 1)) != kNowhere) {
      if (opens_block(format, up_to_end, at)) add({std::exchange(line.begin, at), at});
    }
    add(line);
  }
  return lines;
}

std::vector<Digest> digests_of(std::span<const Lines> lines, std::string_view file) {
  std::vector<Digest> digests;
  for (const Lines& line : lines) {
    digests.push_back(Digest::of(line.text.of(file), line.opens_paragraph(file)));
  }
  return digests;
}

std::uint64_t hash_of_lines(std::span<const Lines> lines, std::string_view file) {
  StableHash hash;
  for (const Lines& line : lines) {
    if (&line != lines.data()) hash.add(std::string(line.line_ends(file), '\n'));
    hash.add(line.text.of(file));
  }
  return hash.value();
}

std::vector<Run> find_runs(const Format& format, std::string_view output,
                           std::span<const Block> blocks) {
  std::vector<Digest> recorded;
  std::vector<int> block_of_recorded;
  for (int i = 0; i < std::ssize(blocks); ++i) {
    std::ranges::copy(blocks[i].lines, std::back_inserter(recorded));
    block_of_recorded.resize(recorded.size(), i);
  }
  const std::vector<Lines> lines = split_lines(format, output);
  const std::vector<Digest> digests = digests_of(lines, output);
  const std::vector<int> matches = match_versions(recorded, digests);
  std::vector<int> owners = matches;
  for (int& owner : owners) owner = owner == kUnmatched ? owner : block_of_recorded[owner];

  // An added line goes with its neighbour in the paragraph, the one above if there is one. So does
  // a paragraph that was split off from a block: the block has changed, and had such words.
  std::set<int> changed;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (matches[i] != kUnmatched && recorded[matches[i]] != digests[i]) changed.insert(owners[i]);
  }
  const auto share_owner = [&](std::size_t added, std::size_t neighbour) {
    const auto is_like = [&](const Digest& line) {
      return likeness(line, digests[added]) > kLikenessOfAPart;
    };
    const int owner = owners[neighbour];
    if (owners[added] == kUnmatched &&
        (!lines[std::max(added, neighbour)].opens_paragraph(output) ||
         (changed.contains(owner) && std::ranges::any_of(blocks[owner].lines, is_like)))) {
      owners[added] = owner;
    }
  };
  for (std::size_t i = 1; i < lines.size(); ++i) share_owner(i, i - 1);
  for (std::size_t i = lines.size(); i-- > 1;) share_owner(i - 1, i);

  std::vector<Run> runs;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (runs.empty() || runs.back().block != owners[i]) runs.push_back({lines[i], owners[i], {}});
    runs.back().text.end = lines[i].text.end;
    runs.back().digests.push_back(digests[i]);
  }
  return runs;
}

bool text_is_as_recorded(const Format& format, std::string_view source, std::string_view output,
                         std::span<const Block> blocks) {
  const std::vector<Lines> source_lines = split_lines(format, source);
  const std::vector<Lines> output_lines = split_lines(format, output);
  std::span<const Lines> unread = source_lines;
  auto written = output_lines.begin();
  for (const Block& block : blocks) {
    if (block.source_lines == 0 || block.source_lines > unread.size() ||
        block.line_ends != unread.front().line_ends(source) ||
        block.source.hash != hash_of_lines(unread.first(block.source_lines), source)) {
      return false;
    }
    unread = unread.subspan(block.source_lines);
    for (const Digest& line : block.lines) {
      if (written == output_lines.end() || line.hash != stable_hash(written++->text.of(output)))
        return false;
    }
  }
  return unread.empty() && written == output_lines.end();
}

}  // namespace regard
