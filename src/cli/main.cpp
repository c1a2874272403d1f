// From the arguments to a command, and from its errors to an exit status.
#include <fcntl.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "base/ascii.h"
#include "base/environment.h"
#include "cli/command.h"
#include "kernels/kernels.h"

namespace regard {
namespace {

void add_general_flags(CLI::App& command, Call& call) {
  command.option_defaults()->group(kGeneralGroup);
  command.add_flag("-q,--quiet", call.quiet, "Print no progress, notes or warnings");
  command.set_help_flag("-h,--help", "Print this help");
  command.set_version_flag(
      "--version",
      [] { return fmt::format("regard {} ({} kernels)\n", REGARD_VERSION, kernels().name); },
      "Print the version and the kernel set in use");
  add_choice(command, "--generate", {"man", "bash", "zsh", "fish"},
             "Print the manual page or a shell's completions",
             [&](const std::string& what) { call.generate = what; });
}

[[noreturn]] void refuse(const Call& call, std::string_view what) {
  fail<UsageError>("{}; see {} --help", what, full_name(*call.command));
}

// Text may start with a dash too: "-5 degrees", "- first item", "-Who is there?".
bool looks_like_flag(std::string_view argument) {
  const std::string_view name = argument.substr(0, argument.find('='));
  const std::size_t dashes = name.find_first_not_of('-');
  return (dashes == 1 || dashes == 2) && is_ascii_letter(name[dashes]) && !is_one_of(' ', name);
}

// True of "--input", "-i" and "-qi"; not of "--input=a" or "-ia", which hold their value.
bool value_follows(CLI::App& program, const std::string& flag) {
  const auto takes_value = [&](const std::string& name) {
    return std::ranges::any_of(every_command(program), [&](const CLI::App* command) {
      const CLI::Option* option = command->get_option_no_throw(name);
      return option != nullptr && option->get_expected_min() > 0;
    });
  };
  if (flag.starts_with("--")) return takes_value(flag);
  const auto needs_one = [&](char letter) { return takes_value({'-', letter}); };
  return std::ranges::find_if(flag, needs_one) == flag.end() - 1;
}

// Finds the command, and sets the words aside, since CLI11 would read "-oh no" as flags, "[Music]"
// as a list and "++" as a separator. Returns the rest as CLI11 wants it: the command's names, then
// the flags with their values, all in reverse.
Words sort_arguments(CLI::App& program, const Words& arguments, Call& call) {
  call.command = &program;
  Words names;
  Words flags;
  bool only_words = false;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& argument = *next++;
    const auto named = call.command->get_subcommands(
        [&](const CLI::App* command) { return command->get_name() == argument; });
    if (!only_words && argument == "--") {
      only_words = true;
    } else if (!only_words && looks_like_flag(argument)) {
      // CLI11 would take the next argument for the value of "--to=".
      const bool empty = argument.starts_with("--") && argument.find('=') == argument.size() - 1;
      if (empty) refuse(call, argument + " needs a value, but it is empty");
      flags.push_back(argument);
      if (next != arguments.end() && value_follows(program, argument)) flags.push_back(*next++);
    } else if (!only_words && call.words.empty() && !named.empty()) {
      call.command = named.front();
      names.push_back(argument);
    } else {
      call.words.push_back(argument);
    }
  }
  if (CLI::Option* model = call.command->get_option_no_throw("MODEL");
      model && !call.words.empty()) {
    model->add_result(call.words.front());
    call.words.erase(call.words.begin());
  }
  flags.insert(flags.begin(), names.begin(), names.end());
  return {flags.rbegin(), flags.rend()};
}

// Does what the arguments ask: a command, or one of --help, --version and --generate.
ExitStatus run_program(const Words& arguments, Terminal& terminal) {
  Call call;
  call.options.model = environment("REGARD_MODEL").value_or(call.options.model);

  // The commands inherit these settings.
  CLI::App program("An offline translator that shows its attention", "regard");
  program.require_subcommand(0, 1)->allow_extras()->group("Commands")->set_help_flag();
  program.option_defaults()->take_last()->disable_flag_override();
  add_translate_command(program, call);
  add_attention_command(program, call);
  add_explain_command(program, call);
  add_heads_command(program, call);
  add_align_command(program, call);
  add_serve_command(program, call);
  add_models_command(program, call);
  for (CLI::App* command : every_command(program)) add_general_flags(*command, call);
  lay_out_help(program);

  const auto print = [&](const std::string& text) {
    Output({}, terminal).write(text);
    return kDone;
  };
  try {
    program.parse(sort_arguments(program, arguments, call));
  } catch (const CLI::CallForHelp&) {
    return print(program.help());
  } catch (const CLI::CallForVersion& version) {
    return print(version.what());
  } catch (const CLI::ParseError& error) {
    refuse(call, error.what());
  }
  for (const std::string& extra : program.remaining(true)) refuse(call, "unknown flag " + extra);
  if (!call.words.empty() && call.command->get_option_no_throw("TEXT") == nullptr) {
    refuse(call, "unexpected argument '" + call.words.front() + "'");
  }

  if (call.quiet) terminal.be_quiet();
  if (call.generate == "man") return print(manual_page(program));
  if (!call.generate.empty()) return print(completion_script(call.generate, program));
  return call.action(call, terminal);
}

}  // namespace
}  // namespace regard

int main(int count, char** arguments) {
  using namespace regard;
  // A closed pipe and a limit on file size then arrive as errors from write().
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  // A file must never get a closed stream's number, and with it that stream's messages.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }

  Terminal terminal;
  try {
    return run_program(Words(arguments + 1, arguments + count), terminal);
  } catch (const OutputClosed&) {
    return kDone;
  } catch (const UsageError& error) {
    terminal.error(error.what());
    return kWrongCall;
  } catch (const std::bad_alloc&) {
    terminal.error(
        "out of memory; close other programs, split a large document, or try -m t5-small");
    return kFailed;
  } catch (const std::exception& error) {
    terminal.error(error.what());
    return kFailed;
  }
}
