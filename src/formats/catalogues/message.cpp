#include "formats/catalogues/message.h"

#include <unicode/plurrule.h>
#include <unicode/rbnf.h>

#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "base/error.h"
#include "base/unicode.h"
#include "formats/catalogues/message_format.h"
#include "formats/catalogues/message_markup.h"
#include "formats/html/tags.h"
#include "text/locale.h"
#include "text/patterns.h"
#include "text/protect/placeholders.h"

namespace regard {
namespace {

// A sentence is repeated for each branch of its selector only up to this size.
constexpr std::size_t kLongestRepeatedMessage = 1000;
constexpr std::size_t kMostCopies = 24;
constexpr std::size_t kLongestMenuEntry = 40;

// Each library has its own escapes, or none, so syntax is replaced by characters that look like it.
// An apostrophe before a {placeholder} would quote it in ICU: l'{name}.
std::string defuse_message(std::string_view word) {
  std::string text = replace_characters(defuse_tags(word), "{}|", {"｛", "｝", "｜"});
  if (word.ends_with('\'') && ends_with_letter(word.substr(0, word.size() - 1)) &&
      word[0] != '\'') {
    text.replace(text.size() - 1, 1, "’");
  }
  return text;
}

// Java's MessageFormat drops every plain apostrophe, and ICU's some.
std::string escape_message_format(std::string_view word) {
  return replace_characters(defuse_message(word), "'#", {"’", "＃"});
}

template <std::string (*escape)(std::string_view)>
std::string escape_for_json(std::string_view word) {
  return escape_quoted(escape(without_controls(word)));
}

constexpr Syntax kJsonMessage{escape_for_json<defuse_message>};
constexpr Syntax kJsonSelectorMessage{escape_for_json<escape_message_format>};
constexpr Syntax kGettextMessage{defuse_message};
constexpr Syntax kGettextSelectorMessage{escape_message_format};
constexpr Syntax kPrintfMessage{
    [](std::string_view word) { return replace_characters(defuse_message(word), "%", {"%%"}); }};

// `offsets` receives the place in the file of each byte of the text, and of its end.
std::string decode_message(std::string_view file, Range bytes, MessageKind kind,
                           std::vector<std::size_t>& offsets) {
  std::string text;
  for (std::size_t position = bytes.begin; position < bytes.end;) {
    const Unescaped next = kind == MessageKind::json
                               ? read_quoted(file.substr(0, bytes.end), position)
                               : Unescaped{{file[position]}, position + 1};
    text += next.text;
    offsets.resize(text.size(), position);
    position = next.end;
  }
  offsets.push_back(bytes.end);
  return text;
}

// The position of the & or _ that marks a menu entry's shortcut key. R&D and file_name have none.
std::size_t find_mnemonic(std::string_view text) {
  static const RE2 pattern(
      R"(^(?:(?:[^&_]*[^&_\p{Lu}]|(?:[^&_]* )?\p{Lu}+)?(&)\pL\p{Ll}*(?:[^&_;\pL][^&_]*)?)"
      R"(|(?:[^&_]* )?(_)\p{Lu}\p{Ll}*(?:[^&_\pL][^&_]*)?|\p{Lu}\p{Ll}*(_)\p{Ll}+[.…:]*)$)");
  static const RE2 initials(R"(\p{Lu}&\p{Lu})");
  const std::size_t mark = text.find_first_of("&_");
  const bool is_mnemonic = mark != kNowhere && text.size() <= kLongestMenuEntry &&
                           has_match(text, pattern) && !has_match(text, initials);
  return is_mnemonic ? mark : kNowhere;
}

// A number that takes the English `suffix`, to stand for all that do. It is one that a model writes
// in digits, unless the message is for 1 and the target has a form for that alone, as French has
// "1er".
int sample_ordinal(std::string_view suffix, const MessageContext& context) {
  if (suffix != "st") return suffix == "nd" ? 142 : suffix == "rd" ? 143 : 147;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::PluralRules> rules(
      icu::PluralRules::forLocale(context.languages.to.c_str(), UPLURAL_TYPE_ORDINAL, status));
  return context.is_for_one && rules && rules->select(1) != rules->select(141) ? 1 : 141;
}

// CLDR's, for an ordinal with no noun to agree with.
std::string ordinal_in_digits(int number, const std::string& language) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString text;
  return utf8(icu::RuleBasedNumberFormat(icu::URBNF_ORDINAL, language.c_str(), status)
                  .format(number, text));
}

class MessageReader {
 public:
  // What a branch of a selector inherits from the message around it.
  struct Context : MessageContext {
    bool quotes = false;
    std::optional<bool> number_is_one{};   // set where # stands for a number
    std::map<std::string, bool> is_one{};  // for the argument of each selector that counts
    std::size_t copies = 1;                // of the sentence, made for the selectors so far
    std::size_t depth = 0;

    Context inside(const Selector& selector, const Selector::Branch& branch, bool in_icu) const {
      Context inner = *this;
      inner.quotes = in_icu;
      if (selector.counts) inner.is_one[selector.argument] = branch.is_for_one;
      if (selector.has_number) inner.number_is_one = branch.is_for_one;
      if (selector.counts) inner.is_for_one = branch.is_for_one;
      return inner;
    }
  };

  MessageReader(SplicedDocument& document, Range bytes, const Context& context)
      : document_(document),
        text_(decode_message(document.bytes(), bytes, context.kind, offsets_)),
        message_format_(text_, context.quotes || context.kind == MessageKind::java),
        markup_(find_light_markup(text_)),
        placeholders_(find_placeholders(text_)),
        mnemonic_(context.kind == MessageKind::json ? kNowhere : find_mnemonic(text_)) {
    // A value such as "12.5%" may be one that the program reads.
    if (has_letter(text_)) read({0, text_.size()}, context);
  }

 private:
  Range bytes_of(Range text) const { return {offsets_[text.begin], offsets_[text.end]}; }
  std::string raw(Range text) const { return std::string(bytes_of(text).of(document_.bytes())); }

  const Syntax& syntax(MessageKind kind) const {
    static const RE2 numbered_argument(R"(\{\d+[,}])");
    const bool may_quote = message_format_.quotes() || has_match(text_, numbered_argument);
    if (kind == MessageKind::json) return may_quote ? kJsonSelectorMessage : kJsonMessage;
    if (kind == MessageKind::printf) return kPrintfMessage;
    return may_quote ? kGettextSelectorMessage : kGettextMessage;
  }

  void read(Range range, Context context) {
    check_nesting(++context.depth, context.line, "messages are");
    if (const std::optional<Selector> selector = selector_in_sentence(range, context)) {
      return read_sentence_for_each_branch(range, *selector, context);
    }
    if (read_with_sample_ordinal(range, context)) return;
    Pieces pieces;
    for (std::size_t position = range.begin; position < range.end;) {
      position = read_piece(pieces, {position, range.end}, context);
    }
    document_.add_segments(pieces, syntax(context.kind), context.line);
  }

  // The first selector of a sentence whose other words may have to agree with it.
  std::optional<Selector> selector_in_sentence(Range range, const Context& context) const {
    if (range.size() > kLongestRepeatedMessage) return std::nullopt;
    std::optional<Selector> first;
    bool has_words = false;
    for (std::size_t at = range.begin; at < range.end; at = message_format_.skip_braces(at)) {
      if (is_one_of(text_[at], "#<|") || markup_.contains(at) ||
          message_format_.skip_quoted(at) > at + 2)
        return std::nullopt;
      std::optional<Selector> selector = message_format_.selector_at(at);
      has_words = has_words || (selector && first) || is_ascii_letter(text_[at]) ||
                  static_cast<unsigned char>(text_[at]) >= 0x80;
      if (!first) first = std::move(selector);
    }
    const bool fits = first && context.copies * first->branches.size() <= kMostCopies;
    return has_words && fits ? first : std::nullopt;
  }

  bool has_selector(Range range) const {
    for (std::size_t at = range.begin; at < range.end; at = message_format_.skip_braces(at)) {
      if (message_format_.selector_at(at)) return true;
    }
    return false;
  }

  // The branch with its # named, since it may end up inside another selector.
  std::string with_named_number(Range branch, const Selector& selector) const {
    std::string text;
    for (std::size_t at = branch.begin, end = 0; at < branch.end; at = end) {
      end = message_format_.skip_quoted(at).value_or(message_format_.skip_braces(at));
      text += text_[at] == '#' ? fmt::format("{{{}, number}}", selector.argument) : raw({at, end});
    }
    return text;
  }

  // The syntax before, between and after the branches.
  std::vector<std::string> frame_of(const Selector& selector) const {
    std::vector<std::string> frame;
    std::size_t position = selector.bytes.begin;
    for (const Selector::Branch& branch : selector.branches)
      frame.push_back(raw({std::exchange(position, branch.end), branch.begin}));
    frame.push_back(raw({position, selector.bytes.end}));
    return frame;
  }

  // The sentence from the selector on, where it and each one just like it take the same branch.
  std::string with_branch(Range range, const Selector& selector, std::size_t index) const {
    const bool names_number =
        selector.has_number && selector.bytes.of(text_).find("offset:") == kNowhere &&
        (has_selector({selector.bytes.end, range.end}) || has_selector(selector.branches[index]));
    std::string text;
    for (std::size_t at = selector.bytes.begin, end = 0; at < range.end; at = end) {
      end = message_format_.skip_braces(at);
      const std::optional<Selector> twin = message_format_.selector_at(at);
      if (twin && frame_of(*twin) == frame_of(selector)) {
        text += names_number ? with_named_number(twin->branches[index], selector)
                             : raw(twin->branches[index]);
      } else {
        text += raw({at, end});
      }
    }
    return text;
  }

  // Each branch is translated inside a copy of the whole sentence. What the translations then share
  // at their start and end moves outside the selector again.
  void read_sentence_for_each_branch(Range range, const Selector& selector, Context context) {
    const std::string before = raw({range.begin, selector.bytes.begin});
    const std::string after = raw({selector.bytes.end, range.end});
    const std::vector<std::string> frame = frame_of(selector);
    context.copies *= selector.branches.size();

    std::vector<Range> sentences;
    for (const Selector::Branch& branch : selector.branches) {
      sentences.push_back(
          document_.append(before + with_branch(range, selector, sentences.size())));
      const MessageReader reader(document_, sentences.back(),
                                 context.inside(selector, branch, message_format_.quotes()));
    }
    document_.add_edit(bytes_of(range),
                       [=, &document = document_, source = raw(range)](Splice& splice) {
                         std::vector<std::string> branches(sentences.size());
                         std::ranges::transform(sentences, branches.begin(),
                                                [&](Range s) { return splice.render(s); });
                         if (std::ranges::equal(sentences, branches, {},
                                                [&](Range s) { return s.of(document.bytes()); }))
                           return splice.write(source);
                         const auto [start, end] = take_shared_ends(branches, before, after);
                         splice.write(start);
                         for (std::size_t i = 0; i < branches.size(); ++i)
                           splice.write(frame[i] + branches[i]);
                         splice.write(frame.back() + end);
                       });
  }

  // "#nd place" is translated as "142nd place", so that the model writes the target's own ending.
  bool read_with_sample_ordinal(Range range, Context context) {
    static const RE2 ordinal(R"((#|\{\{?[\w, ]+\}?\})(st|nd|rd|th)\b)");
    re2::StringPiece number;
    std::string suffix;
    if (context.copies >= kMostCopies || range.size() > kLongestRepeatedMessage ||
        has_selector(range) || !has_match(range.of(text_), ordinal, &number, &suffix)) {
      return false;
    }
    const Range place = range_in(text_, number);
    const int value = sample_ordinal(suffix, context);
    ++context.copies;
    const std::string sample = std::to_string(value);
    const std::string sentence =
        raw({range.begin, place.begin}) + sample + raw({place.end, range.end});
    const Range copy = document_.append(sentence);
    const bool is_bare = !has_letter(Range{range.begin, place.begin}.of(text_)) &&
                         !has_letter(Range{place.end + suffix.size(), range.end}.of(text_));
    std::string bare = sentence;
    if (is_bare) {
      RE2::Replace(&bare, sample + suffix, ordinal_in_digits(value, context.languages.to));
    } else {
      const MessageReader reader(document_, copy, context);
    }
    document_.add_edit(bytes_of(range), [=, source = raw(range),
                                         argument = raw(place)](Splice& splice) {
      std::string text = is_bare ? bare : splice.render(copy);
      // Only a first can do without its digits, and only its ending tells it from another 1.
      const RE2 digits(R"((^|[^\w{<$%/]))" + sample + (value == 1 ? R"((\pL))" : R"((\D|$))"));
      const bool is_right =
          text != sentence && (RE2::Replace(&text, digits, "\\1" + argument + "\\2") || value == 1);
      splice.write(is_right ? text : source);
    });
    return true;
  }

  // What the translator sees of a placeholder: "1" where it is known to be one.
  std::string shown_for(std::string_view placeholder, std::size_t at,
                        const Context& context) const {
    static const RE2 argument(R"(^\{?\s*([^\s{},]+))");
    std::string name;
    has_match(placeholder, argument, &name);
    if (const auto known = context.is_one.find(name); known != context.is_one.end())
      return known->second ? "1" : "{count}";
    const int count = context.is_for_one || is_singular_form(at) ? 1 : context.count;
    return count > 0 && stands_for_number(placeholder) ? std::to_string(count)
                                                       : std::string(placeholder);
  }

  // Reads what `rest` starts with, and returns its end.
  std::size_t read_piece(Pieces& pieces, Range rest, const Context& context) {
    const std::string_view text = Range{0, rest.end}.of(text_);
    const std::size_t at = rest.begin;
    const char c = text[at];
    const auto add = [&](Role role, std::size_t end, std::string_view shown = {}) {
      end = std::min(end, rest.end);
      pieces.add(role, bytes_of({at, end}), shown.empty() ? Range{at, end}.of(text) : shown);
      return end;
    };

    if (const std::optional<Selector> selector = message_format_.selector_at(at)) {
      for (const Selector::Branch& branch : selector->branches)
        read(branch, context.inside(*selector, branch, message_format_.quotes()));
      return add(Role::kept, selector->bytes.end, "{name}");
    }
    if (const auto found = markup_.find(at);
        found != markup_.end() && found->second.bytes.end <= rest.end) {
      Piece piece = found->second;
      if (piece.role != Role::boundary && has_argument(piece.bytes)) piece.role = Role::argument;
      piece.bytes = bytes_of(piece.bytes);
      pieces.add(std::move(piece));
      return found->second.bytes.end;
    }
    if (const auto end = message_format_.skip_quoted(at)) {
      return text.substr(at, 2) == "''" ? add(Role::word, *end, "'") : add(Role::kept, *end);
    }
    if (c == '%' && context.kind == MessageKind::printf && byte_at(text, at + 1) == '%') {
      return add(Role::word, at + 2, "%");
    }
    if (std::size_t end = skip_placeholder(text, at, context.kind); end > at) {
      // "%H:%M" is one time, in which French must put no space.
      while (byte_at(text, end) == ':' && is_one_of(byte_at(text, end + 1), "%{$") &&
             !message_format_.selector_at(end + 1) &&
             skip_placeholder(text, end + 1, context.kind) > end + 1)
        end = skip_placeholder(text, end + 1, context.kind);
      const std::string_view placeholder = Range{at, end}.of(text);
      return add(keeps_its_order(Range{at, skip_placeholder(text, at, context.kind)}.of(text))
                     ? Role::argument
                     : Role::kept,
                 end, shown_for(placeholder, at, context));
    }
    if (c == '#' && context.number_is_one)
      return add(Role::kept, at + 1, *context.number_is_one ? "1" : "{count}");
    if (at == mnemonic_) return add(Role::mark, at + 1);
    if (const auto tag = c == '<' ? read_message_tag(text, at) : std::nullopt)
      return add_tag(pieces, text, *tag);
    if (const std::size_t end = c == '&' ? skip_reference(text, at) : at + 1;
        end > at + 2 && text[end - 1] == ';') {
      const std::string character = decode_reference(Range{at, end}.of(text));
      return add(is_white(character.front()) ? Role::boundary : Role::word, end, character);
    }
    if (c == ' ') return add(Role::space, at + 1);
    if (c == '\n' || text.substr(at, 2) == "\r\n")
      return add(Role::forced_line, at + (c == '\n' ? 1 : 2));
    // A bar separates the plural forms of vue-i18n and Laravel.
    if (c == '|' || static_cast<unsigned char>(c) < ' ') return add(Role::boundary, at + 1);
    return add(Role::word, at + 1);
  }

  // Whether the position is in the "one" of "none | one | many" or "one | many".
  bool is_singular_form(std::size_t at) const {
    return last_bar_ != kNowhere && at < last_bar_ && (first_bar_ == last_bar_ || at > first_bar_);
  }

  std::size_t skip_placeholder(std::string_view text, std::size_t at, MessageKind kind) const {
    if (text[at] == '%' && kind == MessageKind::printf) return skip_directive(text, at);
    if (is_one_of(text[at], "{}")) return std::min(message_format_.skip_braces(at), text.size());
    const auto known = std::ranges::lower_bound(placeholders_, at, {}, &Range::begin);
    if (known != placeholders_.end() && known->begin == at)
      return std::min(known->end, text.size());
    // Links to other messages, in i18next and vue-i18n.
    static const RE2 link(R"(\$t\([^()]*\)|@(?:\.\w+)?:[\w.-]*\w)");
    return is_one_of(text[at], "$@") ? at + match_length(link, text.substr(at)) : at;
  }

  bool has_argument(Range range) const {
    const auto is_argument = [&](Range at) { return keeps_its_order(at.of(text_)); };
    const auto first = std::ranges::lower_bound(placeholders_, range.begin, {}, &Range::begin);
    const auto last = std::ranges::lower_bound(placeholders_, range.end, {}, &Range::begin);
    return std::any_of(first, last, is_argument);
  }

  // Returns the tag's end. A tag with no partner is kept, as a placeholder is.
  std::size_t add_tag(Pieces& pieces, std::string_view text, const Tag& tag) const {
    Range range = tag.bytes;
    Piece piece = tag.piece(bytes_of(range), tag.is_end ? Role::argument : Role::kept);
    if (range.of(text).find(kElementMark) != kNowhere) piece.unpaired = Role::boundary;
    const std::size_t next = skip_until(text, range.end, "<");
    const std::string end_tag = "</" + tag.name + ">";
    if (is_listed(tag.name, "code kbd tt samp pre") && text.substr(next).starts_with(end_tag)) {
      range.end = next + end_tag.size();
      piece = {Role::kept, bytes_of(range)};
    } else if (tag.name == "br") {
      piece.role = Role::forced_line;
    } else if (is_listed(tag.name,
                         "html body p div ul ol li h1 h2 h3 h4 h5 h6 table tr td th hr")) {
      piece.role = Role::boundary;
    } else if (tag.closes_itself) {
      piece = {Role::kept, piece.bytes};
    }
    // <a href="%s"> must not pass another %s, so it stands in the sentence as they do.
    if (!is_gap(piece.role) && piece.role != Role::boundary && has_argument(range))
      piece.role = Role::argument;
    pieces.add(std::move(piece));
    return range.end;
  }

  SplicedDocument& document_;
  std::vector<std::size_t> offsets_;
  std::string text_;
  MessageFormatText message_format_;
  std::map<std::size_t, Piece> markup_;
  std::vector<Range> placeholders_;
  std::size_t mnemonic_;
  std::size_t first_bar_ = text_.find('|');
  std::size_t last_bar_ = text_.rfind('|');
};

}  // namespace

void read_message(SplicedDocument& document, Range bytes, const MessageContext& context) {
  const MessageReader reader(document, bytes, {context});
}

}  // namespace regard
