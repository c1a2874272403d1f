#include "cli/program.h"

#include "base/error.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/completions.h"
#include "cli/manual.h"
#include "documents/output.h"
#include "kernels/kernels.h"

namespace regard {

ExitStatus run_program(std::span<char* const> arguments, Terminal& terminal) {
  bool quiet = false;
  bool help = false;
  bool version = false;
  std::string generate;
  const std::vector<Flag> common = {
      {"-q,--quiet", "", "Print no progress, notes or warnings", &quiet},
      {"-h,--help", "", "Print this help", &help},
      {"--version", "", "Print the version and the kernel set in use", &version},
      {.names = "--generate",
       .value = "WHAT",
       .help = "Print the manual page (man) or completions (bash, zsh, fish)",
       .target = &generate,
       .choices = {"man", "bash", "zsh", "fish"}},
  };
  const Command program = regard_command();
  const Call call = parse_arguments(program, common, arguments);
  const Command& command = *call.path.back();
  if (quiet) terminal.be_quiet();

  const auto print = [&](const std::string& text) {
    Output({}, terminal).write(text);
    return kDone;
  };
  if (help) return print(help_text(call, common));
  if (version)
    return print(fmt::format("regard {} ({} kernels)\n", REGARD_VERSION, kernels().name));
  if (generate == "man") return print(manual_page(program, common));
  if (!generate.empty()) return print(completion_script(generate, program, common));

  if (!command.run) {
    Words names;
    for (const Command& inner : command.commands) names.push_back(inner.name);
    fail<UsageError>("regard {} takes one of these commands: {}", command.name, joined(names));
  }
  if (command.words.empty() && !call.words.empty()) {
    fail<UsageError>("unexpected argument '{}'; see regard {} --help", call.words.front(),
                     call.path[1]->name);
  }
  return command.run(call.words, terminal);
}

}  // namespace regard
