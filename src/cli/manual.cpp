// What the commands say of themselves: the layout of --help, and the manual page.
#include <fmt/format.h>

#include <CLI/Formatter.hpp>

#include "cli/command.h"

namespace regard {
namespace {

struct Entry {
  std::string term;
  std::string meaning;
};
using Entries = std::vector<Entry>;

Entries environment_entries() {
  return {
      {"REGARD_MODEL", "The model to use when -m is not given"},
      {"REGARD_CACHE", "Where models are kept (default: regard under the XDG cache folder)"},
      {"REGARD_API_KEY", "The key that requests to regard serve must bring"},
      {"REGARD_ISA", "Force a kernel set: portable, avx2, avxvnni, avx512vnni or neon"},
      {"NO_COLOR", "Draw heat maps without colour"},
      {"HF_*", "Hugging Face's settings, such as HF_TOKEN, HF_ENDPOINT and HF_HUB_OFFLINE"},
  };
}

Entries status_entries() {
  return {{"0", "Done"},
          {"1", "Something failed or, with --strict, a translation was flagged"},
          {"2", "The call was wrong"}};
}

Entry entry_of(const CLI::Option& flag) {
  const std::string letter = flag.get_snames().empty() ? "" : "-" + flag.get_snames()[0] + ", ";
  const std::string value = flag.get_option_text().empty() ? "" : " " + flag.get_option_text();
  return {letter + flag.get_name() + value, flag.get_description()};
}

// Two columns, with the second wrapped to fit 80. A long term gets a line of its own.
std::string help_row(const Entry& entry) {
  constexpr int kIndent = 24;
  std::string row = "  " + entry.term;
  row = row.size() < kIndent ? padded_right(row, kIndent) : row + '\n' + std::string(kIndent, ' ');
  for (const char byte : wrapped(entry.meaning, 79 - kIndent)) {
    if (row.back() == '\n') row.append(kIndent, ' ');
    row += byte;
  }
  return row;
}

// CLI11's own layout, with the rows above.
class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() {
    label("OPTIONS", "FLAGS");
    label("SUBCOMMAND", "COMMAND");
  }

  std::string make_option(const CLI::Option* flag, bool /*is_positional*/) const override {
    return help_row(entry_of(*flag));
  }
  std::string make_subcommand(const CLI::App* command) const override {
    return help_row({command->get_name(), command->get_description()});
  }
  // The usage line is all that is said of TEXT and MODEL.
  std::string make_positionals(const CLI::App* /*command*/) const override { return ""; }
  std::string make_option_usage(const CLI::Option* words) const override {
    return words->get_required() ? words->get_name() : "[" + words->get_name() + "...]";
  }
};

std::string roff(std::string_view text) {
  std::string escaped = "\\&";  // so that a leading dot is no request
  for (const char character : text) {
    if (character == '\\') {
      escaped += "\\e";
    } else if (character == '-') {
      escaped += "\\-";
    } else if (character == '\'') {
      escaped += "\\(aq";
    } else {
      escaped += character;
    }
  }
  return escaped;
}

std::string roff_table(const Entries& entries) {
  std::string text;
  for (const Entry& entry : entries) {
    text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(entry.term), roff(entry.meaning));
  }
  return text;
}

Entries flag_entries(const CLI::App& command, bool general) {
  Entries entries;
  for (const CLI::Option* flag : flags_of(command)) {
    if ((flag->get_group() == kGeneralGroup) == general) entries.push_back(entry_of(*flag));
  }
  return entries;
}

}  // namespace

void lay_out_help(CLI::App& program) {
  for (CLI::App* command : every_command(program))
    command->formatter(std::make_shared<HelpFormatter>());
  std::string footer = program.get_footer() + "\n\nEnvironment:\n";
  for (const Entry& entry : environment_entries()) footer += help_row(entry);
  footer += "\nExit status:\n";
  for (const Entry& entry : status_entries()) footer += help_row(entry);
  footer.pop_back();
  program.footer(footer);
}

std::string manual_page(CLI::App& program) {
  std::string synopsis;
  std::string commands;
  for (const CLI::App* command : every_command(program)) {
    if (command == &program) continue;
    std::string usage = full_name(*command);
    for (const CLI::Option* words : command->get_options(&CLI::Option::get_positional)) {
      usage += " " + HelpFormatter().make_option_usage(words);
    }
    if (commands_of(*command).empty()) synopsis += roff(usage) + " [FLAGS]\n.br\n";
    commands += fmt::format(".SS {}\n{}.\n{}.PP\n.nf\n{}\n.fi\n", roff(usage),
                            roff(command->get_description()),
                            roff_table(flag_entries(*command, false)), roff(command->get_footer()));
  }
  return fmt::format(
      R"(.TH REGARD 1 "" "regard {}" "User Commands"
.nh
.ad l
.SH NAME
regard \- {}
.SH SYNOPSIS
{}.SH DESCRIPTION
.B regard
translates text and documents with a small transformer on this machine's processor.
A model is downloaded on first use; after that no network is needed, and text never leaves the machine.
With no command it translates.
Results go to standard output, progress and warnings to standard error.
.SH COMMANDS
{}.SH FLAGS OF EVERY COMMAND
{}.SH ENVIRONMENT
{}.SH EXIT STATUS
{})",
      REGARD_VERSION, roff(program.get_description()), synopsis, commands,
      roff_table(flag_entries(program, true)), roff_table(environment_entries()),
      roff_table(status_entries()));
}

}  // namespace regard
