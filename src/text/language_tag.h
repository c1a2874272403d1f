// Languages as BCP 47 tags, compared through ICU.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace regard {

inline constexpr const char* kUnknownLanguage = "und";

// "fr" for "FR" and "fra", "pt-BR" for "pt_br", "zh-Hans" for "cmn_Hans". Nothing for a name that
// is no tag, such as "French".
std::optional<std::string> language_tag(std::string_view name);

// The same, for what a user gave. An empty name and "und" give an empty one, and a name that is
// no tag is a UsageError.
std::string given_language(std::string_view name);

// Whether the tag names one language, and not several or none, as "mul" and "roa" do.
bool is_one_language(std::string_view tag);

// How well a model's language serves the one that was asked for, from worst to best.
enum class LanguageFit {
  none,
  other_script,  // zh-Hans for zh-TW
  language,      // sr-Latn for sr, which asks for no script
  script,        // fr-BE for fr-CA
  general,       // fr for fr-CA
  region,        // pt for pt-BR, the region that it usually means
  exact,
};
LanguageFit language_fit(const std::string& asked, const std::string& offered);

// The same for a pair of languages. One that is not asked for, or not known, fits any.
struct DirectionFit {
  bool serves =
      false;  // a model reads any script of its language, but must write the one asked for
  LanguageFit writing{};
  LanguageFit reading{};
  friend auto operator<=>(const DirectionFit&, const DirectionFit&) = default;
};
DirectionFit direction_fit(const std::string& asked_from, const std::string& asked_to,
                           const std::string& from, const std::string& to);

// "fr-FR" for "fr": office programs choose a dictionary by language and region.
std::string with_region(const std::string& language);

// "pt_BR", as gettext and Flutter write it.
std::string with_underscores(std::string tag);

}  // namespace regard
