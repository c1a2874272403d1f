// One client's connection: read a request within the limits, have it answered, write the answer.
// clang-format off
#include "server/network.h"
// clang-format on

#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>

#include "base/futures.h"
#include "views/json_text.h"

namespace regard {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
using Parser = http::request_parser<http::string_body>;

HttpAnswer error_answer(int status, std::string_view message) {
  HttpAnswer answer{.body = json_text({{"error", message}}) + '\n', .status = status};
  if (status == 429 || status == 503) answer.headers.emplace_back("Retry-After", "1");
  return answer;
}

// For the exception that is being handled.
HttpAnswer answer_to_exception() {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return error_answer(refusal.status, refusal.what());
  } catch (const Cancelled& cancelled) {
    return error_answer(503, cancelled.what());
  } catch (const Error& error) {
    return error_answer(400, error.what());
  } catch (const std::bad_alloc&) {
    return error_answer(503, "the server is out of memory");
  } catch (const std::exception& error) {
    return error_answer(500, error.what());
  }
}

class Connection {
 public:
  Connection(Socket socket, Service& service, asio::thread_pool& workers)
      : stream_(std::move(socket)), service_(service), workers_(workers) {
    stream_.socket().set_option(asio::ip::tcp::no_delay(true));
  }

  // Returns whether the connection can take another request.
  asio::awaitable<bool> serve_one() {
    parser_.emplace();
    parser_->header_limit(limits_.header_bytes);
    parser_->body_limit(std::numeric_limits<std::uint64_t>::max());  // each route has its own
    stream_.expires_after(limits_.header_time);
    NetworkError error;
    if (!is_one_too_many_)
      co_await http::async_read_header(stream_, buffer_, *parser_, noting(error));
    if (error && !parser_->got_some()) co_return false;

    // What comes while the server stops is refused at once, and must not keep it from stopping.
    std::optional<Place> open;
    HttpAnswer answer;
    try {
      if (is_one_too_many_) refuse_call(503, "the server has too many connections; try again");
      check_read(error);
      check_sender();
      if (request().method() == http::verb::options) {
        answer = preflight_answer();
      } else {
        const Route& route = find_route();
        if (service_.stopping && !route.ends_earlier_call)
          refuse_call(503, "the server is stopping");
        open.emplace(service_.open_calls);
        co_await read_body(route);
        answer = co_await answer_call(route);
      }
    } catch (...) {
      answer = answer_to_exception();
    }
    const bool goes_on = parser_->is_done() && parser_->keep_alive() && !service_.stopping;
    co_await write(std::move(answer), goes_on);
    place_.reset();
    co_return goes_on;
  }

  // To close with bytes unread would reset the connection, and the client might lose its answer.
  asio::awaitable<void> linger() {
    NetworkError error;
    parser_.reset();
    stream_.socket().shutdown(Socket::shutdown_send, error);
    stream_.expires_after(std::chrono::seconds(2));
    buffer_.clear();
    while (!error)
      co_await stream_.async_read_some(buffer_.prepare(kSmallBodyBytes), noting(error));
  }

 private:
  http::request<http::string_body>& request() { return parser_->get(); }
  std::string header(const char* name) { return std::string(request()[name]); }

  std::string path() {
    const std::string target(request().target());
    return target.substr(0, target.find('?'));
  }

  void check_read(NetworkError error) const {
    if (error == beast::error::timeout) refuse_call(408, "the request came too slowly");
    if (error == http::error::header_limit || error == http::error::buffer_overflow)
      refuse_call(431, "the address and headers pass the limit of {} KiB",
                  limits_.header_bytes >> 10);
    if (error) refuse_call(400, "this is not valid HTTP: {}", error.message());
  }

  void check_sender() {
    service_.gate.check_host(header("Host"));
    if (request().count("Origin") == 0) return;
    service_.gate.check_origin(header("Origin"), header("Host"));
    allowed_origin_ = header("Origin");
  }

  static HttpAnswer preflight_answer() {
    return {"",
            "text/plain",
            {{"Access-Control-Allow-Methods", "GET, POST"},
             {"Access-Control-Allow-Headers", "Authorization, Content-Type"},
             {"Access-Control-Max-Age", "3600"}}};
  }

  const Route& find_route() {
    std::string wanted = path();
    if (wanted.starts_with("//")) wanted.erase(0, 1);  // after a base address that ends in a slash
    if (wanted.size() > 1 && wanted.ends_with('/')) wanted.pop_back();  // as Weblate writes it
    const auto route = std::ranges::find_if(service_.routes, [&](const Route& one) {
      return one.path.ends_with('*') ? wanted.starts_with(one.path.substr(0, one.path.size() - 1))
                                     : wanted == one.path;
    });
    if (route == service_.routes.end()) refuse_call(404, "there is nothing at this address");
    // HEAD is a GET whose body is dropped, which would use up a file that is given out once.
    const bool as_get = request().method() == http::verb::head && !route->ends_earlier_call;
    if ((as_get ? "GET" : std::string(request().method_string())) != route->method)
      refuse_call(405, "this address takes {} only", route->method);
    return *route;
  }

  void take_place(std::size_t& count, std::size_t most, std::string_view what) {
    if (place_) return;
    if (count >= most) refuse_call(429, "the server is busy with {} {}; try again", most, what);
    place_.emplace(count);
  }

  // A large body needs its place before it is read, which bounds the memory that all can take.
  void check_size(const Route& route) {
    const std::uint64_t size =
        std::max<std::uint64_t>(parser_->content_length().value_or(0), request().body().size());
    if (size > route.most_bytes) {
      const bool in_mebibytes = route.most_bytes >= 1 << 20;
      refuse_call(413, "the body is larger than the limit of {} {}",
                  route.most_bytes >> (in_mebibytes ? 20 : 10), in_mebibytes ? "MiB" : "KiB");
    }
    if (size > kSmallBodyBytes || route.effort == Effort::large)
      take_place(service_.large_calls, limits_.large_calls, "files and long texts");
  }

  asio::awaitable<void> read_body(const Route& route) {
    check_size(route);
    stream_.expires_after(limits_.body_time);
    if (beast::iequals(header("Expect"), "100-continue")) {
      static constexpr std::string_view kGoOn = "HTTP/1.1 100 Continue\r\n\r\n";
      co_await asio::async_write(stream_, asio::buffer(kGoOn), asio::use_awaitable);
    }
    if (place_) buffer_.reserve(kSmallBodyBytes);  // Beast reads only as much as fits
    // A client that stalls gives up its place long before its time is over.
    const auto deadline = std::chrono::steady_clock::now() + limits_.body_time;
    while (!parser_->is_done()) {
      stream_.expires_at(
          std::min(deadline, std::chrono::steady_clock::now() + limits_.body_time / 12));
      NetworkError error;
      co_await http::async_read_some(stream_, buffer_, *parser_, noting(error));
      check_read(error);
      check_size(route);
    }
  }

  HttpCall take_call() {
    const std::string target(request().target());
    const char* scheme = header("X-Forwarded-Proto") == "https" ? "https" : "http";
    return {path(),
            target.substr(std::min(target.size(), path().size() + 1)),
            header("Content-Type"),
            header("Authorization"),
            fmt::format("{}://{}", scheme, header("Host")),
            std::move(request().body())};
  }

  asio::awaitable<HttpAnswer> answer_call(const Route& route) {
    HttpCall call = take_call();
    if (route.effort == Effort::none) co_return route.answer(std::move(call), {});
    take_place(service_.small_calls, limits_.small_calls, "requests");

    const Place working(service_.working_calls);
    std::optional<StopOnExit> wanted(service_.abort.get_token());
    std::future<HttpAnswer> outcome;
    asio::steady_timer answered(stream_.get_executor(), asio::steady_timer::time_point::max());
    asio::post(workers_, [&, stop = wanted->token(), network = stream_.get_executor()] {
      auto result = outcome_of([&] { return route.answer(std::move(call), stop); });
      asio::post(network, [&, result = std::move(result)]() mutable {
        outcome = std::move(result);
        stream_.cancel();
        answered.cancel();
      });
    });
    // Only a read shows that the client has left. What it brings is the next request.
    NetworkError error;
    while (!outcome.valid() && !error && buffer_.size() < kSmallBodyBytes) {
      const auto room = buffer_.prepare(512);
      buffer_.commit(co_await stream_.socket().async_read_some(room, noting(error)));
    }
    if (error) wanted.reset();
    if (!outcome.valid()) co_await answered.async_wait(noting(error));
    co_return outcome.get();
  }

  asio::awaitable<void> write(HttpAnswer answer, bool goes_on) {
    http::response<http::string_body> response;
    response.version(request().version());
    response.result(answer.status);
    response.keep_alive(goes_on);
    response.set("Content-Type", answer.content_type);
    response.set("Cache-Control", "no-store");
    response.set("X-Content-Type-Options", "nosniff");
    if (allowed_origin_)
      response.set("Access-Control-Allow-Origin", *std::exchange(allowed_origin_, {}));
    for (const auto& [name, value] : answer.headers) response.set(name, value);
    response.content_length(answer.body.size());
    if (request().method() != http::verb::head) response.body() = std::move(answer.body);
    stream_.expires_after(limits_.body_time);
    co_await http::async_write(stream_, response, asio::use_awaitable);
  }

  beast::tcp_stream stream_;
  Service& service_;
  asio::thread_pool& workers_;
  const ServerLimits& limits_ = service_.limits;
  const bool is_one_too_many_ = service_.connections >= limits_.connections;
  const Place connected_{service_.connections};
  beast::flat_buffer buffer_{limits_.header_bytes + kSmallBodyBytes};

  // Of the current request.
  std::optional<Parser> parser_;
  std::optional<Place> place_;
  std::optional<std::string> allowed_origin_;
};

}  // namespace

// A network error ends this with an exception, which nobody needs to see.
asio::awaitable<void> serve_connection(Socket socket, Service& service,
                                       asio::thread_pool& workers) {
  Connection connection(std::move(socket), service, workers);
  for (bool goes_on = true; goes_on;) goes_on = co_await connection.serve_one();
  co_await connection.linger();
}

}  // namespace regard
