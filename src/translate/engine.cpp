#include "translate/engine.h"

#include <mutex>

#include "base/cores.h"
#include "base/error.h"
#include "base/threads.h"
#include "decode/batch.h"
#include "prepare/alignment_heads.h"
#include "prepare/prepared_model.h"
#include "translate/head_recorder.h"

namespace regard {
namespace {

constexpr int kMaxBeam = 64;
constexpr int kMaxThreads = 1024;

int thread_count(const Options& options) {
  if (options.threads < 0 || options.threads > kMaxThreads) {
    fail<UsageError>("the number of threads must be from 1 to {}", kMaxThreads);
  }
  return options.threads > 0 ? options.threads : available_cores();
}

PreparedModel prepare_model(const ModelSource& source, Precision precision, ThreadPool& pool,
                            Reporter& reporter) {
  const ThreadPool::Scope scope(&pool);
  return precision == Precision::int8 ? prepare_int8(source, reporter) : prepare_fp32(source);
}

}  // namespace

struct Engine::State {
  ThreadPool pool;
  std::string name;
  PreparedModel model;
  LanguagePair pair;
  std::vector<int> prompt;

  State(const Options& options, const ModelSource& source, Reporter& reporter)
      : pool(thread_count(options)),
        name(source.name),
        model(prepare_model(source, options.precision, pool, reporter)),
        pair(choose_pair(model.description.profile, name, options.from, options.to)),
        prompt(model.description.prompt_ids(pair)) {}

  const Config& config() const { return model.description.config; }

  // The encoder's half of a pass.
  Pass start_pass(const std::string& input) const {
    const TokenizedText tokens = model.description.tokenizers.source->encode(input);
    Pass pass;
    pass.model_input = input;
    pass.source = {0, input.size()};
    pass.source_ids = prompt;
    pass.source_ids.insert(pass.source_ids.end(), tokens.ids.begin(), tokens.ids.end());
    pass.source_ids.push_back(config().end_token);
    std::vector<Range>& ranges = pass.attention.source;
    ranges.resize(pass.source_ids.size());
    std::ranges::copy(tokens.ranges, ranges.begin() + std::ssize(prompt));
    return pass;
  }

  void check_length(const char* side, std::size_t tokens) const {
    if (std::cmp_greater(tokens, config().max_positions)) {
      fail("the {} is {} tokens long, and {} reads at most {} at once; split it", side, tokens,
           name, config().max_positions);
    }
  }

  PassResult finish_pass(Pass pass, Hypothesis hypothesis,
                         const std::optional<TokenizedText>& forced,
                         const HeadRecorder* recorder) const {
    const TokenizedText output =
        forced
            ? *forced
            : model.description.tokenizers.target->decode(std::span(hypothesis.tokens).subspan(1));
    pass.model_output = output.text;
    pass.translation = {0, output.text.size()};
    pass.target_ids = std::move(hypothesis.tokens);
    pass.attention.target = output.ranges;
    pass.attention.target.insert(pass.attention.target.begin(), Range{});
    if (recorder) {
      pass.attention.heads = static_cast<int>(model.alignment_heads.size());
      pass.attention.weights = recorder->along(hypothesis.steps, pass.target_ids.size());
    }
    return {std::move(pass), std::move(hypothesis.log_probabilities), hypothesis.cut};
  }
};

Engine::Engine(const Options& options, Reporter& reporter) {
  kernels();  // a wrong REGARD_ISA is refused before any download
  state_ = std::make_unique<State>(options, find_model(options.model, reporter), reporter);
}

Engine::~Engine() = default;

std::vector<std::vector<PassResult>> Engine::run(std::span<const PassRequest> requests,
                                                 const std::function<void(std::size_t)>& on_done) {
  if (std::ranges::any_of(requests, &PassRequest::align)) alignment_heads();
  struct Job {
    Pass pass;
    std::optional<TokenizedText> forced;
    std::unique_ptr<HeadRecorder> recorder;
  };
  std::vector<Job> jobs(requests.size());
  std::vector<SearchRequest> searches(requests.size());
  const ThreadPool::Scope scope(&state_->pool);
  parallel_for(requests.size(), [&](std::size_t i) {
    const PassRequest& request = requests[i];
    if (request.beam < 1 || request.beam > kMaxBeam)
      fail<UsageError>("the beam must be from 1 to {}", kMaxBeam);
    Job& job = jobs[i];
    job.pass = state_->start_pass(request.input);
    state_->check_length("source", job.pass.source_ids.size());
    if (request.align) {
      job.recorder =
          std::make_unique<HeadRecorder>(state_->model.alignment_heads, job.pass.source_ids.size());
    }
    searches[i] = {job.pass.source_ids, request.target ? 1 : request.beam, {}, job.recorder.get()};
    if (request.target) {
      job.forced = tokenizers().target->encode(*request.target);
      state_->check_length("target", job.forced->ids.size() + 1);
      searches[i].forced = job.forced->ids;
    }
  });

  std::vector<std::vector<PassResult>> results(requests.size());
  std::mutex reporting;
  search_all(
      state_->model.transformer, searches, [&](std::size_t i, std::vector<Hypothesis> found) {
        const Job job = std::move(jobs[i]);
        for (Hypothesis& hypothesis : found) {
          results[i].push_back(
              state_->finish_pass(job.pass, std::move(hypothesis), job.forced, job.recorder.get()));
        }
        const std::lock_guard lock(reporting);
        if (on_done) on_done(i);
      });
  return results;
}

bool Engine::fits(std::string_view input) const {
  const std::size_t tokens =
      state_->prompt.size() + tokenizers().source->encode(input).ids.size() + 1;
  return std::cmp_less_equal(tokens, profile().max_source_tokens);
}

void Engine::replay(const Pass& pass, AttentionObserver& observer) {
  const ThreadPool::Scope scope(&state_->pool);
  state_->model.transformer.read_pair(pass.source_ids, pass.target_ids, observer);
}

void Engine::for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
  const ThreadPool::Scope scope(&state_->pool);
  parallel_for(count, task);
}

const std::string& Engine::model_name() const { return state_->name; }

ModelShape Engine::shape() const {
  const Config& config = state_->config();
  return {config.encoder.layers, config.decoder.layers, config.heads, config.head_size,
          config.width};
}

const Profile& Engine::profile() const { return state_->model.description.profile; }
const LanguagePair& Engine::pair() const { return state_->pair; }
const Tokenizers& Engine::tokenizers() const { return state_->model.description.tokenizers; }

const std::vector<HeadIndex>& Engine::alignment_heads() const {
  PreparedModel& model = state_->model;
  if (model.alignment_heads.empty()) {
    const ThreadPool::Scope scope(&state_->pool);
    model.alignment_heads = choose_alignment_heads(model.transformer, model.description);
  }
  return model.alignment_heads;
}

}  // namespace regard
