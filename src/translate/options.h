#pragma once

#include <string>

namespace regard {

enum class Precision { int8, fp32 };

struct Options {
  std::string model = "t5-base";  // a catalogue name, ORG/REPO, a folder or FILE.json
  std::string from;               // empty: the model's default, English for T5
  std::string to;                 // empty: the model's default, French for T5
  Precision precision = Precision::int8;
  int beam = 1;
  int threads = 0;       // 0: every core that the process may use
  bool raw = false;      // hand each text to the model as it is
  int alternatives = 0;  // other translations to find for each text
  std::string glossary;  // the path of a CSV or TSV file of terms
};

}  // namespace regard
