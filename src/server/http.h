// HTTP as the API sees it: a request, a response, and a table of routes from one to the other.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/error.h"

namespace regard {

struct HttpCall {
  std::string path;
  std::string query;  // still percent-encoded
  std::string content_type;
  std::string authorization;
  std::string base_url;  // by which the client knows this server, as in "http://localhost:5000"
  std::string body;
};

using Headers = std::vector<std::pair<std::string, std::string>>;

struct HttpAnswer {
  std::string body;
  std::string content_type = "application/json";
  Headers headers{};
  int status = 200;
};

// Any other Error is the fault of what was sent, and is answered with 400.
class Refusal : public Error {
 public:
  Refusal(int given_status, const std::string& message) : Error(message), status(given_status) {}
  int status;
};

template <class... Args>
[[noreturn]] void refuse_call(int status, fmt::format_string<Args...> message, Args&&... args) {
  throw Refusal(status, fmt::format(message, std::forward<Args>(args)...));
}

// A body up to this size is no burden. A request with a larger one counts as `large`.
inline constexpr std::size_t kSmallBodyBytes = 64 << 10;

// Each kind has its own places, so that documents cannot crowd out sentences.
enum class Effort {
  none,   // answered at once on the network's thread, even under overload
  small,  // these two get a thread, which may wait for the model
  large,
};

struct Route {
  std::string_view method;
  std::string path;  // a star at its end stands for any name
  // The token is stopped if the client leaves.
  std::function<HttpAnswer(HttpCall, const std::stop_token&)> answer;
  Effort effort = Effort::none;
  std::size_t most_bytes = kSmallBodyBytes;
  bool ends_earlier_call = false;  // so it is still served while the server stops
};

}  // namespace regard
