// forced_scores MODEL LANGUAGE int8|fp32
// Reads a source line and a target line in turn, and prints each target token's log-probability.
// The command line shows only their summary, and the tests compare them with Transformers'.
#include <fmt/format.h>

#include <iostream>

#include "translate/engine.h"

int main(int argc, char** argv) try {
  using namespace regard;
  if (argc != 4) return 2;
  Options options;
  options.model = argv[1];
  options.to = argv[2];
  options.precision = std::string_view(argv[3]) == "fp32" ? Precision::fp32 : Precision::int8;
  std::vector<PassRequest> requests;
  for (std::string source, target; std::getline(std::getline(std::cin, source), target);) {
    requests.push_back({.input = source, .target = target});
  }
  for (const auto& hypotheses : Engine(options, Reporter::silent()).run(requests)) {
    fmt::print("{}\n", fmt::join(hypotheses.front().log_probabilities, " "));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
