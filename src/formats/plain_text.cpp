// Plain text, in which a hard-wrapped paragraph is read as running text. Lines are joined only on
// evidence: they fill a common width, and their sentences run on.
#include <algorithm>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/splice/splicer.h"
#include "text/language.h"
#include "text/split/list_marks.h"
#include "text/split/sentences.h"

namespace regard {
namespace {

constexpr Syntax kPlainText{unescaped};
constexpr std::size_t kNarrowestWrap = 20;
constexpr std::size_t kWidestWrap = 160;
// From this width on, several full lines are unlikely to be chance.
constexpr std::size_t kUsualWrap = 55;
// Even breaking, as in fmt(1), and wrapping by eye leave lines a little short.
constexpr double kFullShare = 0.85;

struct TextLine {
  Range bytes;
  Range margin;  // indentation, and the marks of a quotation or a comment
  Range text;    // after the margin and any list mark
  bool is_item;
};

// The end of a list mark and its space at `position`, or `position`.
std::size_t skip_list_mark(std::string_view line, std::size_t position) {
  const CodePoint first = code_point_at(line, position);
  const bool is_bullet =
      (first.among(kBullets) || first.among(U"-*+–—")) && code_point_at(line, first.end).space();
  const std::size_t end =
      is_bullet ? first.end : position + list_mark_length(line.substr(position));
  return skip_over(line, end, kBlanks);
}

TextLine read_text_line(std::string_view file, Range bytes) {
  const std::string_view line = bytes.of(file);
  std::size_t margin = skip_over(line, 0, " \t>");
  if (is_listed(Range{margin, skip_until(line, margin, kBlanks)}.of(line), "# //")) {
    margin = skip_over(line, skip_until(line, margin, kBlanks), kBlanks);
  }
  const std::size_t text = skip_list_mark(line, margin);
  return {bytes, Range{0, margin}.shifted(bytes.begin),
          without_white_edges(file, {bytes.begin + text, bytes.end}), text != margin};
}

// Lines with no blank one between them.
class TextBlock {
 public:
  TextBlock(std::string_view file, std::span<const TextLine> lines, std::string_view language)
      : file_(file), lines_(lines), language_(language) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      // One long word, such as a URL, overruns any width.
      if (last_word(i) != text(i)) width_ = std::max(width_, columns(i));
    }
  }

  // For each line, whether the next continues it.
  std::vector<bool> find_continued_lines() const {
    std::vector<bool> joined(lines_.size());
    if (width_ < kNarrowestWrap || width_ > kWidestWrap) return joined;
    for (std::size_t first = 0, last = 0; first < lines_.size(); first = ++last) {
      while (last + 1 < lines_.size() && lines_up(last, last == first) && is_full(last)) ++last;
      if (last == first || !is_prose(first, last)) continue;
      for (std::size_t i = first; i < last; ++i) {
        joined[i] = !ends_sentence(text(i), text(i + 1), language_);
      }
    }
    return joined;
  }

 private:
  std::string_view text(std::size_t i) const { return lines_[i].text.of(file_); }
  std::string_view last_word(std::size_t i) const {
    return text(i).substr(text(i).find_last_of(kBlanks) + 1);
  }
  std::size_t columns(std::size_t i) const {
    return count_characters(Range{lines_[i].bytes.begin, lines_[i].text.end}.of(file_));
  }

  bool is_full(std::size_t i) const {
    const std::string_view next = text(i + 1);
    const std::size_t word = count_characters(next.substr(0, next.find_first_of(kBlanks)));
    return columns(i) + 1 + word > kFullShare * width_;
  }

  // Whether the next line has this one's margin. A first line may be indented more or less.
  bool lines_up(std::size_t i, bool is_first) const {
    const auto is_tabular = [](std::string_view line) {
      return line.find_first_of("\t|") != kNowhere || line.find("    ") != kNowhere;
    };
    if (lines_[i + 1].is_item || is_tabular(text(i)) || is_tabular(text(i + 1))) return false;
    const Range margin = lines_[i].margin;
    const Range next = lines_[i + 1].margin;
    return margin.of(file_) == next.of(file_) ||
           (is_first && without_white_edges(file_, margin).of(file_) ==
                            without_white_edges(file_, next).of(file_));
  }

  // Whether the full lines from `first` up to `last` read as prose, and not as a list of items that
  // happen to be of one length.
  bool is_prose(std::size_t first, std::size_t last) const {
    std::size_t running = 0;
    std::size_t dangling = 0;
    for (std::size_t i = first; i < last; ++i) {
      if (ends_with_stop(text(i))) continue;
      running += starts_in_lower_case(text(i + 1)) ? 1 : 0;
      dangling +=
          LanguageRules::of(language_).dangling_words.has(ascii_lower(last_word(i))) ? 1 : 0;
    }
    const bool starts = !starts_in_lower_case(text(first));
    const std::string_view end = text(last);
    const bool stops = ends_with_stop(end) || is_one_of(end.back(), ":;") ||
                       end.ends_with("; or") || end.ends_with("; and");
    const bool hangs =
        lines_[first].is_item && lines_[last].margin.size() > lines_[first].margin.size();
    if (hangs || 2 * dangling > last - first) return true;
    const bool is_wide = width_ >= kUsualWrap;
    if (stops && (starts || is_wide)) return running + dangling > 0;
    return is_wide && running >= 2 && dangling > 0;
  }

  std::string_view file_;
  std::span<const TextLine> lines_;
  std::string_view language_;
  std::size_t width_ = 0;
};

}  // namespace

std::unique_ptr<Document> read_plain_text(std::string content, const ReadOptions& options) {
  auto document = std::make_unique<SplicedDocument>(std::move(content));
  const std::string_view file = document->bytes();
  std::vector<TextLine> lines;
  for (const Range line : find_lines(file)) lines.push_back(read_text_line(file, line));

  const auto has_words = [&](const TextLine& line) { return has_letter(line.text.of(file)); };
  const auto is_rule = [&](const TextLine& line) {
    return !has_words(line) && line.text.of(file).find_first_of(kDigits) == kNowhere;
  };
  Pieces pieces;
  for (auto begin = lines.begin(); begin != lines.end();) {
    const std::span block(begin, std::find_if(begin, lines.end(), is_rule));
    const std::vector<bool> joined =
        TextBlock(file, block, options.languages.from).find_continued_lines();
    for (std::size_t i = 0; i < block.size(); ++i) {
      for (Range rest = block[i].text; !rest.empty();) {
        // A tab separates columns.
        const std::size_t end = skip_until(file.substr(0, rest.end), rest.begin, "\t");
        pieces.add_text(file, {rest.begin, end});
        if (end < rest.end) pieces.add_boundary();
        rest.begin = std::min(end + 1, rest.end);
      }
      if (joined[i]) {
        pieces.add(Role::line_break, {block[i].text.end, block[i + 1].text.begin});
      } else {
        document->add_segments(pieces, kPlainText);
      }
    }
    begin = std::find_if_not(begin + std::ssize(block), lines.end(), is_rule);
  }
  return document;
}

}  // namespace regard
