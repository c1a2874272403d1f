#include "text/protect/glossary.h"

#include <algorithm>
#include <map>
#include <span>

#include "base/ascii.h"
#include "base/encoding.h"
#include "base/error.h"
#include "text/check/foreign.h"
#include "text/cldr_names.h"
#include "text/edited_text.h"
#include "text/patterns.h"
#include "text/protect/glossary_columns.h"

namespace regard {
namespace {

std::string tidy_cell(const TableRow& row, std::size_t column) {
  EditedText cell(column < row.cells.size() ? row.cells[column] : "");
  cell.apply(compose_accents(cell.text(), {}));
  std::string text = cell.text();
  std::erase(text, '\r');
  std::ranges::replace(text, '\n', ' ');
  return text;
}

bool is_for_labels(const TableRow& row, const GlossaryColumns& columns, const LanguageRules& to) {
  const std::string cell = columns.labels_only ? tidy_cell(row, *columns.labels_only) : "";
  const std::string_view answer = to.glossary_values.value(lower_cased(cell));
  if (!cell.empty() && answer != "yes" && answer != "no") {
    fail("line {}: \"{}\" does not say whether the term is for labels only; write yes or no",
         row.line, cell);
  }
  return answer == "yes";
}

// Other words in these columns, such as "noun" or "n/a", are passed over.
std::vector<std::string> like_nouns(const TableRow& row, const GlossaryColumns& columns,
                                    const LanguageRules& to) {
  std::string gender;
  std::string number;
  for (const std::size_t column : columns.grammar) {
    const std::string cell = lower_cased(tidy_cell(row, column));
    for (const Range word : words_of(cell)) {
      const std::string_view value = to.glossary_values.value(word.of(cell));
      if (is_listed(value, "m f n mp fp")) gender = value.substr(0, 1);
      if (is_listed(value, "p mp fp")) number = "p";
    }
  }
  std::vector<std::string> nouns;
  for (const auto& [grammar, noun] : to.like_nouns.entries()) {
    if (grammar == (gender.empty() && !number.empty() ? "m" : gender) + number)
      nouns.push_back(noun);
  }
  return nouns;
}

// Empty if the column is in the `expected` language, or is too short to tell.
std::string language_of_column(std::span<const TableRow> rows, std::size_t column,
                               const LanguageRules& expected) {
  constexpr std::size_t kSampleRows = 200;
  constexpr std::size_t kFewestBytes = 40;
  std::string text;
  for (const TableRow& row : rows.first(std::min(rows.size(), kSampleRows)))
    text += lower_cased(tidy_cell(row, column)) + ' ';
  return text.size() < kFewestBytes ? "" : other_language(text, expected);
}

// A table can be read without a fault and still be nothing that the user meant.
void check_meaning(std::span<const TableRow> rows, const GlossaryColumns& columns,
                   const LanguageRules& from, const LanguageRules& to) {
  const auto refuse = [&](std::string_view cause) {
    fail("{}; add a heading that names the columns {} and {}", cause, english_name(from.code),
         english_name(to.code));
  };
  const auto all_rows = [&](const auto& test) {
    return std::ranges::all_of(rows, [&](const TableRow& row) {
      return test(tidy_cell(row, columns.source), lower_cased(tidy_cell(row, columns.target)));
    });
  };
  static constexpr re2::LazyRE2 kUnsplit{R"(.(?:=|->|→|: |\|| [-–] ).)"};
  const auto is_unsplit = [](const TableRow& row) {
    return row.cells.size() == 1 && has_match(row.cells[0], *kUnsplit);
  };
  if (2 * std::ranges::count_if(rows, is_unsplit) > std::ssize(rows)) {
    const TableRow& row = *std::ranges::find_if(rows, is_unsplit);
    fail("line {}: \"{}\" is one cell; part a term from its translation by a comma or a tab",
         row.line, row.cells[0]);
  }
  if (columns.names_languages) return;
  if (all_rows([](const std::string& term, const std::string& translation) {
        return !has_letter(term) && has_letter(translation);
      })) {
    refuse("the first column holds numbers, not terms");
  }
  if (all_rows([&](const std::string&, const std::string& cell) {
        return to.glossary_values.value(cell) == "part";
      })) {
    refuse("the second column holds parts of speech, not translations");
  }

  // A list of Latin names may get any answer, so only a language that has rules counts. Kept
  // terms are in the source language, which counts only if the terms themselves are not.
  const std::string language = language_of_column(rows, columns.target, to);
  if (!language.empty() && LanguageRules::of(language).has_own_rules() &&
      (language != from.code || !language_of_column(rows, columns.source, from).empty())) {
    refuse(fmt::format("the translations seem to be {}, not {}", english_name(language),
                       english_name(to.code)));
  }
}

}  // namespace

std::string read_glossary_file(const std::string& path) {
  const std::string bytes = read_file(path);
  return with_context(path,
                      [&] { return decode_side_file(bytes, "the glossary as \"CSV UTF-8\""); });
}

Glossary::Glossary(std::string_view table, const LanguageRules& from, const LanguageRules& to) {
  const std::vector<TableRow> all_rows = read_table(table);
  const GlossaryColumns columns = find_columns(all_rows, from, to);
  const auto rows = std::span(all_rows).subspan(columns.first_row);
  std::map<std::pair<std::string, bool>, std::pair<std::string, int>> seen;
  for (const TableRow& row : rows) {
    Term term{tidy_cell(row, columns.source), tidy_cell(row, columns.target),
              like_nouns(row, columns, to)};
    if (term.source.empty() && !term.target.empty()) {
      fail("line {}: \"{}\" translates no term; fill the cell before it", row.line, term.target);
    }
    if (term.source.empty()) continue;
    const std::string_view meaning = to.glossary_values.value(lower_cased(term.target));
    if (is_listed(term.target, "#N/A #REF! #VALUE! #NAME?"))
      fail("line {}: {} is a spreadsheet's error, not a translation", row.line, term.target);
    if (term.target == term.source || meaning == "keep") term.target.clear();
    const bool label = is_for_labels(row, columns, to);
    const auto [first, is_new] = seen.try_emplace({term.source, label}, term.target, row.line);
    if (first->second.first != term.target) {
      fail("line {}: \"{}\" has another translation on line {}; keep one of them", row.line,
           term.source, first->second.second);
    }
    if (is_new) (label ? labels_ : terms_).add(first->first.first, std::move(term));
  }
  if (seen.empty()) fail("no terms; write a term and its translation on each line");
  check_meaning(rows, columns, from, to);
}

std::vector<Literal> Glossary::find_terms(std::string_view text) const {
  std::vector<Literal> found;
  if (terms_.empty() && labels_.empty()) return found;
  const auto no_word = [](CodePoint c) { return !c.alphanumeric(); };
  const std::size_t first_word = skip_forward(text, 0, no_word);
  const std::size_t last_word_end = skip_back(text, text.size(), no_word);
  std::size_t nouns_used = 0;
  for (std::size_t position = 0; position < text.size();) {
    PhraseTable<Term>::Match match;
    if (position <= first_word) match = labels_.longest_at(text, position);
    if (match.values.empty() || match.range.end < last_word_end)
      match = terms_.longest_at(text, position);
    if (match.values.empty()) {
      position = std::max(word_at(text, position).end, code_point_at(text, position).end);
      continue;
    }
    // "SLACK" is the name Slack sooner than the word slack.
    const Term& term =
        std::ranges::max(match.values, {}, [](const Term& each) { return has_upper(each.source); });
    Literal& literal = found.emplace_back(Literal{match.range, Literal::Kind::term, term.target});
    if (term.target.empty()) literal.text = match.range.of(text);
    if (!term.like_nouns.empty())
      literal.spelling = term.like_nouns[nouns_used++ % term.like_nouns.size()];
    position = match.range.end;
  }
  return found;
}

}  // namespace regard
