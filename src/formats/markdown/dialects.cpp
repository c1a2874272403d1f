// Finds the syntax of GitHub, MkDocs, Docusaurus, Pandoc and their like, outside code.
#include <array>
#include <utility>

#include "base/ascii.h"
#include "formats/html/components.h"
#include "formats/markdown/masks.h"
#include "text/patterns.h"

namespace regard {
namespace {

// A line that is all syntax, apart from a title in the pattern's one group.
struct Directive {
  re2::LazyRE2 pattern;
  std::string_view mask;
};

// An admonition's body is indented as a list item's is.
constexpr std::string_view kItemWithHeading = "-  #";
constexpr std::string_view kDirectiveStarts = "!?=:/[*-<{+";
const std::array<Directive, 8> kDirectives{{
    {{R"re((?:!!!|\?\?\?\+?) ?\w[^"]*(?:"(.*)".*)?)re"}, kItemWithHeading},
    {{R"re(===[!+]{0,2} +"(.*)")re"}, kItemWithHeading},
    {{R"(()(?:\+\+\+|\+/-|---) +v?\d[\w.-]*)"}, kItemWithHeading},  // what a version changed
    {{R"(:{3,} ?[\w-]+\[(.*)\](?:\{.*\})?)"}, "#"},
    {{R"(:{3,}(?: ?\{?[\w-]+\}? +([^{\s].*)|.*))"}, "#"},
    {{R"(/{3,}(?: *[\w-]+(?: *\| *(.*))?)?)"}, "#"},
    {{R"(\[![A-Za-z]+\][+-]?(?: +(.*))?)"}, "#"},
    // An abbreviation, a table of contents, three ways to include a file, and a column break.
    {{R"(()(?:\*\[[^\]]+\] ?:.*|(?i:\[+_?toc_?\]+)|-+8<-+.*|\{!.*!\}|<<< .*|<--->))"}, "#"},
}};

struct InlineSyntax {
  char first;
  re2::LazyRE2 pattern;
  Role role;
};

#define ATTRIBUTE_LIST \
  R"(\{(?::[^{}\n]*| *(?:[#.][\pL\d_:-]+|[\w-]+=[^\s{}]+)(?:[ .#][^{}\n]*)?)\})"
constexpr re2::LazyRE2 kAttributeListPattern{ATTRIBUTE_LIST};
const std::array<InlineSyntax, 6> kInlineSyntax{{
    {':', {R"(:[a-z+][a-z0-9_+-]*:\B(?:)" ATTRIBUTE_LIST ")?"}, Role::object},  // an emoji
    {'[', {R"(\[\[[^\[\]\n]*\]\])"}, Role::kept},                               // a wiki link
    {'[', {R"(\[(?:\w+[._][\w.]+|`[\w.()]+`)\]\[\])"}, Role::kept},  // a link to an identifier
    {'[', {R"(\[#[a-z][\w-]*\] *(?m:\r?$))"}, Role::boundary},       // Nextra's id
    {'+', {R"(\+\+\w[\w+"-]*\+\+)"}, Role::kept},                    // keys to press
    {'\\',
     {R"(\\\((?:\w|(?:[^\n\\]|\\[^)])*(?:[\^_=]|\\[a-z])(?:[^\n\\]|\\[^)])*)\\\))"},
     Role::kept},  // mathematics
}};
#undef ATTRIBUTE_LIST

class DialectMasker {
 public:
  DialectMasker(Masks& masks, SplicedDocument& document)
      : masks_(masks), file_(masks.file), templates_(masks, document) {
    static const RE2 definition(R"(\[([\w.:/-]+)\]:)");
    re2::StringPiece rest = as_piece(file_);
    for (std::string label; RE2::FindAndConsume(&rest, definition, &label);)
      defined_.insert(ascii_lower(label));
  }

  void mask(std::size_t position) {
    while (position < file_.size()) position = next_line(mask_line(position));
  }

 private:
  std::size_t line_end(std::size_t position) const { return skip_until(file_, position, "\r\n"); }
  std::size_t next_line(std::size_t position) const {
    position = line_end(position);
    return std::min(position + (file_.substr(position).starts_with("\r\n") ? 2 : 1), file_.size());
  }
  // Without its containers' marks and the white space at its end.
  Range text_of_line(std::size_t begin) const {
    return without_white_edges(file_, {skip_over(file_, begin, kLinePrefix), line_end(begin)});
  }

  // Returns a position on the last line that it has dealt with.
  std::size_t mask_line(std::size_t begin) {
    static const RE2 list_marks(R"((?:(?:[-*+]|\d{1,9}[.)])[ \t]+)+)");
    Range text = text_of_line(begin);
    const bool follows_blank = std::exchange(after_blank_, text.empty());
    in_table_ = in_table_ && !text.empty();
    if (text.empty()) return begin;
    if (text.begin == begin) {
      if (const std::size_t end = mask_module_code(masks_, begin, follows_blank); end > begin)
        return end;
    }
    text.begin += match_length(list_marks, text.of(file_));
    if (const auto end = skip_fenced_code(begin, text)) return *end;
    if (const auto end = skip_raw_block(text)) return *end;
    if (const auto end = mask_directive(begin, text)) return *end;
    if (in_table_ && is_delimiter_row(text)) return masks_.hide_lines(text);
    in_table_ = in_table_ || (text.of(file_).find('|') != kNowhere &&
                              is_delimiter_row(text_of_line(next_line(begin))));
    const std::size_t end = mask_inlines({mask_line_start(text), line_end(begin)});
    if (in_table_) masks_.cuts.insert(end);
    return end;
  }

  // md4c's own tables are stricter than GitHub's, so each pipe is an island that ends a sentence.
  bool is_delimiter_row(Range text) const {
    static const RE2 row(R"(\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?)");
    return text.of(file_).find('|') != kNowhere && RE2::FullMatch(as_piece(text.of(file_)), row);
  }

  std::optional<std::size_t> skip_fenced_code(std::size_t begin, Range text) {
    const std::string_view line = text.of(file_);
    if (!(line.starts_with("```") || line.starts_with("~~~")) || !masks_.may_search()) return {};
    const std::string_view fence = line.substr(0, skip_over(line, 0, line.substr(0, 1)));
    if (fence[0] == '`' && line.find('`', fence.size()) != kNowhere) return {};
    for (std::size_t at = next_line(begin); at < file_.size(); at = next_line(at)) {
      const Range other = text_of_line(at);
      const bool is_indented = other.begin - at > text.begin - begin + 3 && !masks_.site.is_mdx;
      const bool is_quoted = std::ranges::count(Range{at, other.begin}.of(file_), '>') >
                             std::ranges::count(Range{begin, text.begin}.of(file_), '>');
      if (other.of(file_).starts_with(fence) && !is_indented && !is_quoted &&
          skip_over(file_, other.begin, fence) == other.end) {
        in_table_ = false;
        return at;
      }
    }
    ++masks_.failed_searches;
    return {};
  }

  // Blocks in which nothing is Markdown: comments, scripts and displayed mathematics.
  std::optional<std::size_t> skip_raw_block(Range text) {
    const std::string_view line = text.of(file_);
    if (line == "$$" || line == "\\[") {
      const std::size_t close = masks_.find(line == "$$" ? "$$" : "\\]", text.end);
      if (close == kNowhere || !masks_.starts_line(close) || !masks_.ends_line(close + 2))
        return {};
      return masks_.hide_lines({text.begin, close + 2});
    }
    static const RE2 equation(R"(^\\\[.*[\\^_=].*\\\]$)");
    if (line[0] == '\\' && has_match(line, equation)) return masks_.hide_lines(text);
    if (line.starts_with("\\begin{") && masks_.may_search()) {
      const std::size_t close =
          file_.find("\\end" + std::string(line.substr(6, line.find('}') - 5)), text.begin);
      if (close != kNowhere) return masks_.hide_lines({text.begin, line_end(close)});
      ++masks_.failed_searches;
    }
    static const RE2 opener(R"(^<(?:(pre|script|style|textarea)(?:[\s>]|$)|!--))");
    std::string name;
    if (line[0] != '<' || !has_match(line, opener, &name) || (masks_.site.is_mdx && !name.empty()))
      return {};
    const std::size_t close = masks_.find(name.empty() ? "-->" : "</" + name, text.begin + 2);
    if (close == kNowhere) return {};
    // Older md4c lets a blank line end a textarea.
    if (name == "textarea") {
      masks_.overwrite({text.begin, close}, "<pre");
      masks_.overwrite({close, close + name.size() + 2}, "</pre>");
    }
    return close;
  }

  std::optional<std::size_t> mask_directive(std::size_t begin, Range text) {
    if (!is_one_of(file_[text.begin], kDirectiveStarts)) return {};
    for (const auto& [pattern, mask] : kDirectives) {
      re2::StringPiece found;
      if (!RE2::FullMatch(as_piece(text.of(file_)), *pattern, &found)) continue;
      Range title{text.end, text.end};
      if (!found.empty()) title = range_in(file_, found);
      if (!reads_as_label(title.of(file_))) title = {text.end, text.end};
      masks_.overwrite({text.begin, title.begin}, mask);
      masks_.overwrite({title.end, text.end}, "");
      in_table_ = false;
      const std::size_t end = mask_inlines(title);
      return end > text.end ? end : hide_options(begin, text);
    }
    return {};
  }

  // The lines of YAML, of ":option: value" or of file names that go with a directive.
  std::size_t hide_options(std::size_t begin, Range text) {
    static const RE2 yaml_key(R"(^[a-z][\w-]*:(?: |$))");
    static const RE2 field(R"(^:[a-z-]+:(?: |$))");
    const std::string_view line = text.of(file_);
    if (line.starts_with('-') && line.ends_with("<--")) {
      const std::size_t close = masks_.find("-8<-", text.end);
      if (close != kNowhere) return masks_.hide_lines({text.begin, line_end(close)});
    }
    std::size_t last = text.end;
    bool is_yaml = false;
    for (std::size_t at = next_line(begin); is_one_of(line[0], ":/") && at < file_.size();
         at = next_line(at)) {
      const Range next = text_of_line(at);
      const bool is_indented = !next.empty() && next.begin - at > text.begin - begin;
      is_yaml = is_indented && (is_yaml || has_match(next.of(file_), yaml_key));
      if (!is_yaml && !(line.find('{') != kNowhere && has_match(next.of(file_), field))) break;
      last = masks_.hide_lines({at + std::min(text.begin - begin, next.begin - at), next.end});
    }
    return last;
  }

  // Returns where the line's own text starts.
  std::size_t mask_line_start(Range text) {
    static const RE2 footnote(R"(\[\^[^\[\]\s]{1,99}\]:)");
    static const RE2 callout(
        R"((?:\? *)?(?:NOTE|TIP|HINT|INFO|IMPORTANT|WARNING|CAUTION|ATTENTION|DANGER|ERROR|BUG|TODO)"
        R"(|EXAMPLE|NEW|QUESTION|SUCCESS|FAILURE|ABSTRACT|QUOTE|DEPRECATED):\B)");
    const std::string_view line = text.of(file_);
    const auto start = [&](std::size_t size) { return Range{text.begin, text.begin + size}; };
    // A footnote and a definition hold indented blocks, as a list item does.
    if (const std::size_t size = match_length(footnote, line))
      return masks_.overwrite(start(size), "-   ", '>');
    if (line.starts_with(": ") || line.starts_with(":\t")) return masks_.overwrite(start(1), "-");
    if (const std::size_t size = match_length(callout, line))
      return masks_.add_island(start(size), Role::boundary);
    // Markdown goes on inside an element that asks for it.
    static const RE2 holds_markdown(R"(<\w+[^<>]*\smarkdown\b[^<>]*>)");
    if (const std::size_t size = line[0] == '<' ? match_length(holds_markdown, line) : 0)
      return masks_.mask_html(start(size), /*is_block=*/size == line.size());
    return text.begin;
  }

  // Returns the end of the text, or of a later line if something in it runs on to there.
  std::size_t mask_inlines(Range text) {
    for (std::size_t at = text.begin;
         (at = skip_until(file_.substr(0, text.end), at, "\\`$<{[]:+=^|")) < text.end;) {
      at = std::max(mask_inline(at), at + 1);
      if (at > text.end) text.end = line_end(at);
    }
    return text.end;
  }

  std::size_t mask_inline(std::size_t at) {
    const char c = file_[at];
    const std::string_view rest = file_.substr(at, kLongestInline);
    for (const auto& [first, pattern, role] : kInlineSyntax) {
      if (first != c || (c == ':' && is_ascii_alnum(byte_at(file_, at - 1)))) continue;
      if (const std::size_t size = match_length(*pattern, rest))
        return masks_.add_island(without_white_edges(file_, {at, at + size}), role);
    }
    switch (c) {
      case '\\':
        return is_one_of(byte_at(rest, 1), "\r\n") ? at : at + 2;
      case '`':
        return skip_code(at);
      case '$':
        return skip_mathematics(at);
      case '|':
        return in_table_ ? masks_.add_island({at, at + 1}, Role::boundary) : at;
      case '[':
        return mask_footnote_mark(at, rest);
      case ']':
        return mask_reference(at, rest);
      case '=':
      case '^':
        return mask_highlight(at, rest);
      case '<':
        if (rest.starts_with("<!--")) return simplify_comment(at);
        return masks_.site.is_mdx ? mask_jsx(masks_, at) : at;
      case '{':
        if (const std::size_t size = match_length(*kAttributeListPattern, rest))
          return masks_.add_island({at, at + size}, Role::boundary, Masks::kAttributeList);
        return masks_.site.is_mdx ? mask_jsx(masks_, at) : templates_.mask(at);
      default:
        return at;
    }
  }

  // The file up to the end of the paragraph that holds `position`, or of its row.
  std::string_view through_paragraph(std::size_t position) {
    static const RE2 block_start(R"(^(?:$|[-*+] |\d+[.)] |#|\||```|~~~|:::|!!!|\[\^))");
    if (paragraph_end_ <= position) {
      std::size_t at = position;
      while (!in_table_ && next_line(at) < file_.size() &&
             !has_match(text_of_line(next_line(at)).of(file_), block_start)) {
        at = next_line(at);
      }
      paragraph_end_ = line_end(at);
    }
    return file_.substr(0, paragraph_end_);
  }

  std::size_t skip_code(std::size_t position) {
    const std::string_view text = through_paragraph(position);
    const Range opener{position, skip_over(text, position, "`")};
    for (std::size_t at = opener.end;
         (at = text.find(opener.of(text), at)) != kNowhere && at < position + kLongestCode;) {
      const std::size_t begin = std::exchange(at, skip_over(text, at, "`"));
      if (at - begin == opener.size()) return at;
    }
    return in_table_ ? masks_.overwrite(opener, "", kInert) : opener.end;
  }

  // Pandoc's rule, so that "$5 or $10" is text.
  std::size_t skip_mathematics(std::size_t position) {
    const std::string_view text = through_paragraph(position);
    if (byte_at(text, position + 1) == '$') {
      const std::size_t close = masks_.find("$$", position + 2);
      return (close < text.size() ? close : position) + 2;
    }
    std::size_t close = position;
    do {
      close = skip_until(text, close + 1, "$`");
    } while (close < text.size() && text[close - 1] == '\\');
    if (byte_at(text, close) != '$' || is_white(text[position + 1]) || is_white(text[close - 1]) ||
        is_ascii_digit(byte_at(text, close + 1))) {
      return masks_.overwrite({position, position + 1}, "", kInert);
    }
    return close + 1;
  }

  // Older md4c follows CommonMark 0.29, in which a comment could be neither empty nor hold "--".
  std::size_t simplify_comment(std::size_t position) {
    const std::size_t close = masks_.find("-->", position + 2);
    if (close >= through_paragraph(position).size()) return position;
    masks_.overwrite({position, close + 2}, "<x");
    return close + 3;
  }

  std::size_t mask_footnote_mark(std::size_t at, std::string_view rest) {
    static const RE2 mark(R"(\[\^[^\[\]\s]{1,99}\])");
    const std::size_t size = match_length(mark, rest);
    return size == 0 || byte_at(rest, size) == '('
               ? at
               : masks_.add_island({at, at + size}, Role::object);
  }

  // [text][label] is a link even if the label is defined elsewhere, or by a plug-in.
  std::size_t mask_reference(std::size_t at, std::string_view rest) {
    static const RE2 label(R"(\]\[[A-Za-z][\w.:/-]{2,}\])");
    const std::size_t size = match_length(label, rest);
    if (size == 0 || is_one_of(byte_at(rest, size), "([") ||
        defined_.contains(ascii_lower(rest.substr(2, size - 3))))
      return at;
    masks_.overwrite({at, at + size}, "](", kInert);
    return masks_.overwrite({at + size - 1, at + size}, ")");
  }

  // ==marked== and ^^inserted^^ text.
  std::size_t mask_highlight(std::size_t at, std::string_view rest) {
    static const RE2 pair(R"(==\pL[^=\n`]*[^=\s`]==|\^\^\pL[^^\n`]*[^^\s`]\^\^)");
    if (at == highlight_close_) return masks_.add_island({at, at + 2}, Role::close, "==");
    const std::size_t size = match_length(pair, rest);
    if (size == 0 || is_ascii_alnum(byte_at(file_, at - 1))) return at;
    highlight_close_ = at + size - 2;
    return masks_.add_island({at, at + 2}, Role::open, "==");
  }

  static constexpr std::size_t kLongestInline = 400;
  static constexpr std::size_t kLongestCode = 2000;

  Masks& masks_;
  std::string_view file_;
  TemplateMasker templates_;
  std::set<std::string> defined_;  // the labels of links
  std::size_t paragraph_end_ = 0;
  std::size_t highlight_close_ = kNowhere;
  bool after_blank_ = true;
  bool in_table_ = false;
};

}  // namespace

void mask_dialects(Masks& masks, SplicedDocument& document, std::size_t begin) {
  DialectMasker(masks, document).mask(begin);
}

}  // namespace regard
