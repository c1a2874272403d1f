#include "translate/engine.h"

#include <algorithm>

#include "base/error.h"
#include "base/system.h"
#include "text/language_tag.h"
#include "translate/draft_model.h"

namespace regard {
namespace {

// Checked first, with REGARD_ISA, so that a wrong call does not wait for a download.
int thread_count(const Options& options) {
  constexpr int kMaxThreads = 1024;
  kernels();
  if (options.threads < 0 || options.threads > kMaxThreads) {
    fail<UsageError>("the number of threads must be from 1 to {}", kMaxThreads);
  }
  // Threads beyond the cores could only take turns, and wait for each other.
  return std::min(options.threads > 0 ? options.threads : kMaxThreads, available_cores());
}

// Like the threads, it is checked before any download.
void check_draft(const Options& options) {
  if (options.draft.empty() || options.draft == kNoDraft) return;
  // In fp32, a token's last digits depend on how many share its step.
  if (options.precision == Precision::fp32)
    fail<UsageError>("--draft works only in int8; leave it out, or leave out --precision");
  with_context("--draft takes none, or a model", [&] { resolve_model_name(options.draft); });
}

std::string model_name(const Options& options) {
  check_draft(options);
  for (const std::string& language : {options.from, options.to}) given_language(language);
  if (!options.model.empty()) return options.model;
  if (!options.adapter.empty()) return model_for_adapter(options.adapter);
  return model_for_pair(options.from, options.to);
}

// Keeps what the alignment heads see during one search, so that alignment needs no second pass.
class HeadRecorder : public AttentionObserver {
 public:
  HeadRecorder(std::span<const HeadIndex> heads, std::size_t source_tokens)
      : heads_(heads), step_size_(heads.size() * source_tokens) {}

  void observe(const AttentionEvent& event) override {
    if (event.stage != AttentionStage::weights || event.kind != AttentionKind::cross) return;
    by_step_.resize(std::max(by_step_.size(), (event.step + 1) * step_size_));
    for (std::size_t i = 0; i < heads_.size(); ++i) {
      if (heads_[i].layer != event.layer) continue;
      std::ranges::copy(event.row(heads_[i].head),
                        &by_step_[event.step * step_size_ + i * event.columns]);
    }
  }

  // Copies out the weights along one beam's steps. A cut output's last token was never fed, and
  // gets the row of the step that wrote it.
  void fill(TokenAttention& attention, const Hypothesis& hypothesis) const {
    attention.heads = static_cast<int>(heads_.size());
    attention.weights.resize(hypothesis.tokens.size() * step_size_);
    for (std::size_t t = 0; t < hypothesis.tokens.size(); ++t) {
      const int step = hypothesis.steps[std::min(t, hypothesis.steps.size() - 1)];
      std::copy_n(&by_step_[step * step_size_], step_size_, &attention.weights[t * step_size_]);
    }
  }

 private:
  std::span<const HeadIndex> heads_;
  std::size_t step_size_;
  std::vector<float> by_step_;
};

// The encoder's half of a pass.
Pass start_pass(const std::string& input, std::span<const int> prompt, const Description& model) {
  const TokenizedText tokens = model.tokenizers.source->encode(input);
  Pass pass;
  pass.model_input = input;
  pass.source = {0, input.size()};
  pass.source_ids.assign(prompt.begin(), prompt.end());
  pass.source_ids.insert(pass.source_ids.end(), tokens.ids.begin(), tokens.ids.end());
  pass.source_ids.push_back(model.config.end_token);
  pass.attention.source.resize(pass.source_ids.size());
  std::ranges::copy(tokens.ranges, pass.attention.source.begin() + std::ssize(prompt));
  return pass;
}

// Those that the model can read whole.
std::vector<Example> examples_of(std::span<const NearPair> pairs, std::span<const int> prompt,
                                 const Description& model) {
  std::vector<Example> examples;
  for (const NearPair& pair : pairs) {
    const Pass pass = start_pass(pair.source, prompt, model);
    Example example{pass.source_ids, {}, model.tokenizers.target->encode(pair.target).ids};
    example.target.insert(example.target.begin(), model.config.start_token);
    for (const Range token : pass.attention.source) {
      const bool is_other =
          std::ranges::any_of(pair.other_words, [&](Range word) { return word.overlaps(token); });
      example.words.push_back(token.empty() ? Example::Word::none
                              : is_other    ? Example::Word::other
                                            : Example::Word::shared);
    }
    if (std::max(std::ssize(example.source), std::ssize(example.target)) <=
        model.config.max_positions)
      examples.push_back(std::move(example));
  }
  return examples;
}

PassResult finish_pass(Pass pass, Hypothesis hypothesis, const TokenizedText& output,
                       const HeadRecorder* recorder) {
  if (recorder) recorder->fill(pass.attention, hypothesis);
  pass.model_output = output.text;
  pass.translation = {0, output.text.size()};
  pass.target_ids = std::move(hypothesis.tokens);
  pass.attention.target = output.ranges;
  pass.attention.target.insert(pass.attention.target.begin(), Range{});  // the start token
  return {std::move(pass), std::move(hypothesis.log_probabilities), hypothesis.cut};
}

}  // namespace

Engine::Engine(const Options& options, Reporter& reporter)
    : threads_(thread_count(options)),
      precision_(options.precision),
      source_(find_model(model_name(options), options.adapter, reporter)),
      model_(precision_ == Precision::int8 ? prepare_int8(source_, threads_, reporter)
                                           : prepare_fp32(source_)),

      scheduler_(model_.transformer, threads_) {
  if (options.draft == kNoDraft || precision_ != Precision::int8) return;
  if (!options.draft.empty()) {
    draft_model_.emplace(named_draft_model(options.draft, description(), threads_, reporter));
  } else if (auto found = find_automatic_draft(description(), threads_, reporter);
             found && found->derived_folder != source_.derived_folder) {
    automatic_draft_ = std::move(found);
  }
}

const PreparedModel* Engine::draft_model() {
  std::call_once(draft_model_loaded_, [&] {
    if (automatic_draft_)
      draft_model_ = load_automatic_draft(*automatic_draft_, description(), threads_);
  });
  return draft_model_ ? &*draft_model_ : nullptr;
}

void Engine::check_length(const char* side, std::size_t tokens) const {
  const int most = description().config.max_positions;
  if (std::cmp_greater(tokens, most)) {
    fail("the {} is {} tokens long, and {} reads at most {} at once; split it", side, tokens,
         source_.name, most);
  }
}

void Engine::submit(const PassRequest& request, const Prompts& prompts, const std::stop_token& stop,
                    PassCallback callback) {
  const std::span<const int> prompt = prompts.own;
  const Tokenizer& tokenizer = *description().tokenizers.target;
  Pass pass = start_pass(request.input, prompt, description());
  check_length("source", pass.source_ids.size());
  SearchRequest search{pass.source_ids, request.target ? 1 : request.beam};
  search.examples = examples_of(request.examples, prompt, description());
  search.space = request.space;
  search.prune = request.prune;
  if (prompts.draft) {
    DraftRequest draft{&draft_model_->transformer, *prompts.draft};
    draft.source.insert(draft.source.end(), pass.source_ids.begin() + std::ssize(prompt),
                        pass.source_ids.end());
    if (std::ssize(draft.source) <= draft.model->config().max_positions)
      search.draft = std::move(draft);
  }

  std::optional<TokenizedText> forced;
  if (request.target) {
    forced = tokenizer.encode(*request.target);
    check_length("target", forced->ids.size() + 1);
    search.forced = forced->ids;
  }
  std::shared_ptr<HeadRecorder> recorder;
  if (request.align) {
    recorder = std::make_shared<HeadRecorder>(alignment_heads(), pass.source_ids.size());
    search.observer = recorder.get();
  }

  auto on_found = [&tokenizer, recorder, pass = std::move(pass), forced = std::move(forced),
                   callback = std::move(callback)](std::future<std::vector<Hypothesis>> found) {
    callback(outcome_of([&] {
      std::vector<PassResult> results;
      for (Hypothesis& hypothesis : found.get()) {
        const TokenizedText output =
            forced ? *forced : tokenizer.decode(std::span(hypothesis.tokens).subspan(1));
        results.push_back(finish_pass(pass, std::move(hypothesis), output, recorder.get()));
      }
      return results;
    }));
  };
  scheduler_.submit(std::move(search), stop, std::move(on_found));
}

StateSpace Engine::state_space(std::span<const NearPair> sample, std::span<const int> prompt) {
  const std::vector<HeadIndex>& heads = alignment_heads();
  StateSpace space;
  scheduler_.run([&] {
    space = StateSpace::of(transformer(), examples_of(sample, prompt, description()), heads);
  });
  return space;
}

const std::vector<HeadIndex>& Engine::alignment_heads() {
  std::vector<HeadIndex>& heads = model_.alignment_heads;
  std::call_once(heads_found_, [&] {
    if (!heads.empty()) return;
    ThreadPool(threads_).run([&] { heads = choose_alignment_heads(transformer(), description()); });
  });
  return heads;
}

}  // namespace regard
