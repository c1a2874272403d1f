#include "translate/sentence_job.h"

#include <algorithm>

#include "text/check/foreign.h"
#include "text/cldr_names.h"
#include "text/quantity/writing.h"
#include "text/split/sentences.h"
#include "text/split/trimming.h"
#include "translate/joining.h"
#include "translate/retries.h"

namespace regard {
namespace {

constexpr std::size_t kMostStandIns = 10;  // more are seldom all copied
constexpr std::size_t kMostTries = 6;
constexpr std::size_t kMostBytesInToken = 16;

constexpr int kRoomForPrompt = 16;  // in tokens
constexpr float kVeryLowConfidence = 0.36F;
constexpr float kTrustInPieces = 0.8F;

// The text without its code, which is in no language.
std::string prose_of(const Passage& passage) {
  std::string prose = passage.text;
  for (const Literal& literal : passage.literals) {
    if (literal.kind != Literal::Kind::code && literal.kind != Literal::Kind::kept) continue;
    prose.replace(literal.range.begin, literal.range.size(), literal.range.size(), ' ');
  }
  return prose;
}

}  // namespace

SentenceJob::SentenceJob(Passage passage, bool align, const TextContext& context)
    : context_(&context), passage_(std::move(passage)), align_(align) {}

SentenceJob SentenceJob::for_text(Passage text, bool align, const TextContext& context) {
  SentenceJob job(std::move(text), align, context);
  for (const Range sentence : sentences_of(job.passage_, context.source.rules())) {
    SentenceJob& part = job.add_part(sentence);
    if (part.take_from_memory()) continue;
    if (context.source.closed() || !(part.take_from_cldr() || part.copy_if_foreign())) part.start();
  }
  return job;
}

SentenceJob& SentenceJob::add_part(Range range) {
  const Range core = trimmed(passage_.slice(range)).shifted(range.begin);
  part_ranges_.push_back(core);
  return parts_.emplace_back(SentenceJob(passage_.slice(core), align_, *context_));
}

void SentenceJob::add_parts(const std::vector<Range>& ranges) {
  for (const Range range : ranges) add_part(range).start();
}

bool SentenceJob::take_from_memory() {
  const std::string* target = context_->memory ? context_->memory->exact(passage_.text) : nullptr;
  const auto is_kept = [](const Literal& literal) { return literal.kind == Literal::Kind::kept; };
  // Markup can follow its words only through the model.
  if (!target || align_ || std::ranges::any_of(passage_.literals, is_kept)) return false;
  passage_.literals = {{{0, passage_.text.size()}, Literal::Kind::word, *target}};
  origin_ = Origin::memory;
  return true;
}

bool SentenceJob::take_from_cldr() {
  const auto gives_way = [](const Literal& literal) { return literal.kind == Literal::Kind::word; };
  if (!std::ranges::all_of(passage_.literals, gives_way)) return false;
  const std::string_view text = passage_.text;
  const LanguageRules& from = context_->source.rules();
  if (std::string name = translate_name(text, from, context_->target.rules()); !name.empty()) {
    passage_.literals = {{{0, text.size()}, Literal::Kind::word, std::move(name)}};
    return true;
  }
  // "English (UK)" and "Chinese - Simplified" are two labels.
  const std::size_t cut = std::min(text.find(" ("), text.find(" - "));
  if (cut == text.npos || cut <= 2 || ends_with_stop(text) ||
      language_named(text.substr(0, cut), from).empty())
    return false;
  for (const Range range : {Range{0, cut}, Range{cut, text.size()}}) {
    if (SentenceJob& part = add_part(range); !part.take_from_cldr()) part.start();
  }
  return true;
}

bool SentenceJob::copy_if_foreign() {
  const std::string language = other_language(prose_of(passage_), context_->source.rules());
  if (language.empty()) return false;
  std::erase_if(passage_.literals,
                [](const Literal& each) { return each.kind != Literal::Kind::kept; });
  if (language != context_->target.rules().code) {
    // CLD2 is surer that a language is another than of which it is.
    copied_because_ = {"other-language", "copied, since it seems not to be " +
                                             english_name(context_->source.rules().code)};
  }
  return true;
}

bool SentenceJob::split_into_clauses(std::size_t count, ClauseBreak weakest) {
  const std::vector<Range> clauses =
      split_clauses(passage_, context_->source.rules(), count, weakest);
  if (clauses.size() > 1) add_parts(clauses);
  return clauses.size() > 1;
}

void SentenceJob::start() {
  if (!has_words(passage_, context_->source.rules())) {
    passage_.add(
        lone_quantities(passage_.text, context_->source.rules(), context_->target.rules()));
    return;
  }
  const auto limit = static_cast<std::size_t>(context_->profile.reliable_source_tokens);
  std::size_t plain_bytes = 0;
  for (const Range gap : passage_.gaps()) plain_bytes += gap.size();

  // In how many parts it must go. What is plainly too much is not even tokenized.
  std::size_t count = std::max(plain_bytes / (limit * kMostBytesInToken),
                               passage_.literals.size() / (4 * kMostStandIns)) +
                      1;
  if (count == 1) {
    attempt_.emplace(passage_, first_strategy(passage_, *context_), *context_);
    const std::string& input = attempt_->model_input();
    const std::size_t tokens = input.size() < limit ? 1 : context_->source.count_tokens(input);
    count = std::max((tokens + limit - 1) / limit,
                     (attempt_->stand_in_count() + kMostStandIns - 1) / kMostStandIns);
    if (count <= 1) return;
  }
  attempt_.reset();
  best_ = Draft{{}, Flaw::cut};
  if (!split_into_clauses(count, ClauseBreak::anywhere) && !passage_.literals.empty()) {
    add_parts(pieces_of(passage_));
  }
}

void SentenceJob::find_waiting(std::vector<SentenceJob*>& waiting) {
  if (attempt_) waiting.push_back(this);
  for (SentenceJob& part : parts_) part.find_waiting(waiting);
}

PassRequest SentenceJob::request() {
  PassRequest request = attempt_->request(align_);
  if (!context_->memory || !may_steer_) return request;
  request.examples = context_->memory->near(request.input);
  request.space = context_->space;
  if (!request.examples.empty()) origin_ = Origin::both;
  return request;
}

void SentenceJob::receive(std::vector<PassResult> hypotheses) {
  const Attempt attempt = *std::exchange(attempt_, std::nullopt);
  tried_.emplace_back(attempt.model_input(), attempt.strategy().beam, attempt.strategy().prune);
  std::vector<Literal> shields;
  for (PassResult& hypothesis : hypotheses) {
    Draft draft = attempt.read(std::move(hypothesis), align_);
    const Flaw flaw = draft.flaw;
    if (shields.empty()) shields = std::move(draft.shields);
    if (settled_) {
      if (flaw <= std::max(best_->flaw, Flaw::copied)) {
        add_alternative(best_->translation, draft.translation.text, context_->alternatives);
      }
    } else if (!best_ || flaw < best_->flaw) {
      best_ = std::move(draft);
      best_strategy_ = attempt.strategy();
    }
    if (!settled_ && flaw <= Flaw::copied) break;
  }
  if (settled_) return;
  if (origin_ == Origin::both && best_->flaw > Flaw::copied) {  // the examples may be the cause
    origin_ = Origin::model;
    may_steer_ = false;
    best_.reset();
    tried_.clear();
    return start();
  }
  if (best_->flaw >= Flaw::number_added && shield(std::move(shields))) return;
  if (!retry()) settle();
}

// Starts afresh with these parts kept from the model. Each time, less of the sentence is left to
// go wrong, so this ends.
bool SentenceJob::shield(std::vector<Literal> shields) {
  const std::size_t before = passage_.literals.size();
  for (Literal& literal : shields) passage_.add({std::move(literal)});
  if (passage_.literals.size() == before) return false;
  best_.reset();
  tried_.clear();
  start();
  return true;
}

bool SentenceJob::retry() {
  if (tried_.size() >= kMostTries) return false;
  for (Strategy& strategy : retries(*best_, best_strategy_, *context_)) {
    attempt_.emplace(passage_, std::move(strategy), *context_);
    const std::tuple input(attempt_->model_input(), attempt_->strategy().beam,
                           attempt_->strategy().prune);
    const bool fits =
        static_cast<int>(context_->source.count_tokens(attempt_->model_input())) + kRoomForPrompt <=
        context_->profile.max_source_tokens;
    if (fits && std::ranges::count(tried_, input) == 0) return true;
  }
  attempt_.reset();
  return false;
}

void SentenceJob::settle() {
  settled_ = true;
  const Flaw flaw = best_->flaw;
  const ClauseBreak weakest = flaw == Flaw::cut    ? ClauseBreak::anywhere
                              : flaw == Flaw::loop ? ClauseBreak::conjunction
                                                   : ClauseBreak::comma;
  const bool split = flaw >= Flaw::number_added && split_into_clauses(2, weakest);
  if (!split && !best_->usable() && !passage_.literals.empty()) add_parts(pieces_of(passage_));

  if (best_->usable() && context_->alternatives > 0) {
    Strategy wider = best_strategy_;
    wider.beam = beam_for_alternatives(context_->alternatives);
    wider.prune = false;
    attempt_.emplace(passage_, std::move(wider), *context_);
  }
}

Translation SentenceJob::finish() {
  std::vector<Translation> parts;
  parts.reserve(parts_.size());
  for (SentenceJob& part : parts_) parts.push_back(part.finish());
  Origin origin = origin_;
  if (!best_ && !parts.empty()) origin = parts.front().origin;
  for (const Translation& part : parts) origin = part.origin == origin ? origin : Origin::both;
  Translation translation = best_or_parts(std::move(parts));
  translation.origin = origin;
  return translation;
}

Translation SentenceJob::best_or_parts(std::vector<Translation> parts) {
  Translation joined = join_parts(passage_, part_ranges_, std::move(parts));
  if (best_ && !best_->usable() && parts_.empty()) {
    copied_because_ = {"untranslated", "left untranslated"};
  }
  if (copied_because_) {
    joined.confidence = 0;
    joined.warnings.push_back(*copied_because_);
  }
  if (best_ && best_->flaw >= Flaw::literal) joined.confidence *= kTrustInPieces;
  if (!best_ || !best_->usable()) return joined;

  Translation& whole = best_->translation;
  if (!parts_.empty() && joined.warnings.size() < whole.warnings.size()) return joined;
  if (whole.warnings.empty() && whole.confidence < kVeryLowConfidence) {
    whole.warnings.push_back({"low-confidence", "the model is very unsure of this translation"});
  }
  return std::move(whole);
}

}  // namespace regard
