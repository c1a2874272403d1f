#include "text/check/quantities.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/ascii.h"
#include "text/quantity/unit_finder.h"
#include "text/quantity/writing.h"

namespace regard {
namespace {

using Unmatched = std::vector<const Quantity*>;

bool in_digits(const Quantity* quantity) {
  return !quantity->numeral.spelled && quantity->kind != Quantity::Kind::placeholder;
}

// Kilometres or euros, which no translator adds or leaves out.
bool has_firm_unit(const Quantity* quantity) {
  return !quantity->units.empty() && std::ranges::all_of(quantity->units, [](const Unit& unit) {
    return unit.kind == Unit::Kind::measure || unit.kind == Unit::Kind::currency;
  });
}

bool may_count_things(const Quantity& quantity) {
  return std::ranges::any_of(quantity.readings, [](const Reading& reading) {
    return reading.unit.kind == Unit::Kind::noun;
  });
}

std::ptrdiff_t count_unit(const Quantities& text, const Unit& unit) {
  return std::ranges::count(text.loose_units, unit) +
         std::ranges::count_if(text.found, [&](const Quantity& each) {
           return std::ranges::count(each.units, unit) > 0;
         });
}

// "Half a million" or "nineteen eighty-four": numbers in words that are not read here.
bool has_unread_numbers(std::string_view text, const Quantities& quantities,
                        const LanguageRules& language) {
  const auto side_by_side = [&](const Quantity& first, const Quantity& next) {
    return first.numeral.spelled && next.numeral.spelled && first.numeral.counts &&
           next.range.begin <= first.range.end + 1;
  };
  return std::ranges::adjacent_find(quantities.found, side_by_side) != quantities.found.end() ||
         any_code_point(text, [](CodePoint c) { return !c.digit() && u_isdigit(c.code); }) ||
         std::ranges::any_of(words_of(text), [&](Range word) {
           return language.other_numbers.has(lower_cased(word.of(text)));
         });
}

// Pairs the source's quantities with the output's, one for one.
class Matcher {
 public:
  Matcher(const Quantities& source, const Quantities& output) : source_(source), output_(output) {
    for (const Quantity& quantity : source.found) missing.push_back(&quantity);
    for (const Quantity& quantity : output.found) spare.push_back(&quantity);
    // Digits choose first, and plain readings before the others.
    std::stable_partition(missing.begin(), missing.end(), in_digits);
    std::stable_partition(spare.begin(), spare.end(), in_digits);
    std::erase_if(missing, [&](const Quantity* wanted) {
      return in_digits(wanted) && take(spare, [&](const Quantity* offered) {
               return in_digits(offered) && wanted->readings.front() == offered->readings.front();
             });
    });
    std::erase_if(missing, [&](const Quantity* wanted) { return take_any(*wanted); });
    std::erase_if(missing, [&](const Quantity* wanted) { return take_parts(*wanted); });
  }

  Unmatched missing;  // of the source
  Unmatched spare;    // of the output

 private:
  static bool take(Unmatched& quantities, const auto& fits) {
    const auto found = std::ranges::find_if(quantities, fits);
    if (found == quantities.end()) return false;
    quantities.erase(found);
    return true;
  }

  // A unit may stand away from its number on one side, and "aged 5" may be "5 ans".
  bool says(const Quantity& offered, const Reading& wanted, bool may_be_age = false) const {
    return std::ranges::any_of(offered.readings, [&](const Reading& reading) {
      if (reading.value != wanted.value) return false;
      if (reading.unit == wanted.unit) return true;
      if (offered.units.empty() && reading.unit.name.empty()) {
        return std::ranges::count(output_.loose_units, wanted.unit) > 0;
      }
      return wanted.unit.name.empty() &&
             ((may_be_age && reading.unit.name == "year") ||
              std::ranges::count(source_.loose_units, reading.unit) > 0);
    });
  }

  bool take_any(const Quantity& wanted) {
    return take(spare, [&](const Quantity* offered) {
      return std::ranges::any_of(wanted.readings, [&](const Reading& reading) {
        return says(*offered, reading, !may_count_things(wanted));
      });
    });
  }

  bool take_parts(const Quantity& wanted) {
    Unmatched left = spare;
    const bool all =
        !wanted.parts.empty() && std::ranges::all_of(wanted.parts, [&](const Reading& part) {
          return take(left, [&](const Quantity* offered) { return says(*offered, part); });
        });
    if (all) spare = std::move(left);
    return all;
  }

  const Quantities& source_;
  const Quantities& output_;
};

// A number in words may be translated freely, as in "three-sided", but not contradicted.
bool is_contradicted(const Quantity& wanted, const Unmatched& spare) {
  if (wanted.numeral.counts && has_firm_unit(&wanted)) return true;
  return std::ranges::any_of(spare, [&](const Quantity* offered) {
    if (wanted.readings.front().value == offered->readings.front().value) {
      return has_firm_unit(offered) && has_firm_unit(&wanted);
    }
    return wanted.numeral.counts && offered->numeral.counts &&
           offered->kind != Quantity::Kind::placeholder;
  });
}

// Without a language's rules, its dates, its times and most forms of its units cannot be read. What
// is still sure is a number that is gone, or that now has another firm unit.
bool is_surely_lost(const Quantity& wanted, const Unmatched& spare, const Quantities& output) {
  const std::string& value = wanted.readings.front().value;
  const bool is_moment = wanted.kind != Quantity::Kind::amount ||
                         find_kind(wanted.units, Unit::Kind::month) != nullptr ||
                         count_unit(output, {Unit::Kind::month, value}) > 0;
  return !is_moment && in_digits(&wanted) &&
         std::ranges::none_of(spare, [&](const Quantity* other) {
           const bool same_value =
               other->readings.front().value == value ||
               (other->kind != Quantity::Kind::amount && other->numeral.decimal == value);
           return same_value && !(has_firm_unit(other) && has_firm_unit(&wanted));
         });
}

}  // namespace

QuantityCheck check_quantities(std::string_view source, const LanguageRules& from,
                               std::string_view output, const LanguageRules& to) {
  QuantityCheck check;
  if (!can_check_quantities(from, to)) return check;
  const Quantities wanted = read_source(source, from);
  if (wanted.found.empty() && output.find_first_of(kDigits) == output.npos) return check;
  const Quantities offered = read_translation(output, to);
  const Matcher matcher(wanted, offered);
  if (matcher.missing.empty() && matcher.spare.empty()) return check;
  const bool words_are_sure = !has_unread_numbers(source, wanted, from);

  const bool have_rules = from.has_own_rules() && to.has_own_rules();
  check.number_added =
      have_rules && std::ranges::any_of(matcher.spare, [&](const Quantity* quantity) {
        if (quantity->kind == Quantity::Kind::placeholder) {
          return !quantity->units.empty() && !quantity->unit_is_doubtful &&
                 count_unit(offered, quantity->units[0]) > count_unit(wanted, quantity->units[0]);
        }
        const Unit month{Unit::Kind::month, quantity->readings.front().value};  // 6月 for June
        return in_digits(quantity) && words_are_sure && count_unit(wanted, month) == 0;
      });

  Unmatched lost;
  std::ranges::copy_if(matcher.missing, std::back_inserter(lost), [&](const Quantity* quantity) {
    if (!have_rules) return is_surely_lost(*quantity, matcher.spare, offered);
    if (!quantity->numeral.spelled) return in_digits(quantity) || has_firm_unit(quantity);
    return words_are_sure && is_contradicted(*quantity, matcher.spare);
  });
  check.shields = shield_quantities(source, wanted.found, from, to, [&](const Quantity& quantity) {
    // With nothing lost, an added number is most often a conversion: "100 miles (160 km)".
    if (lost.empty())
      return check.number_added && in_digits(&quantity) ? Shield::whole : Shield::none;
    if (std::ranges::count(lost, &quantity) == 0) return Shield::none;
    const bool unit_came =
        !quantity.units.empty() && count_unit(offered, quantity.units.front()) > 0;
    return unit_came ? Shield::number : Shield::whole;
  });
  return check;
}

}  // namespace regard
