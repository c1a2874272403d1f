#include "translate/rounds.h"

#include "translate/text_job.h"

namespace regard {

std::vector<std::vector<PassResult>> run_round(std::span<const PassRequest> requests,
                                               Engine& engine, const ProgressCallback& progress) {
  if (requests.empty()) return {};
  if (!progress) return engine.run(requests);
  double done = 0;
  return engine.run(requests,
                    [&](std::size_t) { progress(++done / static_cast<double>(requests.size())); });
}

std::vector<Translation> translate_in_rounds(std::span<const Source* const> sources,
                                             const Glossary& glossary, const TextContext& context,
                                             Engine& engine, const ProgressCallback& progress) {
  std::vector<std::unique_ptr<TextJob>> jobs(sources.size());
  engine.for_each(jobs.size(), [&](std::size_t i) {
    jobs[i] = std::make_unique<TextJob>(*sources[i], glossary, context);
  });

  // Few sentences need a second try, so the first round is nearly all of the work.
  for (ProgressCallback report = progress;; report = {}) {
    std::vector<SentenceJob*> waiting;
    for (const auto& job : jobs) job->find_waiting(waiting);
    if (waiting.empty()) break;
    std::vector<PassRequest> requests;
    requests.reserve(waiting.size());
    for (const SentenceJob* job : waiting) requests.push_back(job->request());
    auto results = run_round(requests, engine, report);
    engine.for_each(waiting.size(),
                    [&](std::size_t i) { waiting[i]->receive(std::move(results[i])); });
  }

  std::vector<Translation> translations(jobs.size());
  engine.for_each(jobs.size(), [&](std::size_t i) { translations[i] = jobs[i]->finish(); });
  return translations;
}

}  // namespace regard
