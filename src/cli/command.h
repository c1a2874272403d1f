// A command and its flags as plain data. The parser, --help, the manual page and the shell
// completions are all made from it.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cli/terminal.h"

namespace regard {

enum ExitStatus { kDone = 0, kFailed = 1, kWrongCall = 2 };

// What a shell offers for a value that has no fixed choices.
enum class Suggest { nothing, files, models };

struct Flag {
  std::string names;  // "-i,--input" or "--raw"
  std::string value;  // what the help calls its value, as in "PATH"; empty for a switch
  std::string help;
  // Where the value goes. A vector's flag may be given several times.
  std::variant<bool*, int*, std::optional<int>*, std::string*, std::optional<std::string>*,
               std::vector<std::string>*>
      target;
  Suggest suggest = Suggest::nothing;
  std::vector<std::string> choices{};
  int least = 0;  // for a number
  int most = std::numeric_limits<int>::max();

  std::string short_name() const;  // "-i", or empty
  std::string long_name() const;   // "--input"
};

struct Example {
  std::string command;
  std::string meaning;
};

// The arguments that are not flags, in order.
using Words = std::vector<std::string>;

struct Command {
  std::string name;
  std::string words;  // how the help shows them, as in "[TEXT...]"; empty if it takes none
  std::string summary;
  std::vector<Flag> flags{};
  std::vector<Example> examples{};
  // Owns what the flags point to. Absent in a command that only holds others.
  std::function<ExitStatus(const Words&, Terminal&)> run{};
  std::vector<Command> commands{};
  Suggest suggest = Suggest::nothing;  // for its words
};

// Several TEXT arguments are one text.
std::string joined(const Words& words);

}  // namespace regard
