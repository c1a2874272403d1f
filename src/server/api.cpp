#include "server/api.h"

#include <openssl/crypto.h>

#include <sstream>

#include "base/ascii.h"
#include "base/embedded.h"
#include "base/unicode.h"
#include "documents/plan.h"
#include "text/check/foreign.h"
#include "text/cldr_names.h"
#include "views/json_text.h"
#include "views/translation_json.h"
#include "views/view.h"

namespace regard {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMostUploadBytes = 32 << 20;
constexpr std::size_t kMostLines = 5000;
constexpr std::size_t kMostExplored = 500;  // characters; the page grows with their square
constexpr std::string_view kDownloadPath = "/download_file/";

HttpAnswer json_answer(const Json& value) { return {json_text(value) + '\n'}; }

auto always(HttpAnswer answer) {
  return [answer = std::move(answer)](auto&&...) { return HttpAnswer(answer); };
}

// A list's memory goes by its lines, however short they are, so long lists share one allowance.
class LinesInWork {
 public:
  LinesInWork(std::atomic<std::size_t>& total, std::span<const std::string> texts) : total_(total) {
    constexpr std::size_t kFew = 50, kMostInWork = 4 * kMostLines;
    for (const std::string& text : texts)
      lines_ += std::max<std::size_t>(1, find_lines(text).size());
    if (lines_ > kMostLines)
      refuse_call(413, "q has more than the limit of {} texts and lines; split it", kMostLines);
    if (lines_ <= kFew) lines_ = 0;
    if ((total_ += lines_) <= kMostInWork || lines_ == 0) return;
    total_ -= lines_;
    refuse_call(429, "the server is busy with other long lists; try again");
  }
  ~LinesInWork() { total_ -= lines_; }

 private:
  std::atomic<std::size_t>& total_;
  std::size_t lines_ = 0;
};

// Enough of the texts to tell their language by.
std::string sample_of(std::span<const std::string> texts) {
  constexpr std::size_t kEnough = 4000;
  std::string sample;
  for (auto text = texts.begin(); text != texts.end() && sample.size() < kEnough; ++text)
    sample.append(*text, 0, character_boundary(*text, std::min(text->size(), kEnough))) += '\n';
  return sample;
}

// The same for the words of documents. One that cannot be read gives none; translating reports it.
std::string sample_of(std::span<const std::string> contents, const Format& format) {
  std::vector<std::string> texts;
  for (const std::string& content : contents) {
    error_of([&] {
      const auto document =
          format.read(format.is_binary ? content : format.decode(content, "it"), {"en", "fr"});
      for (const Source& segment : document->segments()) texts.push_back(segment.text);
    });
  }
  return sample_of(texts);
}

// "guide.fr.md" for "guide.md" and for "guide.en.md".
std::string translated_name(const fs::path& name, const Translator& translator) {
  fs::path stem = name.stem();
  if (stem.extension() == '.' + translator.source_language()) stem = stem.stem();
  const std::string extension = name.extension() == ".pot" ? ".po" : name.extension();
  return fmt::format("{}.{}{}", stem.string(), translator.target_language(), extension);
}

Json guess_json(std::string_view text, const std::string& likeliest) {
  const LanguageGuess guess = guess_language(text, LanguageRules::of(likeliest));
  return {{"confidence", static_cast<double>(guess.percent)}, {"language", guess.code}};
}

std::string tag_of(const Parameters& parameters, const char* name) {
  const std::string given = parameters.required(name);
  const std::optional<std::string> tag = language_tag(given);
  if (!tag) fail("{} must be a language's code, such as fr; /languages lists them", name);
  return *tag;
}

std::optional<Formality> formality_of(const Parameters& parameters) {
  const std::string name = parameters.text("formality");
  if (name.empty()) return std::nullopt;
  if (!is_listed(name, "formal informal")) fail("formality must be formal or informal");
  return name == "formal" ? Formality::formal : Formality::informal;
}

// A translation to read in place of the model's own.
std::optional<std::string> given_translation(const Parameters& parameters) {
  const std::string text = parameters.text("translation");
  return text.empty() ? std::nullopt : std::optional(text);
}

// An object for each text.
std::vector<Json> translate_html(const Translator& translator, std::vector<std::string> pages,
                                 const std::stop_token& stop) {
  std::vector<Json> results;
  for (const TranslatedDocument& page :
       translate_documents(translator, std::move(pages), "html", stop)) {
    results.push_back({{"translatedText", page.content},
                       {"alternatives", Json::array()},
                       {"warnings", warnings_json(page)}});
  }
  return results;
}

std::vector<Json> translate_plain(const Translator& translator, std::span<const std::string> texts,
                                  const Parameters& parameters, const std::stop_token& stop) {
  const bool aligned = parameters.flag("alignment");
  const std::optional<std::string> given = given_translation(parameters);
  if (given && texts.size() > 1) fail("translation goes with one text, not with a list");
  const auto breaks = aligned ? std::optional(WordBreaks::punctuation) : std::nullopt;
  std::vector<Json> results;
  for (const Translation& translation :
       given ? std::vector{translate_aligned(translator, texts.front(), given, stop)}
             : translator.translate_by_line(texts, breaks, stop)) {
    results.push_back({{"translatedText", translation.text},
                       {"alternatives", translation.alternatives},
                       {"confidence", rounded_confidence(translation)},
                       {"warnings", warnings_json(translation)}});
    if (aligned) results.back()["alignment"] = alignment_json(translation);
  }
  return results;
}

Route page_route(std::string path, const EmbeddedFile* file, const char* type) {
  // Nothing but the server's own files may run or load, and no other site may frame the page.
  constexpr const char* kPolicy =
      "default-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors "
      "'none'";
  const HttpAnswer answer{std::string(file->content),
                          fmt::format("text/{}; charset=utf-8", type),
                          {{"Content-Security-Policy", kPolicy}}};
  return {"GET", std::move(path), always(answer)};
}

}  // namespace

std::vector<Route> Api::routes() {
  const auto page_file = [](const char* name) {
    return server_files().find(fmt::format("src/server/page/{}", name));
  };
  return {
      {"POST", "/translate", std::bind_front(&Api::translate, this), Effort::small, kMostTextBytes},
      {"POST", "/detect", [this](HttpCall call, auto&) { return detect(std::move(call)); },
       Effort::small, kMostTextBytes},
      {"POST", "/translate_file", std::bind_front(&Api::translate_file, this), Effort::large,
       kMostUploadBytes},
      {.method = "GET",
       .path = fmt::format("{}*", kDownloadPath),
       .answer = [this](const HttpCall& call, auto&) { return download_file(call); },
       .ends_earlier_call = true},
      {"POST", "/attention", std::bind_front(&Api::explore, this), Effort::large},
      {"POST", "/suggest",
       [](auto&&...) -> HttpAnswer { refuse_call(403, "this server keeps no suggestions"); }},
      {"GET", "/languages", always(languages())},
      {"GET", "/frontend/settings", always(settings())},
      {"GET", "/health", always(json_answer({{"status", "ok"}}))},
      page_route("/", page_file("index.html"), "html"),
      page_route("/page.js", page_file("page.js"), "javascript"),
      page_route("/page.css", page_file("page.css"), "css"),
      page_route("/theme.css", views_files().find("src/views/explorer/theme.css"), "css"),
  };
}

Parameters Api::authorised(HttpCall& call) const {
  Parameters parameters(call);
  const auto is_key = [&](std::string_view given) {
    return given.size() == key_.size() &&
           CRYPTO_memcmp(given.data(), key_.data(), key_.size()) == 0;
  };
  constexpr std::string_view kBearer = "bearer ";
  const bool has_bearer = ascii_lower(call.authorization).starts_with(kBearer);
  if (!key_.empty() && !is_key(parameters.text("api_key")) &&
      !(has_bearer && is_key(call.authorization.substr(kBearer.size()))))
    refuse_call(403, "the API key is missing or wrong");
  return parameters;
}

Translator Api::translator_for(const Parameters& parameters, std::string_view text,
                               int alternatives) {
  const std::string to = tag_of(parameters, "target");
  const std::string from = parameters.text("source") == "auto" ? "" : tag_of(parameters, "source");
  std::optional<std::size_t> direction = translators_.find(from, to);
  if (!direction) {
    fail("this server does not translate{} to {}; /languages lists what it does",
         from.empty() ? "" : " from " + from, to);
  }
  // Text in a language that no model reads goes to the likeliest, which copies it with a warning.
  if (from.empty()) {
    const LanguageRules& likeliest = LanguageRules::of(translators_.directions()[*direction].from);
    direction = translators_.find(guess_language(text, likeliest).code, to).value_or(*direction);
  }
  return translators_.get(*direction, formality_of(parameters), alternatives);
}

HttpAnswer Api::translate(HttpCall call, const std::stop_token& stop) {
  const Parameters parameters = authorised(call);
  std::vector<std::string> texts = parameters.texts("q");
  const LinesInWork allowance(lines_in_work_, texts);
  const std::string format = parameters.text("format");
  if (!format.empty() && !is_listed(format, "text html")) fail("format must be text or html");
  const int alternatives = parameters.number("alternatives", kMostAlternatives);
  const bool detects = parameters.text("source") == "auto";
  const std::string sample =
      detects && format == "html" ? sample_of(texts, required_format(format)) : sample_of(texts);
  const Translator translator =
      translator_for(parameters, sample, format == "html" ? 0 : alternatives);
  const Json guess = detects ? guess_json(sample, translator.source_language()) : Json();

  // For a list, each field is a list.
  Json answer;
  for (Json& result : format == "html" ? translate_html(translator, std::move(texts), stop)
                                       : translate_plain(translator, texts, parameters, stop)) {
    if (alternatives == 0) result.erase("alternatives");
    if (!guess.is_null()) result["detectedLanguage"] = guess;
    if (!parameters.is_list("q")) return json_answer(result);
    for (const auto& field : result.items())
      answer[field.key()].push_back(std::move(field.value()));
  }
  return json_answer(answer);
}

HttpAnswer Api::translate_file(HttpCall call, const std::stop_token& stop) {
  Parameters parameters = authorised(call);
  if (!parameters.file || parameters.file->name.empty())
    fail("the parameter file is missing; send it with its name, as multipart/form-data");
  Upload& file = *parameters.file;
  const std::string named = parameters.text("format");
  const Format& format = required_format(named.empty() ? format_of_file(file.name) : named);
  if (const std::string encoding = parameters.text("encoding");
      !encoding.empty() && !format.is_binary)
    file.content = with_context(file.name, [&] { return decode_text(file.content, encoding); });
  const Translator translator = translator_for(
      parameters, parameters.text("source") == "auto" ? sample_of({&file.content, 1}, format) : "");
  downloads_.check_room();
  TranslatedDocument document = with_context(file.name, [&] {
    return translate_document(translator, std::move(file.content), format.name, stop);
  });

  const std::string name = translated_name(file.name, translator);
  const std::string ticket = downloads_.add({name, std::move(document.content)});
  const std::string url =
      fmt::format("{}{}{}.{}", call.base_url, kDownloadPath, ticket, percent_encoded(name));
  return json_answer({{"translatedFileUrl", url}, {"warnings", warnings_json(document)}});
}

HttpAnswer Api::download_file(const HttpCall& call) {
  const Range ticket{kDownloadPath.size(), skip_until(call.path, 0, ".")};
  std::optional<Upload> file = downloads_.take(std::string(ticket.of(call.path)));
  if (!file) refuse_call(404, "a translated file can be fetched once, within five minutes");
  const std::string name = percent_encoded(file->name);
  return {std::move(file->content),
          "application/octet-stream",
          {{"Content-Disposition",
            fmt::format("attachment; filename=\"{0}\"; filename*=UTF-8''{0}", name)}}};
}

HttpAnswer Api::detect(HttpCall call) const {
  const std::string sample = sample_of(authorised(call).texts("q"));
  return json_answer(Json::array({guess_json(sample, translators_.directions().front().from)}));
}

HttpAnswer Api::explore(HttpCall call, const std::stop_token& stop) {
  const Parameters parameters = authorised(call);
  const std::string text = parameters.required("q");
  const std::optional<std::string> given = given_translation(parameters);
  if (std::max(count_characters(text), count_characters(given.value_or(""))) > kMostExplored)
    refuse_call(413, "the explorer takes at most {} characters; choose one sentence",
                kMostExplored);
  return {explorer_page(translator_for(parameters, text), text, given, stop),
          "text/html; charset=utf-8"};
}

// Clients take the list for all the languages there are, so it has those that are only written too.
HttpAnswer Api::languages() const {
  Json list = Json::array();
  const auto entry_of = [&](const std::string& code) -> Json& {
    const auto found =
        std::ranges::find_if(list, [&](const Json& entry) { return entry["code"] == code; });
    if (found != list.end()) return *found;
    return list.emplace_back(Json{{"code", code},
                                  {"name", english_name(code)},
                                  {"targets", Json::array()},
                                  {"formality", Json::array()}});
  };
  for (const auto& [from, to, has_formality] : translators_.directions()) {
    entry_of(from)["targets"].push_back(to);
    if (has_formality) entry_of(from)["formality"].push_back(to);
    entry_of(to);
  }
  return json_answer(list);
}

HttpAnswer Api::settings() const {
  std::vector<std::string> extensions;
  for (const Format& format : all_formats()) {
    std::istringstream listed{std::string(format.extensions)};
    for (std::string extension; listed >> extension;) extensions.push_back(extension);
  }
  const auto language = [](const std::string& code) -> Json {
    return {{"code", code}, {"name", english_name(code)}};
  };
  const Direction& first = translators_.directions().front();
  return json_answer(
      {{"charLimit", -1},
       {"frontendTimeout", 150},
       {"apiKeys", !key_.empty()},
       {"keyRequired", !key_.empty()},
       {"formality", translators_.usual_formality() == Formality::informal ? "informal" : "formal"},
       {"suggestions", false},
       {"filesTranslation", true},
       {"supportedFilesFormat", extensions},
       {"language", {{"source", language(first.from)}, {"target", language(first.to)}}}});
}

}  // namespace regard
