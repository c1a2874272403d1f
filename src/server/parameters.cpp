#include "server/parameters.h"

#include <curl/curl.h>

#include <charconv>

#include "base/ascii.h"
#include "base/encoding.h"
#include "text/patterns.h"

namespace regard {
namespace {

constexpr std::size_t kMostParameters = 64;

using CurlString = std::unique_ptr<char, void (*)(void*)>;

std::string form_decoded(std::string_view encoded) {
  std::string text(encoded);
  std::ranges::replace(text, '+', ' ');
  int size = 0;
  const CurlString bytes(curl_easy_unescape(nullptr, text.c_str(), std::ssize(text), &size),
                         curl_free);
  if (!bytes) throw std::bad_alloc();
  return {bytes.get(), static_cast<std::size_t>(size)};
}

// Takes what comes before the next `separator` off the front of `rest`.
std::string_view take_until(std::string_view& rest, std::string_view separator) {
  const std::string_view part = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(rest.size(), part.size() + separator.size()));
  return part;
}

// From a header such as: form-data; name="file"; filename="a.md"
std::optional<std::string> header_parameter(std::string_view header, std::string_view wanted) {
  static const RE2 parameter(R"re(;\s*([\w*-]+)\s*=\s*(?:"((?:\\"|[^"\r])*)"|([^;\s]*)))re",
                             RE2::Latin1);
  re2::StringPiece rest = as_piece(header);
  for (std::string name, quoted, bare;
       RE2::FindAndConsume(&rest, parameter, &name, &quoted, &bare);) {
    if (ascii_lower(name) == wanted) return quoted + bare;
  }
  return std::nullopt;
}

std::string valid_text(std::string_view name, std::string_view bytes) {
  return with_context(name, [&] { return decode_side_file(bytes, "it as UTF-8"); });
}

}  // namespace

Parameters::Parameters(HttpCall& call) {
  const std::string body = std::move(call.body);
  const std::string type = ascii_lower(call.content_type);
  if (type.starts_with("multipart/form-data")) {
    read_multipart(body, call.content_type);
  } else if (body.size() > kMostTextBytes) {
    refuse_call(413, "only a file, in multipart/form-data, may be larger than {} MiB",
                kMostTextBytes >> 20);
  } else if (type.find("json") != kNowhere && !body.empty()) {
    // This bounds its depth, and the parser's time, which grows with the square of the objects.
    std::size_t containers = 0;
    const auto count_containers = [&](int, nlohmann::json::parse_event_t event, nlohmann::json&) {
      using Event = nlohmann::json::parse_event_t;
      if ((event == Event::object_start || event == Event::array_start) &&
          ++containers > kMostParameters)
        fail("the JSON has more than {} lists and objects", kMostParameters);
      return true;
    };
    values_ = nlohmann::json::parse(body, count_containers, /*allow_exceptions=*/false);
    if (!values_.is_object()) fail("the body is not a JSON object in UTF-8");
  } else if (body.starts_with('{')) {
    fail("to send JSON, add the header Content-Type: application/json");
  } else {
    read_form(body);
  }
  read_form(call.query);
}

void Parameters::add(std::string_view name, std::string_view text) {
  if (values_.size() >= kMostParameters) fail("there are more than {} parameters", kMostParameters);
  // To take only one of the two would lose a text without a word.
  const std::string valid = valid_text(name, text);
  if (*values_.emplace(name, valid).first != valid)
    fail("{} is given twice; a list needs JSON", name);
}

void Parameters::read_form(std::string_view form) {
  while (!form.empty()) {
    std::string_view field = take_until(form, "&");
    const std::string name = form_decoded(take_until(field, "="));
    add(name, form_decoded(field));
  }
}

// RFC 7578: each part has headers, a blank line and its bytes, between two lines of the boundary.
void Parameters::read_multipart(std::string_view body, std::string_view content_type) {
  constexpr std::size_t kLongestBoundary = 70;
  const std::string boundary = header_parameter(content_type, "boundary").value_or("");
  if (boundary.empty() || boundary.size() > kLongestBoundary)
    fail("the multipart body has no valid boundary");
  take_until(body, "--" + boundary);
  for (std::size_t parts = 0; !body.starts_with("--"); ++parts) {
    if (parts == kMostParameters) fail("there are more than {} parameters", kMostParameters);
    std::string_view content = take_until(body, "\r\n--" + boundary);
    if (body.empty()) fail("the multipart body is cut short");
    const std::string_view headers = take_until(content, "\r\n\r\n");
    if (headers.size() > kSmallBodyBytes)
      fail("a part of the multipart body has no end to its headers");
    const std::string name = header_parameter(headers, "name").value_or("");
    if (name != "file") {
      add(name, content);
      continue;
    }
    if (file) fail("send one file in each request");
    const std::string path =
        valid_text("the file's name", header_parameter(headers, "filename").value_or(""));
    file = {path.substr(path.find_last_of("/\\") + 1), std::string(content)};
    constexpr std::size_t kLongestName = 255;
    if (file->name.size() > kLongestName)
      fail("the file's name is longer than {} bytes", kLongestName);
  }
}

const nlohmann::json& Parameters::value(const char* name) const {
  static const nlohmann::json absent;
  const auto found = values_.find(name);
  return found == values_.end() ? absent : *found;
}

std::string Parameters::text(const char* name) const {
  const nlohmann::json& given = value(name);
  if (given.is_structured()) fail("{} must be a single value", name);
  return given.is_string() ? given.get<std::string>() : given.is_null() ? "" : given.dump();
}

std::string Parameters::required(const char* name) const {
  std::string given = text(name);
  if (given.empty()) fail("the parameter {} is missing", name);
  return given;
}

int Parameters::number(const char* name, int most) const {
  const std::string digits = text(name);
  int number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (!digits.empty() && (error != std::errc() || *end != '\0' || number < 0 || number > most))
    fail("{} must be a whole number from 0 to {}", name, most);
  return number;
}

bool Parameters::flag(const char* name) const {
  const std::string word = ascii_lower(text(name));
  if (!word.empty() && !is_listed(word, "true 1 false 0")) fail("{} must be true or false", name);
  return word == "true" || word == "1";
}

std::vector<std::string> Parameters::texts(const char* name) const {
  const nlohmann::json& given = value(name);
  if (given.empty()) fail("the parameter {} is missing", name);
  std::vector<std::string> texts;
  // A string, too, is iterated as a list of one.
  for (const nlohmann::json& item : given) {
    if (!item.is_string() || given.is_object()) fail("{} must be a text or a list of texts", name);
    texts.push_back(item.get<std::string>());
  }
  return texts;
}

std::string percent_encoded(std::string_view text) {
  const std::string bytes(text);
  const CurlString encoded(curl_easy_escape(nullptr, bytes.c_str(), std::ssize(bytes)), curl_free);
  if (!encoded) throw std::bad_alloc();
  return encoded.get();
}

}  // namespace regard
