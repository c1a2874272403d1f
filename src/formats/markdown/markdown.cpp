// Markdown and MDX: CommonMark, with front matter and the dialects that masks.h deals with.
//
// Whether a character is syntax depends on the whole paragraph, so the writer does not guess. It
// escapes little, parses what it wrote, and escapes more wherever the parser disagrees.
#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "base/error.h"
#include "formats/markdown/markdown.h"

namespace regard {
namespace {

// How a segment is written; each is tried only if the one before reads back wrongly.
enum class Escaping {
  light,
  full,       // every character that could be syntax is escaped
  html_tags,  // also: on one line, with emphasis as tags, and spaces around kept parts
  source      // it is not translated
};

std::string escape_fully(std::string_view word) {
  std::string text;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const bool is_last = i + 1 == word.size();
    const bool ends_number = i > 0 && is_last && skip_over(word, 0, kDigits) == i;
    // Python-Markdown shows a backslash before these, and every dialect reads a reference.
    if (is_one_of(word[i], "<&|~$=^") || (i == 0 && is_one_of(word[i], ":/?")) ||
        (word[i] == ':' && i > 0 && !is_last && !is_ascii_digit(word[i - 1]))) {
      text += fmt::format("&#{};", static_cast<int>(word[i]));
      continue;
    }
    if (is_one_of(word[i], "\\`*_[]{}>#") || (i == 0 && is_one_of(word[i], "-+(!")) ||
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
  MarkdownDocument(std::string content, ReadOptions options)
      : SplicedDocument(std::move(content)),
        options_(std::move(options)),
        roles_(bytes().size(), Role::mark) {
    read_blocks(*this, options_, roles_);
  }

  Written write_with_edits(std::span<const Translation> translations) const override;
  // The role that the parser gave to a byte.
  Role role_at(std::size_t offset) const {
    return offset < roles_.size() ? roles_[offset] : Role::mark;
  }

 private:
  ReadOptions options_;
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
  std::set<std::size_t> misread_segments(const MarkdownDocument& reread) const {
    std::set<std::size_t> misread;
    for (const Intent& intent : intents_) {
      for (std::size_t i = intent.output.begin; i < intent.output.end; ++i) {
        if (reread.role_at(i) == intent.role || is_white(byte_at(output(), i))) continue;
        misread.insert(intent.segment);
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
    if (escaping_[index] == Escaping::source) return write(skeleton.bytes.of(source_.bytes()));
    expect_same(skeleton.bytes.begin - 1, output().size() - 1);
    for (const OutputPart& part : parts) {
      if (escaping_[index] == Escaping::html_tags && &part != parts.data() &&
          clash((&part)[-1], part))
        write(" ");
      const std::size_t begin = output().size();
      write_escaped(part, skeleton, escaping_[index]);
      if (part.role == Role::word) {
        intents_.push_back({index, {begin, output().size()}, Role::word});
      } else if (part.bytes && part.role != Role::space && part.role != Role::line_break &&
                 !is_written_as_tag(part, skeleton, escaping_[index])) {
        expect_same(part.bytes->begin, begin);
        expect_same(part.bytes->end - 1, output().size() - 1);
      }
    }
    if (!is_white(byte_at(source_.bytes(), skeleton.bytes.end)))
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

  std::string_view opener_of(const OutputPart& part, const Skeleton& skeleton) const {
    return without_white_edges(source_.bytes(), skeleton.spans[part.span].open).of(source_.bytes());
  }

  // Parsers differ on ~~ beside an escape. Emphasis with an attribute list cannot become a tag.
  bool is_written_as_tag(const OutputPart& part, const Skeleton& skeleton,
                         Escaping escaping) const {
    if (part.role != Role::open && part.role != Role::close) return false;
    const std::string_view tag = emphasis_tag(opener_of(part, skeleton));
    return !tag.empty() && escaping >= (tag == "del" ? Escaping::full : Escaping::html_tags) &&
           !skeleton.spans[part.span].close.of(source_.bytes()).ends_with('}');
  }

  void write_escaped(OutputPart part, const Skeleton& skeleton, Escaping escaping) {
    if (escaping == Escaping::light) return write_part(part, kMarkdownText);
    if (part.role == Role::word || part.role == Role::space) part.bytes.reset();
    if (is_written_as_tag(part, skeleton, escaping)) {
      return write(fmt::format("<{}{}>", part.role == Role::close ? "/" : "",
                               emphasis_tag(opener_of(part, skeleton))));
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
  constexpr int kPatientRounds = 8;
  constexpr int kMostRounds = 12;
  for (int round = 1;; ++round) {
    if (round == kMostRounds) std::ranges::fill(escaping, Escaping::source);
    const MarkdownSplice splice(*this, translations, escaping);
    const std::set<std::size_t> misread = splice.misread_segments({splice.output(), options_});
    for (const std::size_t i : misread) {
      escaping[i] = round < kPatientRounds && translations[i].text != segments()[i].text
                        ? static_cast<Escaping>(static_cast<int>(escaping[i]) + 1)
                        : Escaping::source;
    }
    if (!misread.empty()) continue;
    Written written = splice.written();
    for (std::size_t i = 0; i < escaping.size(); ++i) {
      if (escaping[i] != Escaping::source || translations[i].text == segments()[i].text) continue;
      written.warnings.push_back(
          {segments()[i].line,
           {"untranslated", "left untranslated, since its translation would change the markup"}});
    }
    return written;
  }
}

}  // namespace

std::unique_ptr<Document> read_markdown(std::string content, const ReadOptions& options) {
  return std::make_unique<MarkdownDocument>(std::move(content), options);
}

std::unique_ptr<Document> read_mdx(std::string content, const ReadOptions& options) {
  ReadOptions as_mdx = options;
  as_mdx.site.is_mdx = true;
  return read_markdown(std::move(content), as_mdx);
}

}  // namespace regard
