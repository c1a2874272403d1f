#include "formats/splice/pieces.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/document.h"
#include "text/patterns.h"
#include "text/split/sentences.h"

namespace regard {
namespace {

using PieceRun = std::vector<Piece>;
using PieceSpan = std::span<Piece>;

// Deeper markup stays near its words, but no longer encloses them.
constexpr std::size_t kMaxSpanDepth = 32;
// A shorter line was ended by its author, as in an address or a list.
constexpr std::size_t kShortestWrappedLine = 30;

bool has_letters(const Piece& piece) { return piece.role == Role::word && has_letter(piece.text); }

// A table cell such as "$1,000" has no words, but another language would misread its notation.
bool has_letters_or_amount(const Piece& piece) {
  static constexpr re2::LazyRE2 kAmount{R"(\d[,.]\d{3}|\d\.\d+%|\p{Sc}\d|\d\p{Sc})"};
  return has_letters(piece) || (piece.role == Role::word && has_match(piece.text, *kAmount));
}

// Whether a sentence clearly runs on from `before`, at the end of a line, into `rest`.
bool runs_on(const Piece* before, std::size_t line_size, PieceSpan rest) {
  const auto next = std::ranges::find_if(rest, [](const Piece& piece) {
    return is_content(piece.role) || piece.role == Role::forced_line ||
           piece.role == Role::boundary || piece.unpaired == Role::kept;
  });
  return before != nullptr && line_size >= kShortestWrappedLine &&
         (ends_with_letter(before->text) || before->text.ends_with(',')) && next != rest.end() &&
         next->role == Role::word && has_letter(next->text.substr(0, 2)) &&
         !is_one_of(next->text.front(), "-*(") && starts_in_lower_case(next->text);
}

void resolve_forced_lines(PieceSpan pieces) {
  const Piece* before = nullptr;
  std::size_t line_size = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    Piece& piece = pieces[i];
    if (piece.role == Role::forced_line) {
      const bool joined = runs_on(before, line_size, pieces.subspan(i + 1));
      piece.role = joined ? Role::line_break : Role::boundary;
    }
    if (piece.role == Role::boundary || piece.role == Role::line_break) line_size = 0;
    if (is_content(piece.role)) {
      before = &piece;
      line_size += piece.text.size() + 1;
    }
  }
}

// Gives each open or close that has no partner its other role.
void demote_unpaired(PieceSpan pieces) {
  const auto demote = [](Piece& piece) { piece = {piece.unpaired, piece.bytes}; };
  std::vector<Piece*> opens;
  const auto demote_from = [&](std::size_t depth) {
    for (; opens.size() > depth; opens.pop_back()) demote(*opens.back());
  };
  for (Piece& piece : pieces) {
    if (piece.role == Role::open) {
      opens.push_back(&piece);
      if (opens.size() > kMaxSpanDepth) demote_from(kMaxSpanDepth);
    } else if (piece.role == Role::close) {
      const auto partner = std::find_if(opens.rbegin(), opens.rend(), [&](const Piece* open) {
        return open->text == piece.text;
      });
      if (partner == opens.rend()) {
        demote(piece);
      } else {
        demote_from(opens.rend() - partner);
        opens.pop_back();
      }
    }
  }
  demote_from(0);
}

// The index of the close that belongs to the open at index 0.
std::size_t partner_of_first(PieceSpan pieces) {
  std::size_t i = 0;
  for (int depth = 1; depth > 0;) {
    ++i;
    depth += (pieces[i].role == Role::open) - (pieces[i].role == Role::close);
  }
  return i;
}

// Whether the span at `open` follows digits and a point, as in 1,250.<small>50</small>. A raised or
// linked number there is a footnote's.
bool is_fraction(const PieceRun& run, std::size_t open) {
  std::string before;
  for (std::size_t i = open; i > 0 && before.size() < 2; --i) {
    if (run[i - 1].role == Role::word) before.insert(0, run[i - 1].text);
    if (is_gap(run[i - 1].role)) break;
  }
  const bool is_note = std::any_of(
      run.begin() + static_cast<std::ptrdiff_t>(open), run.end(), [](const Piece& piece) {
        return piece.is_link || (piece.role == Role::open && is_listed(piece.text, "sup sub"));
      });
  return !is_note && before.ends_with('.') && is_ascii_digit(byte_at(before, before.size() - 2));
}

// Makes one piece of the span that ends the run, if it holds no words for alignment to follow: a
// link around code, or a raised footnote number.
void fuse_last_pair(PieceRun& run, std::size_t open) {
  const Piece* only = nullptr;
  for (const Piece& piece : PieceSpan(run).subspan(open)) {
    if (!is_content(piece.role) && !is_gap(piece.role)) continue;
    if (only != nullptr || is_gap(piece.role) || has_letters(piece)) return;
    only = &piece;
  }
  Piece fused = only != nullptr ? *only : Piece{Role::mark, {}};
  if (fused.role == Role::word) {
    const bool hangs_on_word =
        open > 0 && run[open - 1].role == Role::word &&
        (ends_with_letter(run[open - 1].text) || ends_with_stop(run[open - 1].text));
    if (is_fraction(run, open) || !hangs_on_word ||
        fused.text.find_first_of("0123456789*") == kNowhere)
      return;
    fused.role = Role::object;
  }
  fused.bytes = {run[open].bytes.begin, run.back().bytes.end};
  fused.is_link |= run[open].is_link;
  run.resize(open);
  run.push_back(std::move(fused));
}

PieceRun fuse_pairs(PieceSpan pieces) {
  PieceRun run;
  std::vector<std::size_t> opens;
  for (Piece& piece : pieces) {
    if (piece.role == Role::open) opens.push_back(run.size());
    run.push_back(std::move(piece));
    if (run.back().role != Role::close) continue;
    fuse_last_pair(run, opens.back());
    opens.pop_back();
  }
  return run;
}

// A footnote's number after a full stop would hide the end of the sentence, so it becomes a mark.
void mark_objects_after_stops(PieceSpan pieces) {
  bool after_stop = false;
  for (Piece& piece : pieces) {
    if (piece.role == Role::object && after_stop) piece.role = Role::mark;
    if (is_content(piece.role) || is_gap(piece.role)) {
      after_stop = piece.role == Role::word && ends_with_stop(piece.text);
    }
  }
}

// Leaves out the markup at the edges that no translation could move, such as a span around the
// whole text. Most headings then need no alignment.
PieceSpan without_fixed_edges(PieceSpan pieces) {
  const auto is_fixed = [](const Piece& piece) {
    return is_gap(piece.role) || piece.role == Role::mark || piece.role == Role::object;
  };
  while (true) {
    while (is_fixed(pieces.front())) pieces = pieces.subspan(1);
    while (is_fixed(pieces.back())) pieces = pieces.first(pieces.size() - 1);
    if (pieces.front().role != Role::open || partner_of_first(pieces) + 1 < pieces.size()) break;
    pieces = pieces.subspan(1, pieces.size() - 2);
  }
  return pieces;
}

// The outermost spans, if they form a menu: there is a link among them, and no letter between them.
std::vector<PieceSpan> menu_items(PieceSpan pieces) {
  std::vector<PieceSpan> items;
  bool has_link = false;
  for (std::size_t size = 1; !pieces.empty(); pieces = pieces.subspan(std::exchange(size, 1))) {
    if (has_letters(pieces.front())) return {};
    if (pieces.front().role != Role::open) continue;
    size = partner_of_first(pieces) + 1;
    items.push_back(pieces.first(size));
    has_link |= pieces.front().is_link;
  }
  return has_link ? items : std::vector<PieceSpan>{};
}

void collect_items(PieceSpan pieces, std::vector<PieceRun>& runs) {
  if (std::ranges::none_of(pieces, has_letters_or_amount)) return;
  pieces = without_fixed_edges(pieces);
  const std::vector<PieceSpan> items = menu_items(pieces);
  for (const PieceSpan item : items) collect_items(item, runs);
  if (items.empty()) {
    runs.emplace_back(std::make_move_iterator(pieces.begin()),
                      std::make_move_iterator(pieces.end()));
  }
}

void collect_runs(PieceSpan pieces, std::vector<PieceRun>& runs) {
  const auto next_boundary = [](PieceSpan rest) -> std::size_t {
    return std::ranges::find(rest, Role::boundary, &Piece::role) - rest.begin();
  };
  while (!pieces.empty()) {
    const PieceSpan part = pieces.first(next_boundary(pieces));
    pieces = pieces.subspan(std::min(part.size() + 1, pieces.size()));
    demote_unpaired(part);
    if (next_boundary(part) < part.size()) {
      collect_runs(part, runs);
    } else {
      PieceRun fused = fuse_pairs(part);
      mark_objects_after_stops(fused);
      collect_items(fused, runs);
    }
  }
}

}  // namespace

void Pieces::add_text(std::string_view file, Range bytes) {
  for (std::size_t at = bytes.begin, end = at; at < bytes.end; at = end) {
    while (end < bytes.end && is_white(file[end]) == is_white(file[at])) ++end;
    add_escape({at, end}, Range{at, end}.of(file));
  }
}

void Pieces::add_escape(Range bytes, std::string_view text) {
  add(is_white(byte_at(text, 0)) ? Role::space : Role::word, bytes, text);
}

void Pieces::add(Role role, Range bytes, std::string_view text) {
  add({role, bytes, std::string(text)});
}

void Pieces::add(Piece piece) {
  if (!pieces_.empty()) {
    Piece& last = pieces_.back();
    const bool one_word = last.role == Role::word && piece.role == Role::word;
    const bool one_gap =
        is_gap(last.role) && is_gap(piece.role) && std::min(last.role, piece.role) == Role::space;
    if (one_word || one_gap) {
      last.role = std::max(last.role, piece.role);
      last.bytes.end = piece.bytes.end;
      last.text += piece.text;
      return;
    }
  }
  check_part_count(pieces_.size(), "words and spaces in one paragraph");
  pieces_.push_back(std::move(piece));
}

std::vector<std::vector<Piece>> Pieces::take_runs() {
  std::vector<PieceRun> runs;
  resolve_forced_lines(pieces_);
  collect_runs(pieces_, runs);
  pieces_.clear();
  return runs;
}

}  // namespace regard
