#include <algorithm>
#include <map>

#include "base/ascii.h"
#include "formats/office/runs.h"
#include "text/patterns.h"

namespace regard {

void RunsReader::add_text(Range text, std::size_t end, std::string format, bool is_contained,
                          bool keeps_space) {
  const Range open = take(text.begin);
  items_.push_back({{Role::word, take(text.end)}, true, std::move(format), is_contained});
  paragraph_.texts.push_back({{open, take(end)}, keeps_space});
}

void RunsReader::add_to(SplicedDocument& document, int line) && {
  Pieces pieces;
  for (auto begin = items_.begin(); begin != items_.end();) {
    const auto end = std::find_if(begin + 1, items_.end(), [](const Item& item) {
      return item.piece.role == Role::boundary;
    });
    add_pieces({begin, end}, pieces);
    begin = end;
  }
  const auto runs = std::make_shared<ParagraphRuns>(std::move(paragraph_));
  for (std::vector<Piece>& run : pieces.take_runs()) {
    const std::size_t i = document.extract_segment(std::move(run), kRunText, line);
    document.add_edit(
        runs->with_tags(document.skeleton(i).bytes), [&document, runs, i](Splice& splice) {
          write_runs(splice, document.bytes(), *runs, document.skeleton(i), splice.parts_of(i));
        });
  }
}

std::string RunsReader::commonest_format(std::span<const Item> items) {
  std::map<std::string, std::size_t> sizes{{"", 0}};
  for (const Item& item : items) {
    if (item.is_text && !item.is_contained) sizes[item.format] += item.piece.bytes.size();
  }
  return std::ranges::max_element(sizes, {}, [](const auto& size) { return size.second; })->first;
}

// The last text that has the first item's format, with nothing but marks between.
std::size_t RunsReader::end_of_format(std::span<const Item> items) {
  std::size_t last = 0;
  for (std::size_t i = 1; i < items.size(); ++i) {
    if (items[i].is_text && items[i].format == items[0].format) {
      last = i;
    } else if (items[i].is_text ||
               (items[i].piece.role != Role::mark && items[i].piece.role != Role::word)) {
      break;
    }
  }
  return last;
}

void RunsReader::add_pieces(std::span<const Item> items, Pieces& pieces) {
  static const RE2 raised(R"(vertAlign|baseline="-?[1-9])");
  const std::string plain = commonest_format(items);
  std::size_t span_end = kNowhere;
  std::string_view span_name;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Range bytes = items[i].piece.bytes;
    if (!items[i].is_text) {
      pieces.add(items[i].piece);
      continue;
    }
    if (span_end == kNowhere && items[i].format != plain) {
      span_end = i + end_of_format(items.subspan(i));
      span_name = has_match(items[i].format, raised) ? "sup" : "";
      pieces.add(Role::open, {bytes.begin, bytes.begin}, span_name);
    }
    paragraph_.slots.push_back({bytes.begin, span_end == kNowhere});
    pieces.add(Role::mark, {bytes.begin, bytes.begin});
    add_words(bytes, pieces);
    if (span_end == i) {
      span_end = kNowhere;
      pieces.add(Role::close, {bytes.end, bytes.end}, span_name);
    }
  }
}

void RunsReader::add_words(Range bytes, Pieces& pieces) const {
  static const RE2 line_end(R"(((?:_x000[Dd]_|&#13;|\r)*(?:\n|&#10;|_x000[AaDd]_)))");
  for (re2::StringPiece found; shows_line_ends_ && has_match(bytes.of(file_), line_end, &found);) {
    const Range gap = range_in(file_, found);
    add_text_with_references(pieces, file_, {bytes.begin, gap.begin});
    pieces.add(Role::forced_line, gap);
    bytes.begin = gap.end;
  }
  add_text_with_references(pieces, file_, bytes);
}

}  // namespace regard
