// Carries out a plan. One thread reads ahead, submits segments and writes their translations in
// order, while the model's workers translate. Only a bounded amount is in between at any time.
#pragma once

#include "documents/update/updates.h"

namespace regard {

// What the pipeline needs of a Translator, so that a test can play the model.
struct SegmentTranslator {
  std::function<std::vector<std::future<Translation>>(std::vector<Source>, std::stop_token)> submit;
  Languages languages;
  std::string fingerprint;
  int threads = 1;
};

// Makes a translator whose memory has these pairs too.
using LoadTranslator = std::function<SegmentTranslator(std::vector<TextPair>)>;

// The translator is loaded only if there is something to translate.
FileSummary run_plan(Plan plan, Intent intent, const LoadTranslator& load, Reporter& reporter,
                     const std::stop_token& stop = {});

}  // namespace regard
