#include "cli/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>

#include "base/error.h"

namespace regard {
namespace {

// Text may start with a dash too: "-5 degrees", "- first item", "-Who is there?".
bool looks_like_flag(std::string_view argument) {
  const std::string_view name = argument.substr(0, argument.find('='));
  const std::size_t dashes = name.find_first_not_of('-');
  return (dashes == 1 || dashes == 2) &&
         std::isalpha(static_cast<unsigned char>(name[dashes])) != 0 &&
         name.find(' ') == std::string_view::npos;
}

bool takes_value(const Command& command, std::span<const Flag> flags, std::string_view name) {
  const auto is_it = [&](const Flag& flag) {
    return !flag.value.empty() && (name == flag.long_name() || name == flag.short_name());
  };
  return std::ranges::any_of(flags, is_it) ||
         std::ranges::any_of(command.commands, [&](const Command& inner) {
           return takes_value(inner, inner.flags, name);
         });
}

// True of "--input", "-i" and "-qi"; not of "--input=a" or "-ia", which hold their value.
bool value_follows(const Command& program, std::span<const Flag> common,
                   std::string_view argument) {
  if (argument.starts_with("--")) return takes_value(program, common, argument);
  const auto* letter = std::ranges::find_if(argument, [&](char name) {
    return takes_value(program, common, std::string{'-', name});
  });
  return letter == &argument.back();
}

void store(const Flag& flag, const std::string& value, int& target) {
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), target);
  if (error == std::errc() && *end == '\0' && flag.least <= target && target <= flag.most) return;
  const bool bounded = flag.most < std::numeric_limits<int>::max();
  fail<UsageError>("{} takes a whole number from {}{}, not '{}'", flag.long_name(), flag.least,
                   bounded ? fmt::format(" to {}", flag.most) : "", value);
}

void store(const Flag& flag, const std::string& value, std::string& target) {
  if (!flag.choices.empty() && std::ranges::count(flag.choices, value) == 0) {
    fail<UsageError>("{} takes one of {}, not '{}'", flag.long_name(),
                     CLI::detail::join(flag.choices, ", "), value);
  }
  // An unset shell variable must not quietly mean the default.
  if (value.empty()) fail<UsageError>("{} needs a value, but it is empty", flag.long_name());
  target = value;
}

template <class Value>
void store(const Flag& flag, const std::string& value, std::optional<Value>& target) {
  store(flag, value, target.emplace());
}

void store(const Flag& flag, const std::string& value, std::vector<std::string>& target) {
  store(flag, value, target.emplace_back());
}

void store(const Flag& /*flag*/, const std::string& value, bool& target) {
  target = value == "true";
}

void add_flag(CLI::App& parser, const Flag& flag) {
  const auto take = [&flag](const CLI::results_t& values) {
    for (const std::string& value : values) {
      std::visit([&](auto* target) { store(flag, value, *target); }, flag.target);
    }
    return true;
  };
  parser.add_option(flag.names, take)
      ->expected(flag.value.empty() ? 0 : 1)
      ->take_all()
      ->disable_flag_override();
}

}  // namespace

Call parse_arguments(const Command& program, std::span<const Flag> common,
                     std::span<char* const> arguments) {
  // Words are set aside here: CLI11 would read "[Music]" as a list, and "++" as a separator.
  Call call{{&program}, {}};
  std::vector<std::string> flags;
  bool only_words = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string argument = arguments[i];
    const std::vector<Command>& commands = call.path.back()->commands;
    const auto named = std::ranges::find(commands, argument, &Command::name);
    if (!only_words && argument == "--") {
      only_words = true;
    } else if (!only_words && looks_like_flag(argument)) {
      flags.push_back(argument);
      if (!value_follows(program, common, argument)) continue;
      if (++i == arguments.size()) fail<UsageError>("{} needs a value", argument);
      flags.emplace_back(arguments[i]);
    } else if (!only_words && call.words.empty() && named != commands.end()) {
      call.path.push_back(&*named);
      call.command_named = true;
    } else {
      call.words.push_back(argument);
    }
  }
  if (!call.command_named) call.path.push_back(&program.commands.front());

  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const Flag& flag : call.path.back()->flags) add_flag(parser, flag);
  for (const Flag& flag : common) add_flag(parser, flag);
  std::ranges::reverse(flags);  // as CLI11 wants them
  try {
    parser.parse(flags);
  } catch (const CLI::ParseError& error) {
    fail<UsageError>("{}; see regard --help", error.what());
  }
  if (const std::vector<std::string> unknown = parser.remaining(); !unknown.empty()) {
    fail<UsageError>("unknown flag {}; see regard {}--help", unknown.front(),
                     call.command_named ? call.path[1]->name + " " : "");
  }
  return call;
}

}  // namespace regard
