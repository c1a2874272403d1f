// Completion scripts for three shells, made from the commands and flags that CLI11 knows.
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/command.h"
#include "store/catalogue.h"

namespace regard {
namespace {

// What may be typed at one place.
struct Offer {
  Words words;
  bool files = false;
};

// A command as the shell sees it. The scripts find its path by following the words typed so far.
struct Place {
  std::string path;  // such as "regard models pull"
  std::vector<const CLI::Option*> flags;
  Offer offer;
};

// By what the help calls the value; see add_value().
Offer offer_of(const CLI::Option& option) {
  const std::string& value = option.get_option_text();
  if (const std::string type = option.get_type_name(); type.find('|') != std::string::npos)
    return {CLI::detail::split(type, '|')};
  Offer offer{
      {}, value == "MODEL" || value == "PATH" || value == "FOLDER" || value.starts_with("FILE")};
  if (value == "MODEL") {
    for (const NamedModel& model : catalogue()) offer.words.push_back(model.name);
  }
  return offer;
}

Place place_of(const CLI::App& command) {
  const CLI::Option* model = command.get_option_no_throw("MODEL");
  Offer offer = model == nullptr ? Offer{} : offer_of(*model);
  for (const CLI::App* inner : commands_of(command)) offer.words.push_back(inner->get_name());
  return {full_name(command), flags_of(command), offer};
}

bool takes_value(const CLI::Option& flag) { return !flag.get_option_text().empty(); }

Words names_of(const CLI::Option& flag) {
  if (flag.get_snames().empty()) return {flag.get_name()};
  return {"-" + flag.get_snames().front(), flag.get_name()};
}

// Quotes, brackets and colons mean something to the shells, and a hint can do without them.
std::string hint_of(const CLI::Option& flag) {
  const std::string& help = flag.get_description();
  std::string hint = help.substr(0, help.find(" (default:"));
  std::erase_if(
      hint, [](char c) { return std::string_view("'\"\\[]:").find(c) != std::string_view::npos; });
  return hint;
}

std::string quoted_paths(const std::vector<Place>& places, std::string_view separator) {
  Words paths;
  for (const Place& place : places) paths.push_back("'" + place.path + "'");
  return fmt::format("{}", fmt::join(paths, separator));
}

std::string bash_script(const std::vector<Place>& places) {
  const auto assign = [](const Offer& offer) {
    return fmt::format("words='{}' files={}", joined(offer.words), offer.files);
  };
  std::string cases;
  for (const Place& place : places) {
    Words names;
    for (const CLI::Option* flag : place.flags) {
      for (const std::string& name : names_of(*flag)) {
        names.push_back(name);
        if (!takes_value(*flag)) continue;
        cases +=
            fmt::format("    '{} {} '*) {} ;;\n", place.path + ":", name, assign(offer_of(*flag)));
      }
    }
    cases += fmt::format("    '{0}: '*' -'*) {1} ;;\n    '{0}: '*) {2} ;;\n", place.path,
                         assign({names}), assign(place.offer));
  }
  return fmt::format(R"(_regard() {{
  local place=regard word words files=false IFS=$' \t\n'
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$place $word" in {}) place="$place $word" ;; esac
  done
  case "$place: $3 $2" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2"; if $files; then compgen -f -- "$2"; fi)
}}
complete -o filenames -F _regard regard
)",
                     quoted_paths(places, "|"), cases);
}

std::string zsh_script(const std::vector<Place>& places) {
  const auto action = [](const Offer& offer) -> std::string {
    if (!offer.files) return offer.words.empty() ? " " : "(" + joined(offer.words) + ")";
    return offer.words.empty() ? "_files" : "{compadd " + joined(offer.words) + "; _files}";
  };
  std::string cases;
  for (const Place& place : places) {
    cases += fmt::format("  '{}') _arguments -S \\\n", place.path);
    for (const CLI::Option* flag : place.flags) {
      const std::string value = !takes_value(*flag) ? ""
                                                    : fmt::format(":{}:{}", flag->get_option_text(),
                                                                  action(offer_of(*flag)));
      for (const std::string& name : names_of(*flag)) {
        cases += fmt::format("    '*{}[{}]{}' \\\n", name, hint_of(*flag), value);
      }
    }
    cases += fmt::format("    '*:argument:{}' ;;\n", action(place.offer));
  }
  return fmt::format(R"(#compdef regard
local place=regard word
for word in "${{(@)words[2,CURRENT-1]}}"; do
  case "$place $word" in {}) place="$place $word" ;; esac
done
case $place in
{}esac
)",
                     quoted_paths(places, "|"), cases);
}

std::string fish_script(const std::vector<Place>& places) {
  const auto options = [](const Offer& offer) {
    return fmt::format("{} -a '{}'", offer.files ? "-F" : "-f", joined(offer.words));
  };
  std::string lines;
  for (const Place& place : places) {
    const std::string start =
        fmt::format(R"(complete -c regard -n '__regard_is_at "{}"')", place.path);
    lines += fmt::format("{} {}\n", start, options(place.offer));
    for (const CLI::Option* flag : place.flags) {
      lines +=
          fmt::format("{}{} -l {}{} -d '{}'\n", start,
                      flag->get_snames().empty() ? "" : " -s " + flag->get_snames().front(),
                      flag->get_lnames().front(),
                      !takes_value(*flag) ? "" : " -r " + options(offer_of(*flag)), hint_of(*flag));
    }
  }
  return fmt::format(R"(function __regard_is_at
    set -l place regard
    for word in (commandline -opc)[2..]
        contains -- "$place $word" {}; and set place "$place $word"
    end
    test "$place" = "$argv[1]"
end
{})",
                     quoted_paths(places, " "), lines);
}

}  // namespace

std::string completion_script(std::string_view shell, CLI::App& program) {
  std::vector<Place> places;
  for (const CLI::App* command : every_command(program)) places.push_back(place_of(*command));
  if (shell == "bash") return bash_script(places);
  return shell == "zsh" ? zsh_script(places) : fish_script(places);
}

}  // namespace regard
