#include "text/protect/stand_ins.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "text/protect/placeholders.h"

namespace regard {
namespace {

std::vector<Range> all_occurrences(std::string_view text, std::string_view part) {
  std::vector<Range> found;
  for (std::size_t at = text.find(part); at != text.npos; at = text.find(part, at + part.size())) {
    found.push_back({at, at + part.size()});
  }
  return found;
}

// Lower case that moves no byte.
std::string folded(std::string_view text) {
  std::string lower = lower_cased(text);
  return lower.size() == text.size() ? lower : std::string(text);
}

bool starts_with_vowel(std::string_view word, const LanguageRules& rules) {
  const std::string lower = lower_cased(word);
  const std::string_view first = code_point_at(lower, 0).range().of(lower);
  return !first.empty() && rules.style.value("vowels").find(first) != first.npos;
}

// The model wrote "le" for a stand-in, and the term wants "l'".
void elide(std::string_view marked, TextEdit& edit, const LanguageRules& target) {
  const Range word = previous_word(marked, edit.range.begin);
  const std::string_view elided = target.elisions.value(lower_cased(word.of(marked)));
  if (elided.empty() || !starts_with_vowel(edit.text, target)) return;
  edit.range.begin = word.begin;
  edit.text.insert(0, has_upper(word.of(marked)) ? capitalised(elided) : std::string(elided));
}

}  // namespace

StandIns::StandIns(Passage passage, StandInStyle style, const Lexicon& source,
                   const Lexicon& target)
    : passage_(std::move(passage)), source_(source), target_(target) {
  const auto foreign = [](const Literal& literal) {
    return literal.kind == Literal::Kind::word && literal.spelling.empty();
  };
  for (std::size_t i = 0; i < passage_.literals.size(); ++i) {
    const Literal& literal = passage_.literals[i];
    const Range gap{i > 0 ? groups_.back().range.end : 0, literal.range.begin};
    const bool in_a_row =
        i > 0 && gap.of(passage_.text) == " " &&
        (source.closed() || (foreign(literal) && foreign(passage_.literals[i - 1])));
    if (i > 0 && (gap.empty() || in_a_row)) {
      groups_.back().text += gap.of(passage_.text);
    } else {
      groups_.push_back({i, i, literal.range, ""});
    }
    Group& group = groups_.back();
    group.end = i + 1;
    group.range.end = literal.range.end;
    group.text += literal.text;
    group.ordered = group.ordered || keeps_its_order(literal.text);
  }
  choose_stand_ins(style);
}

std::string StandIns::numbered(StandInStyle style, int& serial) const {
  while (true) {
    ++serial;
    // Numbers past sixteen are seldom written out in words, and these are no round figures.
    const int number = 17 + 6 * serial + (serial % 5 == 4 ? 2 : 0);
    std::string stand_in = style == StandInStyle::numbers   ? std::to_string(number)
                           : style == StandInStyle::letters ? fmt::format("X{}", serial)
                                                            : fmt::format("[{}]", serial);
    const auto gaps = passage_.gaps();
    if (std::ranges::none_of(gaps, [&](Range gap) {
          return folded(gap.of(passage_.text)).find(folded(stand_in)) != std::string::npos;
        })) {
      return stand_in;
    }
  }
}

// "%d photo was deleted" is the singular of a plural message, and only 1 keeps it singular.
bool StandIns::counts_one(const Group& group) const {
  const std::string_view text = passage_.text;
  const LanguageRules& rules = source_.rules();
  const Literal& literal = passage_.literals[group.first];
  if (literal.kind == Literal::Kind::kept && group.text == "1") return true;
  if (!rules.style.has("plural") || !stands_for_number(literal.text)) return false;
  const std::string_view rest = text.substr(group.range.end);
  const std::vector<Range> words = words_of(rest.substr(0, rest.find_first_of(",.;:(%{")));
  if (words.empty() || !rest.starts_with(' ')) return false;
  for (std::size_t i = 0; i < std::min<std::size_t>(words.size(), 3); ++i) {
    const std::string word = lower_cased(words[i].of(rest));
    if (rules.is_small_word(word)) {
      return i > 0 && !rules.plurals.has(word);
    }
    if (word.ends_with(rules.style.value("plural")) || rules.plurals.has(word)) return false;
  }
  return true;
}

void StandIns::choose_stand_ins(StandInStyle style) {
  const std::string lower = folded(passage_.text);
  const std::vector<Range> gaps = passage_.gaps();
  // A count of 1 must not be taken for the inside of [1].
  int serial =
      std::ranges::any_of(groups_, [&](const Group& each) { return counts_one(each); }) ? 1 : 0;
  for (Group& group : groups_) {
    const Literal& literal = passage_.literals[group.first];
    const bool natural = style == StandInStyle::natural && !source_.closed();
    const bool alone = group.end == group.first + 1;
    const bool spelled = natural && alone && !literal.spelling.empty();
    const auto has_spelling = [&](Range gap) {
      return !whole_occurrences(gap.of(lower), folded(literal.spelling)).empty();
    };
    const auto spelled_alike = [&](const Group& other) {
      return other.stand_in == literal.spelling && other.text != group.text;
    };
    const bool ambiguous = spelled && (std::ranges::any_of(gaps, has_spelling) ||
                                       std::ranges::any_of(groups_, spelled_alike));
    group.translatable = alone && literal.translatable && !literal.spelling.empty();
    if (group.translatable || (spelled && !ambiguous)) {
      group.stand_in = literal.spelling;
    } else if (natural && counts_one(group)) {
      group.stand_in = "1";
    } else if (!natural ||
               !choose_decoy(group, stands_for_number(literal.text) ? "#" : literal.decoy,
                             serial)) {
      group.stand_in = numbered(style, serial);
    }
  }
}

bool StandIns::choose_decoy(Group& group, std::string_view pattern, int& serial) const {
  const std::size_t place = pattern.find('#');
  if (place == pattern.npos) return false;
  group.stand_in = std::string(pattern).replace(place, 1, numbered(StandInStyle::numbers, serial));
  if (pattern == "#" && passage_.literals[group.first].kind != Literal::Kind::quantity) return true;
  const std::vector<Quantity> read = read_translation(group.stand_in, source_.rules()).found;
  // "May 35" is no date. A plain number may have an ending, as in 23th.
  if (read.size() != 1 || read[0].range.begin > 0 ||
      (place > 0 && read[0].range.end < group.stand_in.size()) ||
      read[0].kind == Quantity::Kind::code) {
    return false;
  }
  group.decoy = read[0];
  return true;
}

TextEdits StandIns::mark() const {
  TextEdits edits;
  for (const Group& group : groups_) edits.push_back({group.range, std::string(kMarker)});
  return edits;
}

TextEdits StandIns::write(std::string_view marked) const {
  TextEdits edits;
  auto group = groups_.begin();
  for (const Range marker : all_occurrences(marked, kMarker)) {
    const bool apart =
        code_point_at(group->stand_in, 0).alphanumeric() || group->stand_in[0] == '[';
    if (apart && code_point_before(marked, marker.begin).alphanumeric()) {
      edits.push_back({{marker.begin, marker.begin}, " "});
    }
    edits.push_back({marker, group->stand_in});
    if (apart && code_point_at(marked, marker.end).alphanumeric()) {
      edits.push_back({{marker.end, marker.end}, " "});
    }
    ++group;
  }
  return edits;
}

std::vector<Range> StandIns::occurrences(std::string_view output, const Group& group) const {
  // A closed vocabulary has no stand-ins: each comes back as the unknown word.
  if (source_.closed()) return all_occurrences(output, kUnknownSign);
  std::vector<Range> found;
  if (group.decoy) {
    // Whatever stands with a plain number is the sentence's own, and stays.
    const bool plain = group.decoy->range == group.decoy->numeral.range &&
                       group.decoy->kind == Quantity::Kind::amount;
    const Reading& wanted = group.decoy->readings.front();
    for (const Quantity& quantity : read_translation(output, target_.rules()).found) {
      // A unit that it only shares, as in "23 et 8 mai", would be left behind.
      const bool has_unit =
          wanted.unit.name.empty() || std::ranges::count(quantity.units, wanted.unit) > 0;
      if (plain && (quantity.numeral.decimal == wanted.value)) {
        found.push_back(quantity.numeral.range);
      } else if (!plain && has_unit &&
                 std::ranges::count(quantity.readings, wanted.value, &Reading::value) > 0) {
        found.push_back(quantity.range);
      }
    }
    return found;
  }
  const std::string lower = folded(output);
  found = whole_occurrences(lower, folded(group.stand_in));
  if (found.empty() && group.stand_in == passage_.literals[group.first].spelling) {
    found = whole_occurrences(lower, folded(group.text));  // it knew the real spelling
  }
  return found;
}

// As <b>big</b> does: with nothing left between the two, the words were dropped or moved out.
bool StandIns::enclose_words(const Group& open, const Group& close) const {
  return open.ordered && close.ordered && code_point_at(passage_.text, open.range.end).letter() &&
         code_point_before(passage_.text, close.range.begin).letter();
}

std::optional<StandIns::Found> StandIns::read(std::string_view output) const {
  if (output.find(kMarker) != output.npos) return std::nullopt;
  std::vector<std::pair<Range, std::size_t>> places;
  for (auto group = groups_.begin(); group != groups_.end(); ++group) {
    const auto alike = [&](const Group& other) {
      return source_.closed() || folded(other.stand_in) == folded(group->stand_in);
    };
    const std::vector<Range> found = occurrences(output, *group);
    if (std::ssize(found) == std::ranges::count_if(groups_, alike)) {
      places.emplace_back(found[std::count_if(groups_.begin(), group, alike)],
                          group - groups_.begin());
    } else if (!group->translatable) {
      return std::nullopt;
    }
  }

  std::ranges::sort(places);
  Found found;
  std::size_t last_ordered = 0;
  for (const auto& [range, index] : places) {
    if (!found.edits.empty() && found.edits.back().range.overlaps(range)) return std::nullopt;
    if (groups_[index].ordered && std::exchange(last_ordered, index) > index) return std::nullopt;
    const bool closed_up = !found.order.empty() && found.order.back() + 1 == index &&
                           after_spaces(output, found.edits.back().range.end) == range.begin;
    if (closed_up && enclose_words(groups_[index - 1], groups_[index])) return std::nullopt;
    found.edits.push_back({range, std::string(kMarker)});
    found.order.push_back(index);
  }
  return found;
}

TextEdit StandIns::placed(std::string_view marked, Range marker, const Group& group) const {
  // What touched a word in the source touches one again: Acme™, <b>bold</b>, ~5.
  TextEdit edit{marker, group.text};
  const std::size_t left = before_spaces(marked, marker.begin);
  const std::size_t right = after_spaces(marked, marker.end);
  if (code_point_before(passage_.text, group.range.begin).spaced_alphanumeric() &&
      !code_point_before(marked, left).punctuation() && left > 0 &&
      code_point_before(marked, left).code != kMarkerCode) {
    edit.range.begin = left;
  }
  if (code_point_at(passage_.text, group.range.end).spaced_alphanumeric() &&
      code_point_at(marked, right).alphanumeric()) {
    edit.range.end = right;
  }
  const std::string noun = lower_cased(word_before(marked, edit.range.begin).of(marked));
  if (group.text == kOptionalPlural && noun.ends_with('s') &&
      !target_.rules().invariable.has(noun)) {
    --edit.range.begin;  // jour(s), and not jours(s)
  }
  const CodePoint next = code_point_at(marked, right);
  if (next.among(U".,") && !code_point_at(marked, next.end).alphanumeric() &&
      code_point_at(passage_.text, after_spaces(passage_.text, group.range.end)).code !=
          next.code) {
    edit.range.end = right;  // the model set the stand-in off from a stop that the source had later
  }
  if (passage_.literals[group.first].kind == Literal::Kind::term && group.end == group.first + 1) {
    const bool shouted = !has_lower(passage_.text) && !has_lower(marked) && has_upper(marked);
    if (shouted) edit.text = upper_cased(edit.text);
    if (marker.begin == 0 && code_point_at(passage_.text, 0).upper() && !has_upper(edit.text)) {
      edit.text = capitalised(edit.text);
    }
    elide(marked, edit, target_.rules());
  }
  return edit;
}

StandIns::Restored StandIns::restore(std::string_view marked,
                                     const std::vector<std::size_t>& order) const {
  Restored restored;
  std::vector<std::size_t> starts(groups_.size());
  std::size_t added = 0;
  std::size_t removed = 0;
  auto index = order.begin();
  for (const Range marker : all_occurrences(marked, kMarker)) {
    const TextEdit& edit = restored.edits.emplace_back(placed(marked, marker, groups_[*index]));
    starts[*index++] = edit.range.begin + added - removed;
    added += edit.text.size();
    removed += edit.range.size();
  }
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    std::size_t position = starts[g];
    for (std::size_t i = groups_[g].first; i < groups_[g].end; ++i) {
      const Literal& literal = passage_.literals[i];
      if (i > groups_[g].first)
        position += literal.range.begin - passage_.literals[i - 1].range.end;
      if (literal.kind == Literal::Kind::kept) {
        restored.kept.push_back({position, position + literal.text.size()});
      }
      position += literal.text.size();
    }
  }
  return restored;
}

}  // namespace regard
