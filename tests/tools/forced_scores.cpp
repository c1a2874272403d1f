// forced_scores MODEL LANGUAGE int8|fp32 [ADAPTER]
// Reads a source line and a target line in turn, and prints each target token's log-probability.
// The command line shows only their summary, and the tests compare them with Transformers'.
#include <fmt/ranges.h>

#include <iostream>

#include "translate/engine.h"

int main(int argc, char** argv) try {
  using namespace regard;
  if (argc < 4) return 2;
  Options options;
  options.model = argv[1];
  if (argc > 4) options.adapter = argv[4];
  options.to = argv[2];
  options.precision = std::string_view(argv[3]) == "fp32" ? Precision::fp32 : Precision::int8;
  Engine engine(options, Reporter::silent());
  const Description& model = engine.description();
  const std::vector<int> prompt =
      model.prompt_ids(choose_pair(model.profile.pairs, "", "", options.to));
  std::vector<std::future<std::vector<PassResult>>> futures;
  for (std::string source, target; std::getline(std::getline(std::cin, source), target);) {
    using Task = std::packaged_task<std::vector<PassResult>(std::future<std::vector<PassResult>>)>;
    const auto task = std::make_shared<Task>([](auto outcome) { return outcome.get(); });
    futures.push_back(task->get_future());
    engine.submit({.input = source, .target = target}, {prompt}, {},
                  [task](auto outcome) { (*task)(std::move(outcome)); });
  }
  for (auto& future : futures) {
    fmt::print("{}\n", fmt::join(future.get().front().log_probabilities, " "));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
