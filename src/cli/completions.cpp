#include "cli/completions.h"

#include <fmt/format.h>

#include <algorithm>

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
  std::vector<Flag> flags;
  Offer offer;
};

Offer offer_of(Suggest suggest, Words choices) {
  if (suggest == Suggest::models) {
    for (const NamedModel& model : catalogue()) choices.push_back(model.name);
  }
  return {std::move(choices), suggest != Suggest::nothing};
}

void add_places(const std::string& path, const Command& command, std::span<const Flag> common,
                std::vector<Place>& places) {
  // With no command named, the first one's flags apply.
  Place place{path, places.empty() ? command.commands.front().flags : command.flags,
              offer_of(command.suggest, {})};
  place.flags.insert(place.flags.end(), common.begin(), common.end());
  for (const Command& inner : command.commands) place.offer.words.push_back(inner.name);
  places.push_back(std::move(place));
  for (const Command& inner : command.commands)
    add_places(path + " " + inner.name, inner, common, places);
}

Words names_of(const Flag& flag) {
  if (flag.short_name().empty()) return {flag.long_name()};
  return {flag.short_name(), flag.long_name()};
}

// Quotes, brackets and colons mean something to the shells, and a hint can do without them.
std::string hint_of(const Flag& flag) {
  std::string hint = flag.help.substr(0, flag.help.find(" (default:"));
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
    for (const Flag& flag : place.flags) {
      for (const std::string& name : names_of(flag)) {
        names.push_back(name);
        if (flag.value.empty()) continue;
        cases += fmt::format("    '{} {} '*) {} ;;\n", place.path + ":", name,
                             assign(offer_of(flag.suggest, flag.choices)));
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
    for (const Flag& flag : place.flags) {
      const std::string value =
          flag.value.empty()
              ? ""
              : fmt::format(":{}:{}", flag.value, action(offer_of(flag.suggest, flag.choices)));
      for (const std::string& name : names_of(flag)) {
        cases += fmt::format("    '*{}[{}]{}' \\\n", name, hint_of(flag), value);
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
    for (const Flag& flag : place.flags) {
      lines += fmt::format(
          "{}{} -l {}{} -d '{}'\n", start,
          flag.short_name().empty() ? "" : " -s " + flag.short_name().substr(1),
          flag.long_name().substr(2),
          flag.value.empty() ? "" : " -r " + options(offer_of(flag.suggest, flag.choices)),
          hint_of(flag));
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

std::string completion_script(std::string_view shell, const Command& program,
                              std::span<const Flag> common) {
  std::vector<Place> places;
  add_places(program.name, program, common, places);
  if (shell == "bash") return bash_script(places);
  return shell == "zsh" ? zsh_script(places) : fish_script(places);
}

}  // namespace regard
