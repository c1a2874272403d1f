#include "translate/attempt.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "text/check/acronyms.h"
#include "text/check/plausibility.h"
#include "text/check/quantities.h"
#include "text/typeset/informal.h"
#include "text/typeset/punctuation.h"
#include "text/typeset/spaces.h"
#include "text/typeset/spelling.h"

namespace regard {
namespace {

// The model copies a label's prefix, and may put a dash for it or add marks of its own.
TextEdits remove_prefix(std::string_view output, std::string_view source, std::string_view prefix) {
  TextEdits edits;
  const std::string_view mark = without_spaces(prefix, {0, prefix.size()}).of(prefix);
  std::size_t begin =
      skip_forward(output, 0, [](CodePoint c) { return c.space() || c.among(U"-–*•"); });
  if (code_point_at(source, 0).among(U"-–*")) {  // its own: "-5 degrees", "*very* good"
    begin = output.starts_with(prefix) ? prefix.size() : 0;
  }
  if (begin > 0) edits.push_back({{0, begin}, ""});
  if (mark.empty() || source.find(mark) != source.npos) return edits;
  for (const Range again : whole_occurrences(output, mark)) {
    if (again.begin >= begin)
      edits.push_back({{before_spaces(output, again.begin), again.end}, ""});
  }
  return edits;
}

// A bracketed number can only be a stand-in, since those of the source are literals.
bool has_stray_stand_in(std::string_view output, std::string_view source) {
  return output.find_first_of("[]") != output.npos && source.find_first_of("[]") == source.npos &&
         std::ranges::any_of(words_of(output), [&](Range word) {
           return code_point_at(output, word.begin).digit() &&
                  (code_point_before(output, word.begin).code == '[' ||
                   code_point_at(output, word.end).code == ']');
         });
}

void note(Draft& draft, Flaw flaw, std::string kind, std::string message) {
  draft.flaw = std::max(draft.flaw, flaw);
  draft.translation.confidence /= 2;
  draft.translation.warnings.push_back({std::move(kind), std::move(message)});
}

}  // namespace

float confidence_of(const PassResult& result) {
  const std::vector<float>& scores = result.log_probabilities;
  if (scores.empty()) return 0;
  return std::exp(std::accumulate(scores.begin(), scores.end(), 0.0F) /
                  static_cast<float>(scores.size()));
}

bool was_cut(const PassResult& result, const Profile& profile) {
  return result.cut ||
         (profile.output_stop > 0 && std::ssize(result.log_probabilities) > profile.output_stop);
}

Attempt::Attempt(const Passage& sentence, Strategy strategy, const TextContext& context)
    : context_(context),
      strategy_(std::move(strategy)),
      stand_ins_(sentence, strategy_.stand_ins, context.source, context.target),
      as_written_(sentence.text) {
  as_written_.apply(stand_ins_.mark());
  as_read_ = as_written_;
  as_read_.apply(plain_spaces(as_read_.text()));
  const bool chat = reads_as_chat(as_read_.text(), context.source.rules());
  Recasing recasing = recase_for_model(as_read_.text(), context.source);
  casing_ = recasing.casing;
  for (const Range word : recasing.stressed) stressed_.push_back(as_read_.to_original(word));
  as_read_.apply(std::move(recasing.edits));
  if (!context.source.closed()) as_read_.apply(spell_out(as_read_.text(), chat, context.source));
  as_read_.apply(punctuate_for_model(as_read_.text(), context.source));

  input_ = as_read_;
  input_.apply(stand_ins_.write(input_.text()));
  if (!strategy_.prefix.empty()) input_.apply({{{0, 0}, strategy_.prefix}});
  for (Range& word : stressed_) word = input_.from_original(word);
}

PassRequest Attempt::request(bool align) const {
  return {.input = input_.text(),
          .beam = strategy_.beam,
          .align = align || !stressed_.empty(),
          .prune = strategy_.prune};
}

Draft Attempt::read(PassResult result, bool align) const {
  if (was_cut(result, context_.profile)) return {{}, Flaw::cut};
  Pass& pass = result.pass;
  const LanguageRules& target = context_.target.rules();
  Draft draft;
  draft.translation.confidence = confidence_of(result);

  EditedText output(pass.model_output);
  const auto repair = [&](const char* rule, TextEdits edits) {
    if (edits.empty()) return;
    std::string before = output.text();
    output.apply(std::move(edits));
    if (output.text() != before) pass.repairs.push_back({rule, std::move(before), output.text()});
  };
  output.apply(close_up_unknowns(output.text(), context_.source.closed()));
  repair("prefix", remove_prefix(output.text(), as_read_.text(), strategy_.prefix));
  if (!context_.source.closed()) {
    FilledLetters letters = fill_unknowns(output.text(), input_.text(), target);
    if (!letters.guessed_all)
      note(draft, Flaw::letter, "letter-lost", "a character may be missing");
    repair("missing-letters", std::move(letters.edits));
  }
  std::optional<StandIns::Found> found = stand_ins_.read(output.text());
  if (found) output.apply(std::move(found->edits));
  if (!found || has_stray_stand_in(output.text(), as_read_.text())) return {{}, Flaw::literal};
  output.apply(fill_unknowns(output.text(), {}, LanguageRules()).edits);
  output.apply(plain_spaces(output.text()));
  output.apply({{{before_spaces(output.text(), output.text().size()), output.text().size()}, ""}});

  std::vector<Literal> shields = check_facts(output.text(), draft);
  judge(output.text(), draft);
  if (!shields.empty() && draft.usable()) return {{}, Flaw::fact, std::move(shields)};

  repair("respellings", respell(output.text(), as_read_.text(), target));
  repair("stress", restore_stress(output, pass));
  repair("case", restore_case(output.text(), as_written_.text(), casing_, context_.target));
  repair("ending", match_ending(output.text(), as_read_.text(), target));
  repair("typography", typeset(output.text(), target));
  repair("spaces", restore_spaces(output.text(), as_written_.text()));
  StandIns::Restored restored = stand_ins_.restore(output.text(), found->order);
  output.apply(std::move(restored.edits));

  for (Range& token : pass.attention.source) token = input_.to_original(token);
  for (Range& token : pass.attention.target) token = output.from_original(token);
  if (!align) pass.attention.weights.clear();
  pass.source = {0, stand_ins_.passage().text.size()};
  pass.translation = {0, output.text().size()};
  draft.translation.text = output.text();
  draft.translation.kept = std::move(restored.kept);
  draft.translation.passes.push_back(std::move(pass));
  return draft;
}

// What the output changed, as literals of the sentence.
std::vector<Literal> Attempt::check_facts(std::string_view output, Draft& draft) const {
  if (context_.source.closed()) return {};
  const LanguageRules& from = context_.source.rules();
  const LanguageRules& to = context_.target.rules();
  QuantityCheck check = check_quantities(as_written_.text(), from, output, to);
  if (check.number_added) {
    note(draft, Flaw::number_added, "number-added", "it has a number that the source has not");
  }
  std::vector<Literal> shields = std::move(check.shields);
  for (Literal& shield : shields) shield.range = as_written_.to_original(shield.range);
  for (Literal& shield : lost_short_forms(as_read_.text(), from, output, to)) {
    shield.range = as_read_.to_original(shield.range);
    shields.push_back(std::move(shield));
  }
  return shields;
}

void Attempt::judge(std::string_view output, Draft& draft) const {
  if (left_untranslated(output, as_read_.text())) {
    note(draft, Flaw::untranslated, "untranslated", "left untranslated");
  }
  const std::string lower = lower_cased(as_read_.text());
  if (lower == lower_cased(output) && context_.source.count_tokens(lower) == 1) {
    draft.flaw = std::max(draft.flaw, Flaw::copied);
  }
  const Proportion size =
      proportion(output, context_.target.rules(), as_read_.text(), context_.source.rules());
  if (size == Proportion::too_short) {
    note(draft, Flaw::too_short, "incomplete", "so short that a part may be missing");
  } else if (size == Proportion::too_long) {
    note(draft, Flaw::too_long, "invented", "so long that a part may be made up");
  }
  if (words_of(output).empty() || loops(output, as_read_.text())) draft.flaw = Flaw::loop;
}

// The words that attention links to "NOT" or "VERY" go into capitals.
TextEdits Attempt::restore_stress(const EditedText& output, const Pass& pass) const {
  TextEdits edits;
  if (stressed_.empty()) return edits;
  const Alignment alignment =
      align_words(pass.model_input, pass.model_output, {&pass, 1}, WordBreaks::punctuation);
  for (const WordLink link : alignment.links) {
    const Range source = alignment.source_words[link.source];
    if (std::ranges::none_of(stressed_, [&](Range word) { return word.overlaps(source); }))
      continue;
    const Range linked = output.from_original(alignment.target_words[link.target]);
    const Range word{word_before(output.text(), linked.begin).begin,
                     word_at(output.text(), linked.end).end};
    edits.push_back({word, upper_cased(word.of(output.text()))});
  }
  return edits;
}

}  // namespace regard
