#include "cli/model_flags.h"

#include "base/environment.h"

namespace regard {

ModelFlags::ModelFlags() { options_.model = environment("REGARD_MODEL").value_or(options_.model); }

std::vector<Flag> ModelFlags::after(std::vector<Flag> flags) {
  constexpr int kWidestBeam = 32;
  constexpr int kMostThreads = 1024;
  flags.insert(
      flags.end(),
      {
          {"-m,--model", "MODEL", "A name, ORG/REPO, a folder or FILE.json (default: t5-base)",
           &options_.model, Suggest::models},
          {"--from", "LANG", "The language of the input (default: the model's, en)",
           &options_.from},
          {"--to", "LANG", "The language to write, such as fr, de or ro (default: fr)",
           &options_.to},
          {.names = "--beam",
           .value = "N",
           .help = "Search N translations at once (default: 1, greedy)",
           .target = &options_.beam,
           .least = 1,
           .most = kWidestBeam},
          {.names = "--precision",
           .value = "P",
           .help = "int8 (default), or fp32, the slow reference",
           .target = &precision_,
           .choices = {"int8", "fp32"}},
          {.names = "--threads",
           .value = "N",
           .help = "How many threads to use (default: one for each core)",
           .target = &options_.threads,
           .least = 1,
           .most = kMostThreads},
          {"--glossary", "FILE",
           "A CSV or TSV file of terms, each with its translation or kept as it is",
           &options_.glossary, Suggest::files},
          {"--raw", "", "Hand each line to the model as it is, with no text handling",
           &options_.raw},
      });
  return flags;
}

Options ModelFlags::options() const {
  Options options = options_;
  options.precision = precision_ == "fp32" ? Precision::fp32 : Precision::int8;
  return options;
}

Flag encoding_flag(std::string& encoding) {
  return {"--encoding", "NAME", "The input's encoding, such as windows-1252 (default: UTF-8)",
          &encoding};
}

}  // namespace regard
