// Markdown: CommonMark with GitHub's tables, task lists and strikethrough, mathematics and front
// matter.
//
// Whether a character is syntax depends on the whole paragraph, so the writer does not guess. It
// escapes little, parses what it wrote, and escapes more wherever the parser disagrees.
#include <md4c.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "base/ascii.h"
#include "base/error.h"
#include "formats/markdown/markdown.h"

namespace regard {
namespace {

// Punctuation that means nothing to md4c.
constexpr char kInert = '%';

// Pandoc's rule, so that "$5 or $10" is text: the end of the mathematics at `position`, if any.
std::optional<std::size_t> skip_mathematics(std::string_view text, std::size_t position) {
  if (byte_at(text, position + 1) == '$') return position + 2;
  std::size_t close = position;
  do {
    close = text.find('$', close + 1);
  } while (close != kNowhere && text[close - 1] == '\\');
  if (close == kNowhere || is_white(text[position + 1]) || is_white(text[close - 1]) ||
      is_ascii_digit(byte_at(text, close + 1))) {
    return std::nullopt;
  }
  return close + 1;
}

// Older md4c follows CommonMark 0.29, in which a comment could be neither empty nor hold "--".
std::size_t simplify_comment(std::string& text, std::size_t position) {
  for (const auto& [empty, same] : {std::pair("<!-->", "<? ?>"), std::pair("<!--->", "<?  ?>")}) {
    if (std::string_view(text).substr(position).starts_with(empty)) {
      return std::ranges::copy(std::string_view(same), text.begin() + position).out - text.begin();
    }
  }
  for (position += 4; position < text.size() && !is_one_of(text[position], "\r\n`"); ++position) {
    if (text.compare(position, 3, "-->") == 0) break;
    if (text[position] == '-') text[position] = kInert;
  }
  return position;
}

// md4c knows no footnotes. A reference, "[^1]", is made to look like text. A definition, "[^1]:",
// is made to look like a quotation, since both hold blocks.
void hide_footnote(std::string& text, std::size_t position) {
  constexpr std::size_t kLongestLabel = 100;
  const std::size_t close = skip_until(text, position + 1, "[] \t\r\n");
  if (byte_at(text, close) != ']' || byte_at(text, close + 1) == '(' ||
      close > position + kLongestLabel)
    return;
  text[position] = text[close] = kInert;
  if (byte_at(text, close + 1) == ':' && (position == 0 || text[position - 1] == '\n')) {
    std::fill_n(text.data() + position, close + 2 - position, '>');
  }
}

// md4c would take prices for mathematics and footnotes for links, so it parses a copy of the file
// in which they are overwritten. The copy has the same offsets.
std::string hide_false_syntax(std::string_view file) {
  std::string text(file);
  for (std::size_t at = 0; (at = file.find_first_of("$[\\<", at)) != kNowhere;) {
    std::size_t next = at + 1;
    if (file[at] == '\\') {
      ++next;
    } else if (file[at] == '$') {
      const auto end = skip_mathematics(file, at);
      if (!end) text[at] = kInert;
      next = end.value_or(next);
    } else if (file.substr(at).starts_with("<!--")) {
      next = simplify_comment(text, at);
    } else if (file.substr(at).starts_with("[^")) {
      hide_footnote(text, at);
    }
    at = next;
  }
  return text;
}

class MarkdownReader {
 public:
  MarkdownReader(SplicedDocument& document, const Languages& languages, std::vector<Role>& roles)
      : document_(document),
        roles_(roles),
        parsed_(hide_false_syntax(document.bytes())),
        html_text_(document.bytes()),
        html_(document, html_text_, languages, pieces_) {}

  void read() {
    MD_PARSER parser{};
    parser.flags =
        MD_FLAG_TABLES | MD_FLAG_TASKLISTS | MD_FLAG_STRIKETHROUGH | MD_FLAG_LATEXMATHSPANS;
    parser.enter_block = on_event<&MarkdownReader::change_block, +1, MD_BLOCKTYPE>;
    parser.leave_block = on_event<&MarkdownReader::change_block, -1, MD_BLOCKTYPE>;
    parser.enter_span = on_event<&MarkdownReader::change_span, +1, MD_SPANTYPE>;
    parser.leave_span = on_event<&MarkdownReader::change_span, -1, MD_SPANTYPE>;
    parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* self) {
      return guarded(self, [&](MarkdownReader& reader) { reader.add_text(type, text, size); });
    };
    const std::size_t begin = read_front_matter(document_);
    const int status = md_parse(parsed_.data() + begin, parsed_.size() - begin, &parser, this);
    if (failure_) std::rethrow_exception(failure_);
    if (status != 0) fail("line {}: the Markdown cannot be parsed", document_.line_at(position_));
  }

 private:
  // An exception must not cross md4c's frames.
  template <class Action>
  static int guarded(void* self, Action action) {
    auto& reader = *static_cast<MarkdownReader*>(self);
    if (!reader.failure_) reader.failure_ = error_of([&] { action(reader); });
    return reader.failure_ ? -1 : 0;
  }

  // A callback for entering (step +1) or leaving (step -1) a block or a span.
  template <auto method, int step, class Type>
  static int on_event(Type type, void* /*detail*/, void* self) {
    return guarded(self, [&](MarkdownReader& reader) { (reader.*method)(type, step); });
  }

  void change_span(MD_SPANTYPE type, int step) {
    events_.push_back({step > 0 ? MarkdownEvent::Kind::enter : MarkdownEvent::Kind::leave, type});
  }

  void add_text(MD_TEXTTYPE type, const char* text, std::size_t size) {
    const bool in_file = std::less_equal()(std::as_const(parsed_).data(), text) &&
                         std::less()(text, std::as_const(parsed_).data() + parsed_.size());
    if (size == 0) return;
    if (!in_file) {
      html_goes_on_ = html_goes_on_ || type == MD_TEXT_HTML;
      if (type != MD_TEXT_HTML) events_.push_back({MarkdownEvent::Kind::text, type});
      return;
    }
    const Range bytes = Range{0, size}.shifted(text - parsed_.data());
    const std::size_t gap = std::exchange(position_, bytes.end);
    const bool follows_on = std::exchange(html_goes_on_, false) || gap == bytes.begin;
    if (type == MD_TEXT_HTML && follows_on && !events_.empty() && events_.back().bytes &&
        events_.back().type == type && gap <= bytes.begin) {
      // A further line of the same HTML, in which a quotation's marks are only space.
      std::replace(html_text_.begin() + gap, html_text_.begin() + bytes.begin, '>', ' ');
      events_.back().bytes->end = bytes.end;
    } else {
      events_.push_back({MarkdownEvent::Kind::text, type, bytes});
    }
  }

  void change_block(MD_BLOCKTYPE type, int step) {
    const bool ends_html = step < 0 && type == MD_BLOCK_HTML;
    html_.set_syntax(ends_html ? kHtmlText : kMarkdownText);
    if (step > 0 || type != MD_BLOCK_CODE) read_inlines(events_, document_, html_, pieces_, roles_);
    html_.end_block();
    events_.clear();
    html_goes_on_ = false;
    check_nesting(depth_ += step, document_.line_at(position_), "blocks are");
  }

  SplicedDocument& document_;
  std::vector<Role>& roles_;
  std::string parsed_;
  std::string html_text_;
  Pieces pieces_;
  HtmlReader html_;
  std::vector<MarkdownEvent> events_;  // of the current block
  bool html_goes_on_ = false;
  std::size_t position_ = 0;
  std::size_t depth_ = 0;
  std::exception_ptr failure_;
};

// How a segment is written; each is tried only if the one before reads back wrongly.
enum class Escaping {
  light,
  full,      // every character that could be syntax is escaped
  html_tags  // also: on one line, with emphasis as tags, and spaces around kept parts
};

std::string escape_fully(std::string_view word) {
  std::string text;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const bool is_last = i + 1 == word.size();
    const bool ends_number = i > 0 && is_last && skip_over(word, 0, kDigits) == i;
    if (is_one_of(word[i], "\\`*_[]<>&|~$#") || (i == 0 && is_one_of(word[i], "-+=:(")) ||
        (is_last && word[i] == '!') || (ends_number && is_one_of(word[i], ".)"))) {
      text += '\\';
    }
    text += word[i];
  }
  return text;
}
constexpr Syntax kEscapedMarkdown{escape_fully, true};

std::string_view emphasis_tag(std::string_view delimiter) {
  if (delimiter.starts_with('~')) return "del";
  if (!is_one_of(byte_at(delimiter, 0), "*_")) return "";
  return delimiter.size() == 1 ? "em" : "strong";
}

class MarkdownDocument : public SplicedDocument {
 public:
  MarkdownDocument(std::string content, Languages languages)
      : SplicedDocument(std::move(content)),
        languages_(std::move(languages)),
        roles_(bytes().size(), Role::mark) {
    MarkdownReader(*this, languages_, roles_).read();
  }

  Written write_with_edits(std::span<const Translation> translations) const override;
  // The role that the parser gave to a byte.
  Role role_at(std::size_t offset) const {
    return offset < roles_.size() ? roles_[offset] : Role::mark;
  }

 private:
  Languages languages_;
  std::vector<Role> roles_;
};

class MarkdownSplice : public Splice {
 public:
  MarkdownSplice(const MarkdownDocument& source, std::span<const Translation> translations,
                 std::span<const Escaping> escaping)
      : Splice(source, translations), source_(source), escaping_(escaping) {
    copy(source.file());
  }

  // The segments in which `reread`, the parsed output, gives some byte another role than was meant.
  std::vector<std::size_t> misread_segments(const MarkdownDocument& reread) const {
    std::vector<std::size_t> misread;
    for (const Intent& intent : intents_) {
      for (std::size_t i = intent.output.begin; i < intent.output.end; ++i) {
        if (reread.role_at(i) == intent.role || is_white(byte_at(output(), i))) continue;
        misread.push_back(intent.segment);
        break;
      }
    }
    return misread;
  }

 private:
  // The role that some bytes of the output are meant to have.
  struct Intent {
    std::size_t segment;
    Range output;
    Role role;
  };

  void write_segment(std::size_t index) override {
    const Skeleton& skeleton = source_.skeleton(index);
    if (skeleton.syntax != &kMarkdownText) return Splice::write_segment(index);
    const std::vector<OutputPart> parts = parts_of(index);
    // A byte that was copied must be read as it was before, and so must the segment's neighbours.
    const auto expect_same = [&](std::size_t source, std::size_t written) {
      intents_.push_back({index, {written, written + 1}, source_.role_at(source)});
    };
    expect_same(skeleton.bytes.begin - 1, output().size() - 1);
    for (const OutputPart& part : parts) {
      if (escaping_[index] == Escaping::html_tags && &part != parts.data() &&
          clash((&part)[-1], part))
        write(" ");
      const std::size_t begin = output().size();
      write_escaped(part, skeleton, escaping_[index]);
      if (part.role == Role::word) {
        intents_.push_back({index, {begin, output().size()}, Role::word});
      } else if (part.bytes && part.role != Role::space && part.role != Role::line_break) {
        expect_same(part.bytes->begin, begin);
        expect_same(part.bytes->end - 1, output().size() - 1);
      }
    }
    expect_same(skeleton.bytes.end, output().size());
  }

  // A kept part's own delimiters cannot be rewritten, and fail if they touch a word or each other.
  bool clash(const OutputPart& left, const OutputPart& right) const {
    const auto is_delimiter = [&](std::size_t offset) {
      return is_one_of(source_.bytes()[offset], "`$*_~");
    };
    return is_content(left.role) && is_content(right.role) &&
           ((left.role == Role::kept && is_delimiter(left.bytes->end - 1)) ||
            (right.role == Role::kept && is_delimiter(right.bytes->begin)));
  }

  void write_escaped(OutputPart part, const Skeleton& skeleton, Escaping escaping) {
    if (escaping == Escaping::light) return write_part(part, kMarkdownText);
    if (part.role == Role::word || part.role == Role::space) part.bytes.reset();
    if (escaping == Escaping::html_tags && (part.role == Role::open || part.role == Role::close)) {
      const Range opener = without_white_edges(source_.bytes(), skeleton.spans[part.span].open);
      if (const std::string_view tag = emphasis_tag(opener.of(source_.bytes())); !tag.empty()) {
        return write(fmt::format("<{}{}>", part.role == Role::close ? "/" : "", tag));
      }
    }
    if (escaping == Escaping::html_tags && part.role == Role::line_break &&
        std::ranges::lower_bound(skeleton.breaks, *part.bytes, {}, &Break::bytes)->role ==
            Role::space) {
      return write(" ");
    }
    write_part(part, kEscapedMarkdown);
  }

  const MarkdownDocument& source_;
  std::span<const Escaping> escaping_;
  std::vector<Intent> intents_;
};

Written MarkdownDocument::write_with_edits(std::span<const Translation> translations) const {
  std::vector<Escaping> escaping(translations.size(), Escaping::light);
  // A fault can hide another further on, so there are more rounds than levels of escaping.
  constexpr int kMostRounds = 5;
  for (int round = 1;; ++round) {
    const MarkdownSplice splice(*this, translations, escaping);
    if (round == kMostRounds) return splice.written();
    std::vector<Escaping> next = escaping;
    for (const std::size_t i : splice.misread_segments({splice.output(), languages_})) {
      next[i] = escaping[i] == Escaping::light ? Escaping::full : Escaping::html_tags;
    }
    if (next == escaping) return splice.written();
    escaping = std::move(next);
  }
}

}  // namespace

std::unique_ptr<Document> read_markdown(std::string content, const Languages& languages) {
  return std::make_unique<MarkdownDocument>(std::move(content), languages);
}

}  // namespace regard
