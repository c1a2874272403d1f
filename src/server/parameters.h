// A request's parameters, whether they came as JSON, a form, multipart or in the address.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "server/http.h"

namespace regard {

inline constexpr std::size_t kMostTextBytes = 1 << 20;

struct Upload {
  std::string name;  // without any folder
  std::string content;
};

// Each function throws an Error that names what is wrong. All text is valid UTF-8.
class Parameters {
 public:
  explicit Parameters(HttpCall& call);

  std::string text(const char* name) const;  // empty if it is absent
  std::string required(const char* name) const;
  int number(const char* name, int most) const;  // 0 if it is absent
  bool flag(const char* name) const;
  // One text or a list of them.
  std::vector<std::string> texts(const char* name) const;
  bool is_list(const char* name) const { return value(name).is_array(); }

  std::optional<Upload> file;

 private:
  const nlohmann::json& value(const char* name) const;
  void add(std::string_view name, std::string_view text);
  void read_form(std::string_view form);
  void read_multipart(std::string_view body, std::string_view content_type);

  nlohmann::json values_ = nlohmann::json::object();
};

std::string percent_encoded(std::string_view text);

}  // namespace regard
