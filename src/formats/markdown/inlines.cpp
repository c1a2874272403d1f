#include <utility>

#include "base/ascii.h"
#include "formats/markdown/markdown.h"
#include "text/protect/placeholders.h"

namespace regard {
namespace {

using EventKind = MarkdownEvent::Kind;

// Escapes only what is syntax nearly everywhere. The writer escapes more where that is not enough.
std::string escape_lightly(std::string_view word) {
  std::string text;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const char next = byte_at(word, i + 1);
    const bool opens =
        is_one_of(word[i], "&<") && (is_ascii_alnum(next) || is_one_of(next, "#/!?"));
    if (is_one_of(word[i], "\\*`")) text += '\\';
    text += opens ? escape_markup(word.substr(i, 1)) : std::string(1, word[i]);
  }
  return text;
}

// The size of the delimiter that opens a span of this type at the start of `text`, or 0.
std::size_t opener_size(MD_SPANTYPE type, std::string_view text) {
  switch (type) {
    case MD_SPAN_EM:
      return is_one_of(byte_at(text, 0), "*_") ? 1 : 0;
    case MD_SPAN_STRONG:
      return text.starts_with("**") || text.starts_with("__") ? 2 : 0;
    case MD_SPAN_A:
      return is_one_of(byte_at(text, 0), "[<") ? 1 : 0;
    case MD_SPAN_IMG:
      return text.starts_with("![") ? 2 : 0;
    case MD_SPAN_DEL:
      return skip_over(text, 0, "~");
    case MD_SPAN_CODE:
      return skip_over(text, 0, "`");
    default:
      return skip_over(text, 0, "$");
  }
}

std::size_t skip_unescaped_until(std::string_view text, std::size_t position,
                                 std::string_view set) {
  while (position < text.size() && !is_one_of(text[position], set)) {
    position += text[position] == '\\' ? 2 : 1;
  }
  return std::min(position, text.size());
}

std::size_t skip_link_space(std::string_view text, std::size_t position) {
  position = skip_over(text, position, kBlanks);
  const std::size_t next_line = skip_over(text, position, "\r\n");
  return next_line == position ? position : skip_over(text, next_line, kLinePrefix);
}

// The end of (destination "title") at `position`, if that is what stands there.
std::optional<std::size_t> skip_inline_target(std::string_view text, std::size_t position) {
  if (byte_at(text, position) != '(') return std::nullopt;
  position = skip_link_space(text, position + 1);
  if (byte_at(text, position) == '<') {
    position = skip_unescaped_until(text, position + 1, "<>\r\n") + 1;
  } else {
    constexpr int kDeepestParentheses = 32;  // md4c's limit
    for (int depth = 0; depth <= kDeepestParentheses; ++position) {
      position = skip_unescaped_until(text, position, "() \t\r\n");
      if (byte_at(text, position) != '(' && (byte_at(text, position) != ')' || depth == 0)) break;
      depth += text[position] == '(' ? 1 : -1;
    }
  }
  position = skip_link_space(text, position);
  if (const char quote = byte_at(text, position); is_one_of(quote, "\"'(")) {
    const std::string_view closers = quote == '(' ? "()" : text.substr(position, 1);
    position = skip_link_space(text, skip_unescaped_until(text, position + 1, closers) + 1);
  }
  return byte_at(text, position) == ')' ? std::optional(position + 1) : std::nullopt;
}

class InlineReader {
 public:
  InlineReader(SplicedDocument& document, const Masks& masks, HtmlReader& html, Pieces& pieces,
               std::vector<Role>& roles)
      : document_(document),
        file_(document.bytes()),
        masks_(masks),
        html_(html),
        block_(pieces),
        roles_(roles) {}

  void read(std::span<const MarkdownEvent> events) {
    for (std::size_t i = 0; i < events.size(); ++i) {
      const MarkdownEvent& event = events[i];
      if (event.kind == EventKind::enter) {
        if (!cursor_ && (i == 0 || events[i - 1].kind != EventKind::enter)) {
          find_first_opener(events.subspan(i));
        }
        enter(static_cast<MD_SPANTYPE>(event.type));
      } else if (event.kind == EventKind::leave) {
        leave();
      } else if (!spans_.empty() && spans_.back().is_opaque) {
        if (event.bytes && cursor_) cursor_ = event.bytes->end;
      } else if (event.bytes) {
        read_text(static_cast<MD_TEXTTYPE>(event.type), *event.bytes);
      } else if (event.type == MD_TEXT_BR || event.type == MD_TEXT_SOFTBR) {
        read_line_end(event.type == MD_TEXT_BR);
      } else {
        lose_place();
      }
    }
  }

 private:
  struct OpenSpan {
    MD_SPANTYPE type;
    std::optional<Range> bytes;  // of its opening delimiter
    bool is_opaque;              // code, mathematics or an autolink
  };

  // At a block's start, md4c gives a position only for the first text. This walks back from that
  // text over the delimiters that open before it.
  void find_first_opener(std::span<const MarkdownEvent> events) {
    std::size_t count = 0;
    while (count < events.size() && events[count].kind == EventKind::enter) ++count;
    if (count == events.size() || !events[count].bytes) return;
    std::size_t position = events[count].bytes->begin;
    const auto back_over = [&](std::string_view set) {
      while (position > 0 && is_one_of(file_[position - 1], set)) --position;
    };
    if (byte_at(file_, position - 1) == '\\') --position;
    while (count-- > 0) {
      const int type = events[count].type;
      if (type == MD_SPAN_EM || type == MD_SPAN_A || type == MD_SPAN_STRONG ||
          type == MD_SPAN_IMG) {
        position -=
            std::min<std::size_t>(position, type == MD_SPAN_EM || type == MD_SPAN_A ? 1 : 2);
      } else {
        back_over(type == MD_SPAN_CODE ? " " : "");
        back_over(type == MD_SPAN_CODE ? "`" : (type == MD_SPAN_DEL ? "~" : "$"));
      }
    }
    cursor_ = position;
  }

  void enter(MD_SPANTYPE type) {
    check_nesting(spans_.size() + 1, document_.line_at(cursor_.value_or(0)), "markup is");
    OpenSpan span{type, std::nullopt, type == MD_SPAN_CODE || type >= MD_SPAN_LATEXMATH};
    if (const std::size_t size = cursor_ ? opener_size(type, file_.substr(*cursor_)) : 0;
        size > 0) {
      move_to(*cursor_);
      span.bytes = {*cursor_, *cursor_ + size};
      span.is_opaque |= file_[*cursor_] == '<';
      cursor_ = span.bytes->end;
      set_roles(*span.bytes, Role::open);
      if (!span.is_opaque && type != MD_SPAN_IMG) {
        add({Role::open, *span.bytes, std::to_string(type), Role::boundary, type == MD_SPAN_A});
      }
    } else {
      span.is_opaque |= type == MD_SPAN_A;  // it may be an autolink
      lose_place();
    }
    if (type == MD_SPAN_IMG) descriptions_.emplace_back();
    spans_.push_back(span);
  }

  void leave() {
    if (spans_.empty()) return;
    const OpenSpan span = spans_.back();
    spans_.pop_back();
    std::optional<Range> closer = find_closer(span);
    if (span.type == MD_SPAN_IMG) {
      document_.add_segments(descriptions_.back(), kMarkdownText);
      descriptions_.pop_back();
    }
    if (!closer) return lose_place();
    // An attribute list belongs to the span that it touches.
    for (const Masks::Island& next : masks_.islands_in({closer->end, closer->end + 1})) {
      if (next.name == Masks::kAttributeList) closer->end = next.bytes.end;
    }
    cursor_ = closer->end;
    set_roles(*closer, Role::close);
    const Range whole{span.bytes->begin, closer->end};
    if (span.type == MD_SPAN_IMG) {
      add({Role::object, whole});
    } else if (span.is_opaque) {
      add({Role::kept, whole, std::string(whole.of(file_)), Role::boundary,
           span.type == MD_SPAN_A});
    } else {
      add({Role::close, *closer, std::to_string(span.type)});
    }
  }

  std::optional<Range> find_closer(const OpenSpan& span) {
    if (!cursor_ || !span.bytes) return std::nullopt;
    move_to(*cursor_);
    const std::string_view opener = span.bytes->of(file_);
    if (opener.ends_with('[')) {
      if (byte_at(file_, *cursor_) != ']') return std::nullopt;
      return Range{*cursor_, skip_link_target(span)};
    }
    const std::string_view closer = opener == "<" ? ">" : opener;
    const bool may_have_padding = span.is_opaque && opener != "<";
    const std::size_t begin = may_have_padding ? skip_over(file_, *cursor_, " \t\r\n>") : *cursor_;
    if (!file_.substr(begin).starts_with(closer)) return std::nullopt;
    return Range{begin, begin + closer.size()};
  }

  std::size_t skip_link_target(const OpenSpan& link) {
    const std::size_t after = *cursor_ + 1;
    if (const auto end = skip_inline_target(masks_.markdown, after)) return *end;
    std::size_t end = after;
    if (byte_at(file_, after) == '[') {
      const std::size_t bracket = skip_unescaped_until(file_, after + 1, "[]");
      if (byte_at(file_, bracket) == ']') end = bracket + 1;
    }
    if (end > after + 2) return end;

    // The text is the reference's label too, so a translation needs the label spelt out.
    const std::string_view label = Range{link.bytes->end - 1, *cursor_}.of(file_);
    const Range closer{*cursor_, end};
    document_.add_edit(closer, [label = std::string(label),
                                as_it_was = std::string(closer.of(file_))](Splice& splice) {
      splice.write(splice.output().ends_with(label) ? as_it_was : "]" + label + "]");
    });
    return end;
  }

  void read_text(MD_TEXTTYPE type, Range bytes) {
    if (type == MD_TEXT_HTML) {
      move_to(bytes.begin);
      if (descriptions_.empty()) html_.read(bytes);
      if (!descriptions_.empty()) add({Role::mark, bytes});
    } else if (type == MD_TEXT_ENTITY) {
      move_to(bytes.begin);
      set_roles(bytes, Role::word);
      const std::string text = decode_reference(bytes.of(file_));
      add({is_white(text.front()) ? Role::space : Role::word, bytes, text});
    } else {
      if (cursor_ > bytes.begin && cursor_ <= bytes.end && !line_end_) bytes.begin = *cursor_;
      if (bytes.empty()) return;
      const bool is_escaped = byte_at(file_, bytes.begin - 1) == '\\' && cursor_ != bytes.begin;
      const Range escape{bytes.begin - 1, bytes.begin + 1};
      move_to(is_escaped ? escape.begin : bytes.begin);
      set_roles({*cursor_, bytes.end}, Role::word);
      if (is_escaped) add({Role::word, escape, std::string(1, file_[bytes.begin++])});
      if (html_.is_translating()) read_words(bytes);
    }
    cursor_ = bytes.end;
  }

  void read_words(Range bytes) {
    for (const auto& [island, role, name] : masks_.islands_in(bytes)) {
      add_plain_text({bytes.begin, island.begin});
      set_roles(island, role);
      add({role, island, name.empty() ? std::string(island.of(file_)) : name, Role::kept});
      bytes.begin = std::min(island.end, bytes.end);
    }
    add_plain_text(bytes);
  }

  // A backslash inside a URL or a placeholder would change it, so they are never escaped.
  void add_plain_text(Range bytes) {
    Pieces& pieces = descriptions_.empty() ? block_ : descriptions_.back();
    const auto has_syntax = [](std::string_view part) {
      return part.find_first_of("\\*_<&[~$#{") != kNowhere;
    };
    const std::string_view text = bytes.of(file_);
    const std::size_t begin = bytes.begin;
    for (const Range literal :
         has_syntax(text) ? find_literals(text, /*unspaced=*/true) : std::vector<Range>{}) {
      if (!has_syntax(literal.of(text))) continue;
      pieces.add_text(file_, {bytes.begin, begin + literal.begin});
      pieces.add(Role::kept, literal.shifted(begin), literal.of(text));
      bytes.begin = begin + literal.end;
    }
    pieces.add_text(file_, bytes);
  }

  void read_line_end(bool is_hard) {
    if (!cursor_ || masks_.cuts.contains(skip_until(file_, *cursor_, "\r\n")))
      add({Role::boundary, {}});
    if (!cursor_) return;
    move_to(*cursor_);
    const std::size_t end = skip_over(file_, *cursor_, is_hard ? " \t\\" : kBlanks);
    if (!is_one_of(byte_at(file_, end), "\r\n")) return lose_place();
    line_end_ = {*cursor_, skip_link_space(file_, end)};
    line_end_role_ = is_hard ? Role::forced_line : Role::space;
    cursor_ = line_end_->end;
  }

  // Moves the cursor. If that skips bytes that nothing accounts for, no sentence may run across
  // them.
  void move_to(std::size_t position) {
    if (const auto line_end = std::exchange(line_end_, std::nullopt)) {
      // What was taken for a quotation's mark may be the text's own ">".
      if (position > line_end->begin && position < line_end->end) cursor_ = position;
      add({line_end_role_, {line_end->begin, *cursor_}, " "});
    }
    if (cursor_ != position) add({Role::boundary, {}});
    cursor_ = position;
  }

  void lose_place() {
    cursor_ = std::nullopt;
    line_end_ = std::nullopt;
    add({Role::boundary, {}});
  }

  void add(Piece piece) {
    Pieces& pieces = descriptions_.empty() ? block_ : descriptions_.back();
    if (html_.is_translating() || piece.role == Role::boundary) pieces.add(std::move(piece));
  }

  void set_roles(Range bytes, Role role) {
    std::fill(roles_.begin() + bytes.begin, roles_.begin() + bytes.end, role);
  }

  SplicedDocument& document_;
  std::string_view file_;
  const Masks& masks_;
  HtmlReader& html_;
  Pieces& block_;
  std::vector<Role>& roles_;
  std::optional<std::size_t> cursor_;  // the end of what has been read, if known
  std::optional<Range> line_end_;      // held back until the next line's text is found
  Role line_end_role_ = Role::space;
  std::vector<OpenSpan> spans_;
  std::vector<Pieces> descriptions_;  // of the open images
};

}  // namespace

const Syntax kMarkdownText{escape_lightly, true};

void read_inlines(std::span<const MarkdownEvent> events, SplicedDocument& document,
                  const Masks& masks, HtmlReader& html, Pieces& pieces, std::vector<Role>& roles) {
  InlineReader(document, masks, html, pieces, roles).read(events);
}

}  // namespace regard
