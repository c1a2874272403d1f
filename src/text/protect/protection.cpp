#include "text/protect/protection.h"

#include "base/ascii.h"
#include "text/protect/names.h"
#include "text/protect/placeholders.h"
#include "text/quantity/writing.h"

namespace regard {
namespace {

// Runs `find` on each stretch of text that no literal has claimed yet.
void add_between(Passage& passage, const auto& find) {
  std::vector<Literal> more;
  for (const Range gap : passage.gaps()) {
    for (Literal& literal : find(gap.of(passage.text))) {
      literal.range = literal.range.shifted(gap.begin);
      more.push_back(std::move(literal));
    }
  }
  passage.add(std::move(more));
}

// "one\ntwo" and "dir\new" have one shape. The first has escapes, since "two" is likelier than
// "ntwo". Empty if the word is a path.
std::vector<Range> escapes_in(std::string_view text, Range word, const Lexicon& source) {
  std::vector<Range> escapes;
  for (std::size_t at = word.begin; (at = text.substr(0, word.end).find('\\', at)) != text.npos;
       at += 2) {
    const std::string_view letters = word_at(text, at + 1).of(text);
    if (!code_point_at(letters, 0).among(U"nrt") ||
        (letters.size() > 1 && source.score(letters.substr(1)) < source.score(letters))) {
      return {};
    }
    escapes.push_back({at, at + 2});
  }
  return escapes;
}

// Most messages that have arguments have just $1 and $2, so those need the surer sign.
bool is_money(std::string_view text, Range amount, const LanguageRules& rules) {
  if (text[amount.begin + 1] <= '2') {
    const std::string word = lower_cased(previous_word(text, amount.begin).of(text));
    return rules.before_money.has(word) && rules.before_money.value(word) != "weak";
  }
  constexpr std::size_t kReach = 60;
  const std::string nearby =
      lower_cased(text.substr(amount.begin - std::min(amount.begin, kReach), 2 * kReach));
  return std::ranges::any_of(words_of(nearby),
                             [&](Range word) { return rules.before_money.has(word.of(nearby)); });
}

// Whether the text's own words are in a script without spaces. In English, 微信Pay is one name.
bool is_written_unspaced(std::string_view text, const Lexicon& source) {
  return !source.rules().has_own_rules() && !source.closed() &&
         any_code_point(text, [&](CodePoint c) { return c.unspaced_letter() && source.reads(c); });
}

std::vector<Literal> code_in(std::string_view text, const Lexicon& source) {
  std::vector<Literal> literals;
  for (const Range range : find_literals(text, is_written_unspaced(text, source))) {
    const std::string code(range.of(text));
    const bool numbered = code.size() == 2 && code[0] == '$' && is_ascii_digit(code[1]);
    if (numbered && is_money(text, range, source.rules())) continue;
    const bool prose =
        code.find_first_not_of(
            "\\abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,:;!?'-") ==
        code.npos;
    if (const std::vector<Range> escapes =
            prose ? escapes_in(text, range, source) : std::vector<Range>();
        !escapes.empty()) {
      for (const Range escape : escapes) {
        literals.push_back({escape, Literal::Kind::code, std::string(escape.of(text))});
      }
      continue;
    }
    const bool face = code.size() < 5 && (code[0] == ':' || code[0] == ';' || code == "<3");
    const bool decoration = face || code[0] == '\x1B';
    const bool readable = reads_as_name(code) && source.reads(code);
    literals.push_back({range, decoration ? Literal::Kind::symbol : Literal::Kind::code, code,
                        readable ? code : ""});
    if (numbered && range.begin > 0) literals.back().decoy = "#";
  }
  return literals;
}

// A word may be known in another case than the one it is written in.
bool in_closed_vocabulary(std::string_view word, const Lexicon& source) {
  const std::string lower = lower_cased(word);
  return source.reads(word) || source.reads(lower) || source.reads(capitalised(lower));
}

Literal unreadable_word(std::string_view text, Range range, const Lexicon& source) {
  const std::string word(range.of(text));
  if (source.closed()) return {range, Literal::Kind::word, word};
  const bool common_word = !any_code_point(word, [](CodePoint c) { return !c.lower(); });
  // A ligature, as text copied from a PDF has, is no part of the word's spelling.
  const bool ligature = any_code_point(word, [](CodePoint c) { return c.among(U"ﬀﬁﬂﬃﬄ"); });
  return {range, Literal::Kind::word, word, source.plain_spelling(word), common_word || ligature};
}

Literal unreadable_symbols(std::string_view text, Range range, const Lexicon& source) {
  const Range word = word_before(text, range.begin);
  const std::string symbols(range.of(text));
  const std::string plain = source.plain_spelling(symbols);
  const bool power = plain.size() == 1 && code_point_at(plain, 0).digit();
  if (power && word.size() <= 3 && code_point_before(text, range.begin).letter()) {  // m², CO₂
    const Range both{word.begin, range.end};
    const std::string written(both.of(text));
    return {both, Literal::Kind::word, written, source.plain_spelling(written)};
  }
  // A hyphen or an ellipsis of another kind reads best as the ordinary one.
  const bool hyphen = symbols == "\u2010" || symbols == "\u2011";
  return {range, Literal::Kind::symbol, symbols,
          hyphen           ? "-"
          : plain == "..." ? plain
                           : "",
          hyphen};
}

std::vector<Literal> unreadable_in(std::string_view text, const Lexicon& source) {
  constexpr std::size_t kLongestWord = 64;
  constexpr std::size_t kLongestClause = 4096;  // in a script without spaces
  const auto unreadable = [&](CodePoint c) { return !source.reads(c); };
  const auto next_word = is_written_unspaced(text, source) ? word_at : run_at;
  std::vector<Literal> literals;
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    if (c.alphanumeric()) {
      Range word = next_word(text, c.begin);
      while (code_point_at(text, word.end).among(kInvisibleBreaks)) {
        word.end = next_word(text, code_point_at(text, word.end).end).end;
      }
      const std::string_view written = word.of(text);
      const bool endless =
          word.size() > kLongestWord && (only_ascii(written) || word.size() > kLongestClause);
      if (source.closed() ? !in_closed_vocabulary(written, source)
                          : endless || any_code_point(written, [&](CodePoint each) {
                              return each.alphanumeric() && unreadable(each);
                            })) {
        literals.push_back(endless ? Literal{word, Literal::Kind::word, std::string(written)}
                                   : unreadable_word(text, word, source));
      }
      c.end = word.end;
    } else if (unreadable(c)) {
      c.end = skip_forward(
          text, c.end, [&](CodePoint next) { return !next.alphanumeric() && unreadable(next); });
      Literal symbols = unreadable_symbols(text, c.range(), source);
      if (!literals.empty() && literals.back().range.overlaps(symbols.range)) literals.pop_back();
      literals.push_back(std::move(symbols));
    }
  }
  return literals;
}

// A quantity such as ₹500 or 5 m² goes whole, or its sign would be parted from its digits.
std::vector<Literal> unreadable_quantities(std::string_view text, const Lexicon& source,
                                           const Lexicon& target) {
  const LanguageRules& from = source.rules();
  if (text.find_first_of(kDigits) == text.npos || only_ascii(text) || source.closed() ||
      source.reads(text) || !can_check_quantities(from, target.rules())) {
    return {};
  }
  return shield_quantities(
      text, read_source(text, from).found, from, target.rules(), [&](const Quantity& quantity) {
        const bool unreadable =
            quantity.kind != Quantity::Kind::placeholder && !source.reads(quantity.range.of(text));
        return unreadable ? Shield::whole : Shield::none;
      });
}

}  // namespace

Passage protect(Passage passage, const Glossary& glossary, const Lexicon& source,
                const Lexicon& target) {
  add_between(passage, [&](std::string_view gap) { return code_in(gap, source); });

  passage.add(find_foreign_quotes(passage.text, source.rules()));

  std::vector<Literal> terms = glossary.find_terms(passage.text);
  for (Literal& term : terms) {
    if (term.spelling.empty() && target.reads(term.text) && source.reads(term.text)) {
      term.spelling = term.text;
    }
  }
  passage.add(std::move(terms));
  if (!source.closed()) passage.add(find_names(passage.text, source));
  add_between(passage,
              [&](std::string_view gap) { return unreadable_quantities(gap, source, target); });
  add_between(passage, [&](std::string_view gap) { return unreadable_in(gap, source); });
  return passage;
}

}  // namespace regard
