#include "regard/translator.h"

#include "align/alignment.h"
#include "base/ascii.h"
#include "base/error.h"
#include "base/system.h"
#include "formats/catalogues/pairs.h"
#include "text/quantity/notation.h"
#include "translate/joining.h"
#include "translate/memory/reuse.h"
#include "translate/text_job.h"
#include "translate/translation_cache.h"

namespace regard {
namespace {

constexpr std::size_t kCacheBytes = std::size_t{8} << 20;
// One task prepares texts until it has this many, or this many bytes: enough to sort by length, and
// quick enough not to hold up the batch of the worker that does it.
constexpr std::size_t kTextsInTask = 256;
constexpr std::size_t kBytesInTask = 64 << 10;

std::string glossary_table(const Options& options) {
  if (options.glossary.empty()) return {};
  if (options.raw) fail<UsageError>("a glossary needs text handling; leave out --raw");
  return read_glossary_file(options.glossary);
}

Glossary read_glossary(const std::string& table, const std::string& path,
                       const TextContext& context) {
  if (path.empty()) return {};
  return with_context(
      path, [&] { return Glossary(table, context.source.rules(), context.target.rules()); });
}

void check_search(const Options& options) {
  if (options.beam < 1 || options.beam > kWidestBeam)
    fail<UsageError>("the beam must be from 1 to {}", kWidestBeam);
  if (options.alternatives < 0 || options.alternatives > kMostAlternatives)
    fail<UsageError>("the number of alternatives must be from 0 to {}", kMostAlternatives);
}

LanguagePair pair_for(const Engine& engine, const Options& options) {
  check_search(options);
  const std::string& name = engine.source().name;
  const LanguagePairs& pairs = engine.description().profile.pairs;
  LanguagePair pair = options.prompt.empty()
                          ? choose_pair(pairs, name, options.from, options.to)
                          : pair_with_prompt(pairs, options.prompt, options.from, options.to);
  if (options.formality && pair.informal_prompt.empty()) {
    fail<UsageError>(
        "{} cannot choose a form of address for {}-{}; leave out --formality, or use regard-en-fr",
        options.adapter.empty() ? name : options.adapter, pair.from, pair.to);
  }
  if (options.formality == Formality::informal) pair.prompt = pair.informal_prompt;
  return pair;
}

std::vector<TextPair> read_memory(const Options& options, const LanguagePair& languages) {
  std::vector<TextPair> pairs;
  for (const std::string& path : options.memory) {
    std::ranges::move(read_pairs(path, {languages.from, languages.to}), std::back_inserter(pairs));
  }
  return pairs;
}

// A sentence or a short paragraph, for which the model mostly waits for its weights.
bool is_small(std::span<const Source> sources) {
  constexpr std::size_t kMostTexts = 4, kMostBytes = 1000;
  std::size_t bytes = 0;
  for (const Source& source : sources) bytes += source.target ? kMostBytes + 1 : source.text.size();
  return sources.size() <= kMostTexts && bytes <= kMostBytes;
}

struct Order {
  Source source;
  std::shared_ptr<Promise<Translation>> promise = std::make_shared<Promise<Translation>>();
};

// Loading keeps one core busy with the tokenizer. Another meanwhile reads what the first number
// would have to wait for, in the languages that are likeliest to be used.
Model load_model(const Options& options, Reporter& reporter) {
  std::future<void> language_data;
  if (!options.raw && options.threads != 1 && available_cores() > 1) {
    language_data = std::async(std::launch::async | std::launch::deferred, [&] {
      load_notation(LanguageRules::of(options.from.empty() ? "en" : options.from));
      load_notation(LanguageRules::of(options.to.empty() ? "fr" : options.to));
    });
  }
  return Model(options, reporter);
}

}  // namespace

// Jobs keep this alive, so they may outlive their Translator. They must not keep the engine alive:
// it is the engine that waits for them.
struct Translator::State : std::enable_shared_from_this<State> {
  Engine& engine;
  const Description& model = engine.description();
  const Options options;
  const LanguagePair pair = pair_for(engine, options);
  const std::vector<int> prompt = model.prompt_ids(pair);
  TextContext context{{*model.tokenizers.source, pair.from, model.profile.closed_vocabulary},
                      {*model.tokenizers.target, pair.to, model.profile.closed_vocabulary},
                      model.profile,
                      options.beam,
                      options.alternatives};
  const std::string terms;
  const Glossary glossary = read_glossary(terms, options.glossary, context);
  TranslationCache cache{kCacheBytes};

  std::size_t memory_hash = 0;

  State(Engine& given_engine, Options given_options, std::string given_terms)
      : engine(given_engine), options(std::move(given_options)), terms(std::move(given_terms)) {}

  void remember(std::vector<TextPair> pairs) {
    if (pairs.empty()) return;
    const std::hash<std::string> hash;
    for (const auto& [source, target] : pairs)
      memory_hash = (memory_hash * 31 + hash(source)) * 31 + hash(target);
    steer_by(std::make_shared<const Memory>(std::move(pairs), context.source.rules()));
  }

  void steer_by(std::shared_ptr<const Memory> memory) {
    context.space =
        std::make_shared<const StateSpace>(engine.state_space(memory->sample(), prompt));
    context.memory = std::move(memory);
  }

  // The memory's own translation of the whole text, if it has a place for each part to keep.
  std::optional<Translation> recall(const Source& source) const {
    const std::string* target =
        context.memory && !source.target ? context.memory->exact(source.text) : nullptr;
    auto kept = target ? find_kept(source, *target) : std::nullopt;
    if (!kept) return std::nullopt;
    return Translation{.text = *target, .kept = std::move(*kept), .origin = Origin::memory};
  }

  // Nothing if there is no draft model, or if it lacks these languages.
  std::optional<std::vector<int>> draft_prompt() const {
    const PreparedModel* draft = options.beam == 1 ? engine.draft_model() : nullptr;
    if (!draft) return std::nullopt;
    const std::optional<LanguagePair> same =
        find_pair(draft->description.profile.pairs, pair.from, pair.to);
    return same ? std::optional(draft->description.prompt_ids(*same)) : std::nullopt;
  }

  // Runs on a worker. Only a small call is worth the draft model's memory.
  void start(std::span<Order> orders, bool is_small_call, const std::stop_token& stop) {
    const Prompts prompts{prompt, is_small_call ? draft_prompt() : std::nullopt};
    const auto run_pass = [self = shared_from_this(), prompts, stop](PassRequest request,
                                                                     PassCallback callback) {
      // The reference searches as Transformers does.
      if (self->options.raw && self->engine.precision() == Precision::fp32) request.prune = false;
      self->engine.submit(request, prompts, stop, std::move(callback));
    };
    const TextJob::Setup setup{context, glossary, run_pass, options.raw, prompt.size()};
    std::vector<std::shared_ptr<TextJob>> jobs;
    for (Order& order : orders) {
      Callback<Translation> done;
      if (stop.stop_requested()) {
        order.promise->answer([]() -> Translation { throw Cancelled(); });
      } else if (std::optional<Translation> recalled = recall(order.source)) {
        // The model reads it only if its attention must place markup.
        order.source.target = recalled->text;
        done = [promise = order.promise, recalled](std::future<Translation> outcome) {
          promise->answer([&] {
            Translation aligned = outcome.get(), translation = *recalled;
            translation.spans = std::move(aligned.spans);
            translation.passes = std::move(aligned.passes);
            translation.alignment = std::move(aligned.alignment);
            return translation;
          });
        };
        if (!needs_attention(order.source))
          std::exchange(done, {})(outcome_of([] { return Translation(); }));
      } else if (setup.unedited(order.source)) {
        done = [promise = order.promise](auto outcome) {
          promise->answer([&] { return outcome.get(); });
        };
      } else {
        done = cache.request(TranslationCache::key_of(order.source), stop, order.promise);
      }
      if (done) jobs.push_back(std::make_shared<TextJob>(std::move(order.source), setup, done));
    }
    parallel_for(jobs.size(), [&](std::size_t i) { jobs[i]->prepare(); });
    for (std::shared_ptr<TextJob>& job : jobs) std::exchange(job, nullptr)->start();
  }
};

// The glossary is read before the model is, so that a wrong path does not wait for a download.
Translator::Translator(const Options& options, Reporter& reporter)
    : Translator(options, glossary_table(options), reporter) {}

Translator::Translator(const Options& options, std::string glossary, Reporter& reporter)
    : model_(load_model(options, reporter)),
      state_(std::make_shared<State>(*model_.engine_, options, std::move(glossary))) {
  state_->remember(read_memory(options, state_->pair));
}

Translator::Translator(Model model, const Options& options)
    : model_(std::move(model)),
      state_(std::make_shared<State>(*model_.engine_, options, glossary_table(options))) {
  state_->remember(read_memory(options, state_->pair));
}

Translator Translator::with_memory(std::vector<TextPair> pairs) const {
  if (pairs.empty()) return *this;
  if (const auto& memory = state_->context.memory)
    std::ranges::copy(memory->pairs(), std::back_inserter(pairs));
  Translator other = *this;
  other.state_ = std::make_shared<State>(state_->engine, state_->options, state_->terms);
  other.state_->remember(std::move(pairs));
  return other;
}

Translator Translator::with_style(std::optional<Formality> formality, int alternatives) const {
  Options options = state_->options;
  options.formality = formality;
  options.alternatives = alternatives;
  Translator other = *this;
  other.state_ = std::make_shared<State>(state_->engine, std::move(options), state_->terms);
  other.state_->memory_hash = state_->memory_hash;
  if (state_->context.memory) other.state_->steer_by(state_->context.memory);
  return other;
}

std::vector<std::future<Translation>> Translator::submit(std::vector<Source> sources,
                                                         std::stop_token stop) const {
  if (stop == std::stop_token()) stop = std::stop_source().get_token();  // a caller of its own
  if (std::ranges::any_of(sources, needs_attention)) model_.alignment_heads();
  std::vector<std::future<Translation>> futures;
  const bool is_small_call = is_small(sources);
  std::vector<Order> orders;
  std::size_t bytes = 0;
  for (Source& source : sources) {
    bytes += source.text.size();
    futures.push_back(orders.emplace_back(Order{std::move(source)}).promise->future());
    const bool full = orders.size() == kTextsInTask || bytes >= kBytesInTask;
    if (!full && futures.size() < sources.size()) continue;
    auto task = [state = state_, is_small_call, stop, part = std::exchange(orders, {})]() mutable {
      state->start(part, is_small_call, stop);
    };
    model_.engine_->scheduler().post(std::move(task), stop);
    bytes = 0;
  }
  return futures;
}

Translation Translator::translate(std::string_view text) const {
  return submit({Source{std::string(text)}}).front().get();
}

std::vector<Translation> Translator::translate(std::span<const Source> sources,
                                               const std::function<void(double)>& progress) const {
  const StopOnExit stop;  // after one text's error, the others are not wanted
  std::vector<std::future<Translation>> futures =
      submit({sources.begin(), sources.end()}, stop.token());
  std::vector<Translation> translations;
  for (auto next = futures.begin(); next != futures.end(); ++next) {
    while (progress && !is_ready(*next, kProgressInterval)) {
      const auto ready =
          std::count_if(next, futures.end(), [](auto& one) { return is_ready(one); });
      progress(static_cast<double>(translations.size() + ready) / futures.size());
    }
    translations.push_back(next->get());
  }
  if (progress) progress(1);
  return translations;
}

std::vector<Translation> Translator::translate_by_line(std::span<const std::string> texts,
                                                       std::optional<WordBreaks> align,
                                                       const std::stop_token& stop) const {
  std::vector<std::vector<Range>> lines;  // of each text
  std::vector<Source> sources;
  for (const std::string& text : texts) {
    for (const Range line : lines.emplace_back(find_lines(text)))
      sources.push_back({.text = std::string(line.of(text)), .align = align});
  }
  const StopOnExit own_stop(stop);
  std::vector<std::future<Translation>> futures = submit(std::move(sources), own_stop.token());
  auto next = futures.begin();
  std::vector<Translation> translations;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    std::vector<Translation> parts(lines[i].size());
    for (Translation& part : parts) part = next++->get();
    if (parts.size() == 1 && lines[i].front().size() == texts[i].size()) {
      translations.push_back(std::move(parts.front()));
      continue;
    }
    translations.push_back(join_parts({texts[i], {}}, lines[i], std::move(parts)));
    add_alignment({.text = texts[i], .align = align}, translations.back());
  }
  return translations;
}

const Options& Translator::options() const { return state_->options; }
const std::string& Translator::source_language() const { return state_->pair.from; }
const std::string& Translator::target_language() const { return state_->pair.to; }

std::string Translator::fingerprint() const {
  const State& state = *state_;
  return fmt::format("{} {} {} {} {} {} {} {} {} {} {}", REGARD_VERSION,
                     state.engine.source().fingerprint, state.pair.from, state.pair.to,
                     state.pair.prompt, static_cast<int>(state.engine.precision()),
                     state.options.beam, state.options.raw, state.options.alternatives,
                     state.memory_hash, state.terms);
}

}  // namespace regard
