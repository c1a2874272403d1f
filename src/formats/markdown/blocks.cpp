// Runs md4c over the masked file, and reads each block that it reports.
#include <algorithm>
#include <exception>
#include <utility>

#include "base/ascii.h"
#include "base/error.h"
#include "formats/markdown/anchors.h"
#include "formats/markdown/markdown.h"
#include "text/patterns.h"

namespace regard {
namespace {

class MarkdownReader {
 public:
  MarkdownReader(SplicedDocument& document, const ReadOptions& options, std::vector<Role>& roles)
      : document_(document),
        roles_(roles),
        masks_(document.bytes(), options.site),
        html_(document, masks_.html, options.languages, pieces_),
        anchors_(document, masks_.site) {}

  void read() {
    const std::size_t begin = read_front_matter(document_);
    // Of the usual generators, only Hugo and Zola write TOML there, and Docusaurus these keys.
    static const RE2 shows_ids(R"(\A\+\+\+|(?m)^sidebar_(?:position|label):)");
    masks_.site.has_heading_ids |= has_match(masks_.file.substr(0, begin), shows_ids);
    mask_dialects(masks_, document_, begin);
    if (masks_.site.is_mdx) html_.expect_components();

    MD_PARSER parser{};
    parser.flags = MD_FLAG_TASKLISTS | MD_FLAG_STRIKETHROUGH | MD_FLAG_LATEXMATHSPANS |
                   (masks_.site.is_mdx ? MD_FLAG_NOINDENTEDCODEBLOCKS : 0);
    parser.enter_block = on_event<&MarkdownReader::change_block, +1, MD_BLOCKTYPE>;
    parser.leave_block = on_event<&MarkdownReader::change_block, -1, MD_BLOCKTYPE>;
    parser.enter_span = on_event<&MarkdownReader::change_span, +1, MD_SPANTYPE>;
    parser.leave_span = on_event<&MarkdownReader::change_span, -1, MD_SPANTYPE>;
    parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* self) {
      return guarded(self, [&](MarkdownReader& reader) { reader.add_text(type, text, size); });
    };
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
    const bool in_file = std::less_equal()(parsed_.data(), text) &&
                         std::less()(text, parsed_.data() + parsed_.size());
    if (size == 0 || in_code_) return;
    check_part_count(events_.size(), "pieces of markup in one paragraph");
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
      std::replace(masks_.html.begin() + gap, masks_.html.begin() + bytes.begin, '>', ' ');
      events_.back().bytes->end = bytes.end;
    } else {
      events_.push_back({MarkdownEvent::Kind::text, type, bytes});
    }
  }

  // Keeps its anchor, and says whether it only names something in a program, as "### hooks" does.
  bool read_heading() {
    std::string title;
    std::optional<Range> text;
    int images = 0;
    for (const auto& [kind, type, bytes] : events_) {
      if (kind != MarkdownEvent::Kind::text) {
        if (type == MD_SPAN_IMG) images += kind == MarkdownEvent::Kind::enter ? 1 : -1;
        continue;
      }
      if (bytes) text = Range{text ? text->begin : bytes->begin, bytes->end};
      if (images == 0 && type != MD_TEXT_HTML) title += bytes ? plain_text(type, *bytes) : " ";
    }
    if (!text) return false;
    const std::string_view file = masks_.file;
    static const RE2 containers(R"((?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t])*)");
    std::size_t begin = parsed_.find_last_of("\r\n", text->begin) + 1;
    begin += match_length(containers, std::string_view(parsed_).substr(begin));
    if (parsed_[begin] == '#' && file[begin] != '#') return false;  // a directive's title
    title = std::string(without_white_edges(title, {0, title.size()}).of(title));
    anchors_.keep(without_white_edges(file, {begin, skip_until(file, text->end, "\r\n")}), title);
    static const RE2 identifier(R"([a-z][a-z0-9_.-]*)");
    return RE2::FullMatch(title, identifier);
  }

  std::string plain_text(int type, Range bytes) const {
    if (type == MD_TEXT_ENTITY) return decode_reference(bytes.of(masks_.file));
    std::string text;
    for (const Masks::Island& island : masks_.islands_in(bytes)) {
      if (island.role != Role::boundary && !island.bytes.of(masks_.file).starts_with("[^"))
        continue;
      text += Range{std::exchange(bytes.begin, std::min(island.bytes.end, bytes.end)),
                    island.bytes.begin}
                  .of(masks_.file);
    }
    return text.append(bytes.of(masks_.file));
  }

  void change_block(MD_BLOCKTYPE type, int step) {
    const bool ends_html = step < 0 && type == MD_BLOCK_HTML;
    html_.set_syntax(ends_html ? kHtmlText : kMarkdownText);
    const bool is_identifier = step < 0 && type == MD_BLOCK_H && read_heading();
    if (!is_identifier) read_inlines(events_, document_, masks_, html_, pieces_, roles_);
    in_code_ = step > 0 && type == MD_BLOCK_CODE;
    html_.end_block();
    events_.clear();
    html_goes_on_ = false;
    check_nesting(depth_ += step, document_.line_at(position_), "blocks are");
  }

  SplicedDocument& document_;
  std::vector<Role>& roles_;
  Masks masks_;
  const std::string& parsed_ = masks_.markdown;
  Pieces pieces_;
  HtmlReader html_;
  Anchors anchors_;
  std::vector<MarkdownEvent> events_;  // of the current block
  bool in_code_ = false;
  bool html_goes_on_ = false;
  std::size_t position_ = 0;
  std::size_t depth_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void read_blocks(SplicedDocument& document, const ReadOptions& options, std::vector<Role>& roles) {
  MarkdownReader(document, options, roles).read();
}

}  // namespace regard
