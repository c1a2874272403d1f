#include "translate/text_job.h"

#include <set>

#include "align/alignment.h"
#include "base/error.h"
#include "text/protect/protection.h"
#include "text/quantity/cut_numbers.h"
#include "translate/joining.h"
#include "translate/memory/reuse.h"

namespace regard {
namespace {

void check_keep(const Source& source) {
  std::size_t position = 0;
  for (const Range range : source.keep) {
    if (range.begin < position || range.end < range.begin || range.end > source.text.size()) {
      fail("the parts to keep must be in order, disjoint and inside the text");
    }
    position = range.end;
  }
}

std::vector<Warning> unknown_words(const Passage& passage) {
  std::vector<Warning> warnings;
  for (const Literal& literal : passage.literals) {
    if (literal.kind == Literal::Kind::word && code_point_at(literal.text, 0).letter()) {
      warnings.push_back(
          {"unknown-word",
           fmt::format("\"{}\" is outside this model's vocabulary, and was copied", literal.text)});
    }
  }
  return warnings;
}

// Where each of `keep` went, given where the `kept` ranges, which include them, did. An empty part
// has no place of its own in a translation: it goes after the one before it.
std::vector<Range> places_of(std::span<const Range> keep, std::span<const Range> kept,
                             std::span<const Range> placed) {
  std::vector<Range> places;
  for (const Range range : keep) {
    const std::size_t end = places.empty() ? 0 : places.back().end;
    places.push_back(range.empty() ? Range{end, end}
                                   : placed[std::ranges::lower_bound(kept, range) - kept.begin()]);
  }
  return places;
}

Translation unread(const Source& source, const Profile& profile) {
  const std::string why = fmt::format("not read: it is longer than the model's limit of {} tokens",
                                      profile.max_source_tokens);
  return {source.target.value_or(source.text), /*confidence=*/0, {{"too-long", why}}};
}

Translation from_one_pass(const Source& source, PassResult result, const Profile& profile) {
  Translation translation{result.pass.model_output, confidence_of(result)};
  if (source.target ? result.cut : was_cut(result, profile)) {
    translation.warnings.push_back({"cut", "the model stopped at its length limit"});
  }
  translation.passes.push_back(std::move(result.pass));
  return translation;
}

}  // namespace

void TextJob::prepare() {
  if (setup_.unedited(source_)) return;
  guarded([&] {
    const TextContext& context = setup_.context;
    check_keep(source_);
    composed_.emplace(source_.text).apply(compose_accents(source_.text, source_.keep));
    Passage passage = protect(kept_parts(), setup_.glossary, context.source, context.target);
    if (context.source.closed()) translation_.warnings = unknown_words(passage);
    sentences_.emplace(
        SentenceJob::for_text(std::move(passage), needs_attention(source_), context));
  });
}

// The text, with the literals whose places in the translation must be known.
Passage TextJob::kept_parts() {
  Passage passage{source_.text, {}};
  for (const Range range : source_.keep) {
    if (range.empty()) continue;
    passage.literals.push_back({range, Literal::Kind::kept, std::string(range.of(source_.text))});
  }
  const TextContext& context = setup_.context;
  passage.add(
      cut_numbers(source_.text, source_.spans, context.source.rules(), context.target.rules()));
  for (Literal& literal : passage.literals) {
    kept_.push_back(literal.range);
    literal.range = composed_->from_original(literal.range);
  }
  passage.text = composed_->text();
  return passage;
}

void TextJob::start() {
  guarded([&] { sentences_ ? advance(*sentences_) : translate_unedited(); });
  end_step();
}

// Asks for the pass that a sentence needs next or, if it needs none, for those of its parts. A part
// never runs beside its own sentence, so no two threads are ever in the same SentenceJob.
void TextJob::advance(SentenceJob& sentence) {
  std::vector<SentenceJob*> waiting;
  sentence.find_waiting(waiting);
  if (std::ranges::count(waiting, &sentence) > 0) waiting = {&sentence};
  for (SentenceJob* next : waiting) {
    run_pass(next->request(), [this, next](std::vector<PassResult> hypotheses) {
      next->receive(std::move(hypotheses));
      advance(*next);
    });
  }
}

void TextJob::translate_unedited() {
  const TextContext& context = setup_.context;
  const std::size_t tokens = setup_.prompt_tokens + context.source.count_tokens(source_.text) + 1;
  const std::size_t target_tokens =
      source_.target ? context.target.count_tokens(*source_.target) + 1 : 0;
  if (std::cmp_greater(std::max(tokens, target_tokens), context.profile.max_source_tokens)) {
    translation_ = unread(source_, context.profile);
    return;
  }
  const auto take_alternatives = [this, &context](const std::vector<PassResult>& hypotheses) {
    for (const PassResult& other : hypotheses) {
      add_alternative(translation_, other.pass.model_output, context.alternatives);
    }
  };
  run_pass(
      {.input = source_.text,
       .beam = context.beam,
       .align = needs_attention(source_),
       .target = source_.target,
       .prune = true},
      [this, &context, take_alternatives](std::vector<PassResult> hypotheses) {
        translation_ = from_one_pass(source_, std::move(hypotheses.front()), context.profile);
        if (context.alternatives <= 0 || source_.target) return;
        run_pass({source_.text, beam_for_alternatives(context.alternatives)}, take_alternatives);
      });
}

void TextJob::run_pass(const PassRequest& request,
                       std::function<void(std::vector<PassResult>)> then) {
  ++open_steps_;
  try {
    setup_.run_pass(request, [self = shared_from_this(), then = std::move(then)](auto outcome) {
      self->guarded([&] { then(outcome.get()); });
      self->end_step();
    });
  } catch (...) {
    --open_steps_;
    throw;
  }
}

// Keeps the first error, after which no other step is taken.
void TextJob::guarded(const std::function<void()>& step) {
  if (failed_) return;
  const std::exception_ptr error = error_of(step);
  if (error && !failed_.exchange(true)) error_ = error;
}

void TextJob::end_step() {
  if (--open_steps_ == 0) done_(outcome_of([this] { return finish(); }));
}

Translation TextJob::finish() {
  if (error_) std::rethrow_exception(error_);
  if (sentences_) {
    const std::vector<Warning> first = std::exchange(translation_, sentences_->finish()).warnings;
    for (Pass& pass : translation_.passes) {
      for (Range& token : pass.attention.source) token = composed_->to_original(token);
      pass.source = composed_->to_original(pass.source);
    }
    translation_.warnings.insert(translation_.warnings.begin(), first.begin(), first.end());
    std::set<std::string> said;
    std::erase_if(translation_.warnings,
                  [&](const Warning& warning) { return !said.insert(warning.message).second; });
  }
  const std::vector<Range> placed = translation_.kept;
  if (sentences_) translation_.kept = places_of(source_.keep, kept_, placed);
  if (source_.target) {
    translation_.kept = find_kept(source_, *source_.target).value_or(std::vector<Range>());
  }
  add_alignment(source_, translation_);
  fit_spans_to_quantities(source_.text, source_.spans, setup_.context.source.rules(),
                          translation_.text, translation_.spans, setup_.context.target.rules());
  std::vector<Range> cut;
  std::ranges::set_difference(kept_, source_.keep, std::back_inserter(cut));
  pin_spans(source_.spans, cut, places_of(cut, kept_, placed), translation_.spans);
  return std::move(translation_);
}

}  // namespace regard
