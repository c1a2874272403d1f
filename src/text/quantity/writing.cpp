#include "text/quantity/writing.h"

#include <fmt/format.h>
#include <unicode/calendar.h>
#include <unicode/datefmt.h>
#include <unicode/numberformatter.h>

#include "base/ascii.h"
#include "text/locale.h"

namespace regard {
namespace {

using icu::number::LocalizedNumberFormatter;
using icu::number::Notation;
using icu::number::Precision;

constexpr std::string_view kNoBreakSpace = "\u00A0";
constexpr int kMillions = 6;

std::string formatted(const LocalizedNumberFormatter& formatter, const std::string& decimal) {
  UErrorCode status = U_ZERO_ERROR;
  return utf8(formatter.formatDecimal(decimal, status).toString(status));
}

// Keeps the source's sign and decimals, and groups digits only if it did: 2019 is no 2 019.
LocalizedNumberFormatter formatter_for(const Quantity& quantity, const LanguageRules& to) {
  const std::string& decimal = quantity.numeral.decimal;
  const auto decimals = decimal.size() - std::min(decimal.find('.'), decimal.size() - 1) - 1;
  const bool grouped = quantity.scale > 0 ||
                       (quantity.numeral.spelled ? decimal.size() > 4
                                                 : quantity.numeral.range.size() > decimal.size());
  return icu::number::NumberFormatter::withLocale(*locale_of(to))
      .precision(Precision::minFraction(quantity.scale > 0 ? 0 : static_cast<int>(decimals)))
      .grouping(grouped ? UNUM_GROUPING_ON_ALIGNED : UNUM_GROUPING_OFF)
      .sign(quantity.sign == "+" ? UNUM_SIGN_ALWAYS : UNUM_SIGN_AUTO);
}

std::string value_of(const Quantity& quantity) {
  return (quantity.sign == "-" ? "-" : "") + canonical(quantity.numeral.decimal, quantity.scale);
}

// `skeleton` names the fields to show, and ICU finds the language's way to show them.
std::string formatted(const Moment& moment, const char* skeleton, const LanguageRules& to) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::DateFormat> format(
      icu::DateFormat::createInstanceForSkeleton(skeleton, *locale_of(to), status));
  format->setTimeZone(*icu::TimeZone::getGMT());
  const std::unique_ptr<icu::Calendar> calendar(format->getCalendar()->clone());
  calendar->set(moment.year, moment.month - 1, moment.day, moment.hour, moment.minute,
                moment.second);
  icu::UnicodeString text;
  format->format(calendar->getTime(status), text);
  // ICU would turn April 31 into May 1.
  return calendar->get(UCAL_DATE, status) == moment.day ? utf8(text) : "";
}

std::string time_of_day(const Moment& time, const LanguageRules& to) {
  if (time.second > 0) return formatted(time, "jms", to);
  // The hour alone is "07 h" in French, but just "07" in Romanian.
  const std::string hour = time.minute == 0 ? formatted(time, "j", to) : "";
  return has_letter(hour) ? hour.substr(hour.starts_with('0') ? 1 : 0) : formatted(time, "jm", to);
}

// ICU puts the sign where the language has it. Which sign it is, is never ICU's choice.
std::string money(const Quantity& quantity, std::string_view sign, const LanguageRules& to) {
  UErrorCode status = U_ZERO_ERROR;
  LocalizedNumberFormatter formatter = formatter_for(quantity, to)
                                           .unit(icu::CurrencyUnit(u"EUR", status))
                                           .unitWidth(UNUM_UNIT_WIDTH_NARROW);
  // French for a trillion is "Bn", which a reader would take for the English billion.
  const std::string size = canonical(quantity.numeral.decimal, quantity.scale);
  if (quantity.scale >= kMillions && size.size() <= 12)
    formatter = formatter.notation(Notation::compactShort());
  std::string text = formatted(formatter, value_of(quantity));
  constexpr std::string_view kEuro = "€";
  const std::size_t place = text.find(kEuro);
  return place == text.npos ? "" : text.replace(place, kEuro.size(), sign);
}

// What the model reads in place of a quantity: an easy one of the same kind. See Literal::decoy.
std::string decoy_for(const Quantity& quantity, const LanguageRules& from) {
  std::string kind = quantity.scale >= kMillions ? "millions" : "";
  if (quantity.kind == Quantity::Kind::time) kind = "time";
  if (quantity.kind == Quantity::Kind::date) kind = "date";
  if (!quantity.units.empty()) {
    const Unit& unit = quantity.units.front();
    UErrorCode status = U_ZERO_ERROR;
    kind = unit.kind == Unit::Kind::currency ? "currency"
           : unit.kind == Unit::Kind::month
               ? "date"
               : icu::MeasureUnit::forIdentifier(unit.name, status).getType();
    if (!from.decoys.has(kind)) kind = "measure";
  }
  return kind.empty() ? "#" : std::string(from.decoys.value(kind));
}

class QuantityWriter {
 public:
  QuantityWriter(std::string_view text, const LanguageRules& from, const LanguageRules& to)
      : text_(text), from_(from), to_(to) {}

  // A unit that may be none is never written by ICU.
  Literal literal_for(const Quantity& quantity, Shield shield) const {
    if (quantity.kind == Quantity::Kind::placeholder) {
      return {quantity.unit_range, Literal::Kind::code, unit_name(quantity)};
    }
    const bool month = !quantity.units.empty() && quantity.units[0].kind == Unit::Kind::month;
    const bool can_part = quantity.kind == Quantity::Kind::amount && quantity.sign != "(" &&
                          (month || quantity.unit_range.begin > quantity.numeral.range.end);
    if (!can_part || (shield == Shield::whole && !quantity.unit_is_doubtful))
      return whole(quantity);
    Quantity bare = quantity;
    bare.units.clear();
    const auto no_word = [](CodePoint c) { return !c.alphanumeric(); };
    bare.range =
        month ? quantity.numeral.range
              : Range{quantity.range.begin, skip_back(text_, quantity.unit_range.begin, no_word)};
    return whole(bare);
  }

 private:
  // Letters that touch the quantity go with it, as those of B12 and 802.11n do. An ordinal's
  // ending is for the model to translate.
  Literal whole(const Quantity& quantity) const {
    const auto cased = [](CodePoint c) { return c.cased(); };
    const Range before{skip_back(text_, quantity.range.begin, cased), quantity.range.begin};
    Range after{quantity.range.end, skip_forward(text_, quantity.range.end, cased)};
    if (code_point_at(text_, after.end).digit()) after.end = after.begin;  // they open the next
    Literal literal{{before.begin, after.end},
                    Literal::Kind::quantity,
                    std::string(before.of(text_)) + written(quantity)};
    if (before.empty()) literal.decoy = decoy_for(quantity, from_);
    const bool ordinal = literal.decoy == "#" && from_.ordinals.has(after.of(text_));
    (ordinal ? literal.decoy : literal.text) += after.of(text_);
    return literal;
  }

  std::string written(const Quantity& quantity) const {
    const std::string_view source = quantity.range.of(text_);
    std::string text;
    if (quantity.kind == Quantity::Kind::amount) {
      text = quantity.sign == "(" ? "(" + amount(quantity) + ")" : amount(quantity);
    } else if (quantity.kind ==
               Quantity::Kind::date) {  // by name, a month is not taken for the day
      text = formatted(quantity.moment, "yMMMMd", to_);
    } else if (quantity.has_period) {
      text = time_of_day(quantity.moment, to_);
    } else if (quantity.kind == Quantity::Kind::time && has_letter(source)) {
      text = fmt::format("{}:{:02}", quantity.moment.hour, quantity.moment.minute);
    } else if (quantity.unit_range.begin >= quantity.numeral.range.end && !quantity.units.empty()) {
      text = std::string(Range{quantity.range.begin, quantity.unit_range.begin}.of(text_)) +
             unit_name(quantity);
    }
    return text.empty() ? std::string(source) : text;
  }

  // The source's own spelling if the target reads it the same way, else CLDR's name or the rules'.
  std::string unit_name(const Quantity& quantity) const {
    const std::string written(quantity.unit_range.of(text_));
    const Unit& unit = quantity.units.front();
    std::vector<std::string> names{written};

    UErrorCode status = U_ZERO_ERROR;
    const icu::MeasureUnit measure = unit.kind == Unit::Kind::currency
                                         ? icu::CurrencyUnit(icu::StringPiece(unit.name), status)
                                         : icu::MeasureUnit::forIdentifier(unit.name, status);
    if (U_SUCCESS(status)) {
      // The number chooses the plural form.
      const std::string sample = quantity.numeral.decimal.empty() ? "2" : value_of(quantity);
      const LocalizedNumberFormatter plain = formatter_for(quantity, to_);
      const std::string digits = formatted(plain, sample);
      const std::string both =
          formatted(plain.unit(measure).unitWidth(UNUM_UNIT_WIDTH_FULL_NAME), sample);
      if (both.starts_with(digits)) names.push_back(both.substr(after_spaces(both, digits.size())));
    }
    for (const auto& [name, currency] : to_.currencies.entries()) {
      if (currency == unit.name) names.push_back(name);
    }

    const auto means_the_same = [&](const std::string& name) {
      const Range link = word_at(name, 0);
      const std::size_t begin =
          to_.unit_links.has(link.of(name)) ? after_spaces(name, link.end) : 0;
      const auto meanings = table_for<UnitNames>(to_).units.longest_at(name, begin).values;
      return std::ranges::all_of(
          quantity.units, [&](const Unit& each) { return std::ranges::count(meanings, each) > 0; });
    };
    const auto name = std::ranges::find_if(names, means_the_same);
    return name == names.end() ? written : *name;
  }

  std::string amount(const Quantity& quantity) const {
    std::string digits = formatted(formatter_for(quantity, to_), value_of(quantity));
    if (quantity.units.empty()) {
      const std::string_view scale =
          Range{quantity.numeral.range.end, quantity.range.end}.of(text_);
      if (scale.size() == 1 && has_letter(scale)) {  // 4K may be no 4,000
        Quantity unscaled = quantity;
        unscaled.scale = 0;
        return formatted(formatter_for(unscaled, to_), value_of(unscaled)).append(scale);
      }
      if (quantity.scale < kMillions) return digits;
      return formatted(formatter_for(quantity, to_).notation(Notation::compactLong()),
                       value_of(quantity));
    }
    const Unit& unit = quantity.units.front();
    const std::string_view written = quantity.unit_range.of(text_);
    if (unit.kind == Unit::Kind::month) return formatted(quantity.moment, "MMMMd", to_);
    if (unit.kind == Unit::Kind::currency && !has_lower(written))
      return money(quantity, written, to_);
    // What touches its digits and is one letter long may be no unit at all: 5m, 80s.
    const bool attached = written.size() == 1 && has_lower(written) &&
                          quantity.unit_range.begin == quantity.numeral.range.end;
    const std::string name = attached ? std::string(written) : unit_name(quantity);
    return digits +
           std::string(attached || is_listed(name, "° ″ ′ \" ” ' ’") ? "" : kNoBreakSpace) + name;
  }

  std::string_view text_;
  const LanguageRules& from_;
  const LanguageRules& to_;
};

}  // namespace

bool can_check_quantities(const LanguageRules& from, const LanguageRules& to) {
  return table_for<NumberNotation>(from).known && table_for<NumberNotation>(to).known;
}

std::vector<Literal> shield_quantities(std::string_view text,
                                       const std::vector<Quantity>& quantities,
                                       const LanguageRules& from, const LanguageRules& to,
                                       const std::function<Shield(const Quantity&)>& choose) {
  const QuantityWriter writer(text, from, to);
  std::vector<Literal> literals;
  for (auto first = quantities.begin(); first != quantities.end();) {
    const auto end = std::ranges::find(first, quantities.end(), false, &Quantity::tied_to_next) + 1;
    Shield shield = Shield::none;
    for (auto each = first; each != end; ++each) shield = std::max(shield, choose(*each));
    for (; first != end; ++first) {
      if (shield != Shield::none) literals.push_back(writer.literal_for(*first, shield));
    }
  }
  return literals;
}

std::vector<Literal> lone_quantities(std::string_view text, const LanguageRules& from,
                                     const LanguageRules& to) {
  if (text.find_first_of(kDigits) == text.npos || !can_check_quantities(from, to)) return {};
  return shield_quantities(
      text, read_source(text, from).found, from, to, [&](const Quantity& quantity) {
        const std::string& decimal = quantity.numeral.decimal;
        const bool misread = decimal.size() < quantity.numeral.range.size() ||
                             (decimal.size() > 4 && decimal[decimal.size() - 4] == '.');
        const bool amount = quantity.kind == Quantity::Kind::amount && !quantity.numeral.spelled &&
                            !code_point_at(text, quantity.range.end).alphanumeric() &&
                            (misread || quantity.range != quantity.numeral.range);
        return amount || quantity.has_period ? Shield::whole : Shield::none;
      });
}

}  // namespace regard
