#include "text/language_tag.h"

#include <unicode/locid.h>

#include <algorithm>

#include "base/ascii.h"
#include "base/error.h"
#include "text/patterns.h"

namespace regard {
namespace {

// ISO 639's codes for no one language, and those for the families that OPUS-MT has models of.
constexpr std::string_view kLanguageGroups =
    "und mul aav afa alv art bat ber bnt cau ccs cel cpf cpp cus dra euq fiu gem gmq gmw grk iir "
    "inc ine ira itc map mkh nic phi poz pqe pqw roa sal sem sit sla taw trk urj zle zls zlw";

// With the script and the region that it most likely means: zh-TW is zh-Hant-TW.
icu::Locale in_full(icu::Locale locale) {
  UErrorCode status = U_ZERO_ERROR;
  locale.addLikelySubtags(status);
  return locale;
}

// Written Norwegian is Bokmål, unless it says otherwise.
std::string_view language_of(const icu::Locale& locale) {
  const std::string_view language = locale.getLanguage();
  return language == "no" ? "nb" : language;
}

}  // namespace

std::optional<std::string> language_tag(std::string_view name) {
  // Extensions, such as the -u-nu-latn that chooses digits, say nothing that a model could use.
  static const RE2 shape(
      R"(([[:alpha:]]{2,3}(?:[-_][[:alnum:]]{2,8}){0,4})(?:-[[:alnum:]]-[\w-]+)?)");
  std::string language;
  if (!RE2::FullMatch(as_piece(name), shape, &language)) return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  auto tag = icu::Locale::createCanonical(language.c_str()).toLanguageTag<std::string>(status);
  return U_SUCCESS(status) ? std::optional(std::move(tag)) : std::nullopt;
}

std::string given_language(std::string_view name) {
  if (name.empty() || name == kUnknownLanguage) return {};
  if (std::optional<std::string> tag = language_tag(name)) return *tag;
  fail<UsageError>("'{}' is no language tag; write one such as fr, pt-BR or zh-Hans", name);
}

bool is_one_language(std::string_view tag) {
  return !tag.empty() && !is_listed(primary_language(tag), kLanguageGroups);
}

// icu::LocaleMatcher is not used: it also offers French for Breton, which its readers may know.
LanguageFit language_fit(const std::string& asked, const std::string& offered) {
  if (asked == offered) return LanguageFit::exact;
  const icu::Locale ours(asked.c_str()), theirs(offered.c_str());
  if (language_of(ours) != language_of(theirs)) return LanguageFit::none;
  const icu::Locale our_full = in_full(ours), their_full = in_full(theirs);
  if (std::string_view(our_full.getScript()) != their_full.getScript()) {
    const bool asks_for_script = *ours.getScript() != '\0' || *ours.getCountry() != '\0';
    return asks_for_script ? LanguageFit::other_script : LanguageFit::language;
  }
  if (std::string_view(our_full.getCountry()) == their_full.getCountry())
    return LanguageFit::region;
  return *theirs.getCountry() == '\0' ? LanguageFit::general : LanguageFit::script;
}

DirectionFit direction_fit(const std::string& asked_from, const std::string& asked_to,
                           const std::string& from, const std::string& to) {
  const auto fit = [](const std::string& asked, const std::string& offered) {
    return asked.empty() || offered == kUnknownLanguage ? LanguageFit::language
                                                        : language_fit(asked, offered);
  };
  const LanguageFit reading = fit(asked_from, from), writing = fit(asked_to, to);
  return {reading > LanguageFit::none && writing > LanguageFit::other_script, writing, reading};
}

std::string with_region(const std::string& language) {
  UErrorCode status = U_ZERO_ERROR;
  icu::Locale locale(language.c_str());
  // Word names the script of Serbian and the like, but tells Chinese by its region alone.
  const bool has_script = *locale.getScript() && primary_language(language) != "zh";
  const std::string script = has_script ? fmt::format("-{}", locale.getScript()) : "";
  locale.addLikelySubtags(status);
  return *locale.getCountry()
             ? fmt::format("{}{}-{}", locale.getLanguage(), script, locale.getCountry())
             : language;
}

std::string with_underscores(std::string tag) {
  std::ranges::replace(tag, '-', '_');
  return tag;
}

}  // namespace regard
