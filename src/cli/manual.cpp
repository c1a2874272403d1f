#include "cli/manual.h"

#include <fmt/core.h>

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

Entries entries_of(std::span<const Flag> flags) {
  Entries entries;
  for (const Flag& flag : flags) {
    const std::string prefix = flag.short_name().empty() ? "" : flag.short_name() + ", ";
    const std::string value = flag.value.empty() ? "" : " " + flag.value;
    entries.push_back({fmt::format("{}{}{}", prefix, flag.long_name(), value), flag.help});
  }
  return entries;
}

std::string usage_of(const std::string& name, const Command& command) {
  if (!command.commands.empty()) return name + " COMMAND";
  return fmt::format("{}{}{}", name, command.words.empty() ? "" : " ", command.words);
}

// Two columns, with the second wrapped to fit 80.
std::string help_table(std::string_view title, const Entries& entries) {
  constexpr std::size_t kIndent = 24;
  constexpr std::size_t kRoom = 79 - kIndent;
  if (entries.empty()) return "";
  std::string text = fmt::format("\n{}:\n", title);
  for (const Entry& entry : entries) {
    text += fmt::format("  {:<{}} ", entry.term, kIndent - 3);
    std::string_view rest = entry.meaning;
    while (rest.size() > kRoom) {
      const std::size_t space = rest.rfind(' ', kRoom);
      if (space == std::string_view::npos) break;
      text += fmt::format("{}\n{:{}}", rest.substr(0, space), "", kIndent);
      rest.remove_prefix(space + 1);
    }
    text += fmt::format("{}\n", rest);
  }
  return text;
}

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

struct ManualSections {
  std::string synopsis;
  std::string commands;
  Entries examples;

  void add(const std::string& name, const Command& command) {
    for (const Command& inner : command.commands) add(name + " " + inner.name, inner);
    for (const Example& example : command.examples) {
      examples.push_back({example.command, example.meaning});
    }
    if (!command.run) return;
    const std::string usage = roff(usage_of(name, command));
    synopsis += fmt::format("{} [FLAGS]\n.br\n", usage);
    commands += fmt::format(".SS {}\n{}.\n{}", usage, roff(command.summary),
                            roff_table(entries_of(command.flags)));
  }
};

}  // namespace

std::string help_text(const Call& call, std::span<const Flag> common) {
  const Command& command = *call.path.back();
  // With no command named, this is the program's help as well as the default command's.
  const Command& subject = call.command_named ? command : *call.path.front();
  std::string name = call.path.front()->name;
  for (const Command* step : std::span(call.path).subspan(1)) {
    name += call.command_named ? " " + step->name : " [" + step->name + "]";
  }
  std::string text =
      fmt::format("{}.\n\nUsage: {} [FLAGS]\n", subject.summary, usage_of(name, command));
  if (!call.command_named) text += "       regard COMMAND --help\n";

  if (!command.examples.empty()) text += "\nExamples:\n";
  for (const Example& example : command.examples) {
    text += fmt::format("  {}\n      {}\n", example.command, example.meaning);
  }
  Entries commands;
  for (const Command& inner : subject.commands) commands.push_back({inner.name, inner.summary});
  text += help_table("Commands", commands) + help_table("Flags", entries_of(command.flags)) +
          help_table("Flags of every command", entries_of(common));
  if (call.command_named) return text;
  return text + help_table("Environment", environment_entries()) +
         help_table("Exit status", status_entries());
}

std::string manual_page(const Command& program, std::span<const Flag> common) {
  ManualSections sections;
  sections.add(program.name, program);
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
{}.SH EXAMPLES
{}.SH ENVIRONMENT
{}.SH EXIT STATUS
{})",
      REGARD_VERSION, roff(program.summary), sections.synopsis, sections.commands,
      roff_table(entries_of(common)), roff_table(sections.examples),
      roff_table(environment_entries()), roff_table(status_entries()));
}

}  // namespace regard
