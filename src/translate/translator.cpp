#include "translate/translator.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "translate/engine.h"

namespace regard {
namespace {

void add_alignment(const Source& source, Translation& translation) {
  std::vector<const TokenAttention*> passes;
  passes.reserve(translation.passes.size());
  for (const Pass& pass : translation.passes) passes.push_back(&pass.attention);
  translation.alignment = align_words(source.text, translation.text, passes, *source.align);
}

}  // namespace

struct Translator::State {
  Options options;
  Engine engine;

  State(const Options& given, Reporter& reporter) : options(given), engine(given, reporter) {}
};

Translator::Translator(const Options& options, Reporter& reporter)
    : state_(std::make_unique<State>(options, reporter)) {}

Translator::~Translator() = default;

Translation Translator::translate(std::string_view text) {
  const Source source{std::string(text)};
  return std::move(translate(std::span(&source, 1)).front());
}

std::vector<Translation> Translator::translate(std::span<const Source> sources,
                                               const std::function<void(double)>& progress) {
  std::vector<Translation> translations(sources.size());
  std::vector<PassRequest> requests;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Source& source = sources[i];
    if (engine().fits(source.text)) {
      requests.push_back(
          {source.text, state_->options.beam, source.align.has_value(), source.target});
      owners.push_back(i);
      continue;
    }
    translations[i].text = source.target.value_or(source.text);
    translations[i].kept = source.keep;
    translations[i].confidence = 0;
    translations[i].warnings.push_back(
        {"too-long", fmt::format("longer than the {} tokens that the model reads at once",
                                 engine().profile().max_source_tokens)});
  }

  std::size_t done = 0;
  auto results = engine().run(requests, [&](std::size_t) {
    if (progress) progress(static_cast<double>(++done) / static_cast<double>(requests.size()));
  });
  for (std::size_t i = 0; i < results.size(); ++i) {
    PassResult& best = results[i].front();
    const Source& source = sources[owners[i]];
    Translation& translation = translations[owners[i]];
    translation.text = best.pass.model_output;
    const std::vector<float>& scores = best.log_probabilities;
    translation.confidence = std::exp(std::accumulate(scores.begin(), scores.end(), 0.0F) /
                                      static_cast<float>(std::max<std::size_t>(scores.size(), 1)));
    best.pass.source = {0, source.text.size()};
    best.pass.translation = {0, translation.text.size()};
    translation.passes.push_back(std::move(best.pass));
  }
  engine().for_each(sources.size(), [&](std::size_t i) {
    if (sources[i].align) add_alignment(sources[i], translations[i]);
  });
  return translations;
}

const std::string& Translator::source_language() const { return state_->engine.pair().from; }
const std::string& Translator::target_language() const { return state_->engine.pair().to; }
Engine& Translator::engine() { return state_->engine; }

}  // namespace regard
