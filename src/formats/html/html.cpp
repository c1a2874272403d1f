#include "formats/html/html.h"

#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "formats/html/components.h"
#include "text/language_tag.h"
#include "text/patterns.h"

namespace regard {

const Syntax kHtmlText{escape_markup, true};

namespace {

// Every other element, a custom one too, is inline.
constexpr std::string_view kBlockElements =
    "address article aside audio base blockquote body canvas caption center col colgroup datalist "
    "dd details dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 "
    "h3 h4 h5 h6 head header hgroup hr html legend li link listing main marquee menu meta nav "
    "noscript object ol optgroup option p pre search section select summary table tbody td "
    "template tfoot th thead tr ul video";
constexpr std::string_view kVoidElements =
    "area base br col embed frame hr img input link meta param source track wbr";
// No tag is read inside these.
constexpr std::string_view kRawTextElements =
    "script style title textarea xmp iframe noembed noframes";
constexpr std::string_view kUntranslatedElements =
    "pre listing code kbd samp var tt math svg rt rp";
constexpr std::string_view kTextAttributes =
    "title alt placeholder aria-label aria-description aria-placeholder aria-roledescription";
constexpr std::string_view kTextMetas =
    "description og:title og:description twitter:title twitter:description";

// Put before a component's name, since <Link> and <Table> are not the elements of those names.
constexpr std::string_view kComponent = "jsx-";

constexpr Syntax kDoubleQuotedAttribute{
    [](std::string_view word) { return replace_characters(escape_markup(word), "\"", {"&quot;"}); },
    true};
constexpr Syntax kSingleQuotedAttribute{
    [](std::string_view word) { return replace_characters(escape_markup(word), "'", {"&#39;"}); },
    true};

bool is_block_element(std::string_view name) { return is_listed(name, kBlockElements); }

// Whether the start tag `next` ends the element `open`, whose end tag is optional.
bool implies_end(std::string_view open, std::string_view next) {
  if (open == "p") return !is_listed(next, "audio canvas link meta object option select video");
  if (open == "tr") return is_listed(next, "tr tbody tfoot");
  if (open == "td" || open == "th") return is_listed(next, "td th tr tbody tfoot");
  if (open == "dt" || open == "dd") return is_listed(next, "dt dd");
  if (open == "head") return next == "body";
  return open == next && is_listed(open, "li option optgroup tbody");
}

std::size_t skip_past(std::string_view text, std::size_t position, std::string_view end) {
  const std::size_t found = text.find(end, position);
  return found == kNowhere ? text.size() : found + end.size();
}

// The end of the comment, doctype or processing instruction at `position`.
std::size_t skip_declaration(std::string_view text, std::size_t position) {
  const std::string_view rest = text.substr(position);
  if (rest.starts_with("<!--")) {
    static const RE2 comment(R"((?s)<!--(?:-?>|.*?--!?>))");
    const std::size_t size = match_length(comment, rest);
    return size > 0 ? position + size : text.size();
  }
  if (rest.starts_with("<![CDATA[")) return skip_past(text, position, "]]>");
  const bool is_php = rest.starts_with("<?php") || rest.starts_with("<?=");
  return skip_past(text, position, is_php ? "?>" : ">");
}

// Where a raw text element's end tag starts. In a script, one that closes a <script> inside
// <!-- --> does not count.
std::size_t find_end_tag(std::string_view text, std::size_t position, const std::string& name) {
  bool in_comment = false;
  bool in_inner_script = false;
  const auto names_it = [&](std::size_t at) {
    return ascii_lower(text.substr(std::min(at, text.size()), name.size())) == name &&
           is_one_of(byte_at(text, at + name.size()), " \t\r\n\f/>");
  };
  for (; (position = text.find_first_of("<-", position)) != kNowhere; ++position) {
    const std::string_view rest = text.substr(position);
    if (rest.starts_with("</") && names_it(position + 2) && !std::exchange(in_inner_script, false))
      return position;
    if (rest.starts_with("<!--")) in_comment = name == "script";
    if (rest.starts_with("-->")) in_comment = in_inner_script = false;
    if (in_comment && rest[0] == '<' && names_it(position + 1)) in_inner_script = true;
  }
  return text.size();
}

// A browser would guess the encoding of a page that declares none, and misread its accents.
void add_missing_charset(SplicedDocument& document) {
  static const RE2 declaration(R"((?i)<meta\s[^>]*charset|<\?xml\s)");
  static const RE2 start(
      R"((?is)^(?:\s|<!--.*?-->)*(?:(<(?:!doctype|html|head)(?:\s(?:[^<>{"']|"[^"]*"|'[^']*')*)?>)(?:\s|<!--.*?-->)*)+(<html)?)");
  const std::string_view file = document.bytes();
  re2::StringPiece tag;
  std::string template_tag;  // an <html> with code in it
  if (has_match(file, declaration) || !has_match(file, start, &tag, &template_tag) ||
      !template_tag.empty())
    return;
  const std::size_t end = tag.data() + tag.size() - file.data();
  document.replace({end - 1, end}, R"(><meta charset="utf-8"/>)");
}

std::size_t find_markup(std::string_view text, std::size_t position) {
  for (; (position = text.find('<', position)) != kNowhere; ++position) {
    const char next = byte_at(text, position + 1);
    if (is_ascii_letter(next) || is_one_of(next, "/!?")) return position;
  }
  return text.size();
}

}  // namespace

void HtmlReader::read(Range bytes) {
  const std::string_view text = text_.substr(0, bytes.end);
  for (std::size_t position = bytes.begin; position < bytes.end;) {
    const std::size_t markup = find_markup(text, position);
    if (is_translating()) read_text({position, markup});
    position = markup < bytes.end ? read_markup(text, markup) : markup;
  }
}

// A template's {% statement %} is no part of a sentence, and its {{ expression }} is one word.
void HtmlReader::read_text(Range bytes) {
  const std::string_view text = text_.substr(0, bytes.end);
  for (std::size_t at = bytes.begin; (at = text.find('{', at)) != kNowhere; ++at) {
    const char kind = byte_at(text, at + 1);
    if (kind != '%' && kind != '{') continue;
    const std::size_t close = text.find(kind == '%' ? "%}" : "}}", at + 2);
    if (close == kNowhere) break;
    const Range code{at, close + 2};
    add_text_with_references(pieces_, text_, {bytes.begin, at});
    pieces_.add(kind == '%' ? Role::boundary : Role::kept, code, code.of(text));
    bytes.begin = code.end;
    at = code.end - 1;
  }
  add_text_with_references(pieces_, text_, bytes);
}

std::size_t HtmlReader::read_markup(std::string_view text, std::size_t position) {
  if (!starts_tag(text, position)) {
    const Range declaration{position, skip_declaration(text, position)};
    if (declaration.of(text).starts_with("<?xml ")) declare_utf8(declaration);
    if (is_translating()) pieces_.add(Role::mark, declaration);
    return declaration.end;
  }
  std::optional<Tag> tag = read_tag(text, position);
  if (!tag) {
    pieces_.add_boundary();
    return text.size();
  }
  const char initial = text[position + (tag->is_end ? 2 : 1)];
  if (has_components_ && initial >= 'A' && initial <= 'Z' && !is_listed(tag->name, "code kbd")) {
    tag->name = holds_code(tag->name) ? "pre" : std::string(kComponent) + tag->name;
  }
  if (tag->is_end) {
    read_end_tag(*tag);
  } else if (is_listed(tag->name, kRawTextElements) && !tag->closes_itself) {
    return read_raw_text(text, *tag);
  } else {
    read_start_tag(*tag);
  }
  return tag->bytes.end;
}

std::size_t HtmlReader::read_raw_text(std::string_view text, const Tag& tag) {
  const Range inside{tag.bytes.end, find_end_tag(text, tag.bytes.end, tag.name)};
  if (should_translate(tag)) {
    translate_attributes(tag);
    if (tag.name == "title") {
      Pieces title;
      add_text_with_references(title, text_, inside);
      document_.add_segments(title, kHtmlText);
    }
  }
  const std::size_t end = skip_past(text, inside.end, ">");
  const Role role = is_listed(tag.name, "script style") ? Role::mark : Role::boundary;
  if (is_translating()) pieces_.add(role, {tag.bytes.begin, end});
  return end;
}

void HtmlReader::read_start_tag(const Tag& tag) {
  const bool block = is_block_element(tag.name);
  if (block) {
    end_segment();
    close_implied_by(tag);
  }
  const bool outside = is_translating();
  const bool inside = should_translate(tag);
  if (inside) translate_attributes(tag);
  update_declarations(tag, inside);

  const bool is_empty = tag.closes_itself || is_listed(tag.name, kVoidElements);
  if (!is_empty && (block || !outside || !inside)) {
    if (!outside && inside) end_segment();
    check_nesting(elements_.size() + 1, document_.line_at(tag.bytes.begin), "elements are");
    elements_.push_back({tag.name, tag.bytes.begin, inside, segments_ended_});
  } else if (block || !outside) {
    return;
  } else if (!is_empty) {
    pieces_.add(tag.piece(tag.bytes, Role::mark));
  } else if (tag.name == "br") {
    pieces_.add(Role::forced_line, tag.bytes);
  } else {
    pieces_.add(is_listed(tag.name, "wbr a span source") ? Role::mark : Role::object, tag.bytes);
  }
}

void HtmlReader::read_end_tag(const Tag& tag) {
  const bool block = is_block_element(tag.name);
  const auto found = std::find_if(elements_.rbegin(), elements_.rend(), [&](const Element& open) {
    return open.name == tag.name || (!block && (open.translates || is_block_element(open.name)));
  });
  if (found == elements_.rend() || found->name != tag.name) {
    if (block) {
      end_segment();
    } else if (is_translating()) {
      pieces_.add(tag.piece(tag.bytes, Role::mark));
    }
    return;
  }
  const Element element = *found;
  elements_.erase(std::prev(found.base()), elements_.end());
  if (block || element.translates || element.segments_ended != segments_ended_) {
    end_segment();
  } else if (is_translating()) {
    const Range bytes{element.begin, tag.bytes.end};
    pieces_.add(is_listed(tag.name, "svg rt rp i") ? Role::object : Role::kept, bytes);
  }
}

void HtmlReader::close_implied_by(const Tag& tag) {
  for (std::size_t i = elements_.size(); i-- > 0;) {
    if (implies_end(elements_[i].name, tag.name)) {
      elements_.resize(i);
    } else if (is_block_element(elements_[i].name)) {
      break;
    }
  }
}

bool HtmlReader::should_translate(const Tag& tag) const {
  if (tag.find("translate") != nullptr) {
    const std::string value = value_of(tag, "translate");
    if (value.empty() || is_listed(value, "yes no")) return value != "no";
  }
  std::string classes = value_of(tag, "class") + ' ' + value_of(tag, "classname");
  std::ranges::replace_if(classes, is_white, ' ');
  const std::string language = primary_language(value_of(tag, "lang"));
  const bool is_foreign = is_one_language(language) && is_one_language(languages_.from) &&
                          language != primary_language(languages_.from) &&
                          !is_listed(tag.name, "html body");
  // Icon fonts draw a word, such as "home", as a picture.
  const bool is_icon =
      classes.find("material-icons") != kNowhere || classes.find("material-symbols") != kNowhere;
  return is_translating() && !is_foreign && !is_icon && !is_listed("notranslate", classes) &&
         !is_listed(tag.name, kUntranslatedElements);
}

void HtmlReader::translate_attributes(const Tag& tag) {
  std::string_view own;
  if (tag.name == "meta" &&
      is_listed(value_of(tag, tag.find("name") ? "name" : "property"), kTextMetas)) {
    own = "content";
  } else if (tag.name == "input" && is_listed(value_of(tag, "type"), "submit reset button") &&
             tag.find("name") == nullptr) {
    own = "value";  // with a name, it would be sent to a server
  } else if (is_listed(tag.name, "option optgroup track")) {
    own = "label";
  }
  for (const Attribute& attribute : tag.attributes) {
    const bool is_property = tag.name.starts_with(kComponent) && is_text_property(attribute.name);
    if (is_property ? reads_as_label(attribute.value.of(text_))
                    : attribute.name == own || is_listed(attribute.name, kTextAttributes)) {
      translate_attribute(attribute);
    }
  }
}

void HtmlReader::translate_attribute(const Attribute& attribute) {
  const std::string_view value = attribute.value.of(text_);
  if (value.find("{%") != kNowhere || value.find("<?") != kNowhere) return;
  Pieces pieces;
  add_text_with_references(pieces, text_, attribute.value);
  document_.add_segments(pieces,
                         attribute.quote == '\'' ? kSingleQuotedAttribute : kDoubleQuotedAttribute);
  if (attribute.quote != 0 || attribute.value.empty()) return;
  // An unquoted value needs quotes once it may hold a space.
  document_.repair_if_changed(attribute.value, [](std::string_view text) {
    return '"' + replace_characters(text, "\"", {"&quot;"}) + '"';
  });
}

// The translated page is in another language, and in UTF-8, and must say so.
void HtmlReader::update_declarations(const Tag& tag, bool is_translated) {
  if (tag.name == "meta" &&
      (tag.find("charset") || value_of(tag, "http-equiv") == "content-type")) {
    declare_utf8(tag.bytes);
  }
  for (const Attribute& attribute : tag.attributes) {
    const std::string_view value = attribute.value.of(text_);
    if (is_listed(attribute.name, "lang xml:lang") && is_translated &&
        is_ascii_letter(byte_at(value, 0))) {
      document_.replace(attribute.value, languages_.to);
    }
  }
}

void HtmlReader::declare_utf8(Range markup) {
  static const RE2 declared(R"((?i)\b(?:charset|encoding)\s*=\s*["']?([\w.:-]+))");
  re2::StringPiece name;
  if (has_match(markup.of(text_), declared, &name) &&
      ascii_lower({name.data(), name.size()}) != "utf-8") {
    document_.replace(range_in(text_, name), "utf-8");
  }
}

std::string HtmlReader::value_of(const Tag& tag, std::string_view attribute) const {
  const Attribute* found = tag.find(attribute);
  return found == nullptr ? "" : ascii_lower(found->value.of(text_));
}

void HtmlReader::end_segment() {
  document_.add_segments(pieces_, *syntax_);
  ++segments_ended_;
}

void HtmlReader::end_block() {
  end_segment();
  while (!elements_.empty() && !is_block_element(elements_.back().name)) elements_.pop_back();
}

std::unique_ptr<Document> read_html(std::string content, const ReadOptions& options) {
  auto document = std::make_unique<SplicedDocument>(std::move(content));
  Pieces pieces;
  HtmlReader reader(*document, document->bytes(), options.languages, pieces);
  reader.read(document->file());
  reader.end_block();
  add_missing_charset(*document);
  return document;
}

}  // namespace regard
