// Boost's networking, and what a server's connections share.
#pragma once

// clang-format off
#include <utility>  // Asio 1.74 uses it, and does not include it
#include <boost/asio.hpp>
// clang-format on

#include "server/server.h"

namespace regard {

namespace asio = boost::asio;
using Socket = asio::ip::tcp::socket;
using NetworkError = boost::system::error_code;

// For an operation that is to set `error`, and not to throw.
inline auto noting(NetworkError& error) { return asio::redirect_error(asio::use_awaitable, error); }

// Counts itself in `count` for as long as it lives.
class Place {
 public:
  explicit Place(std::size_t& count) : count_(++count) {}
  Place(const Place&) = delete;
  ~Place() { --count_; }

 private:
  std::size_t& count_;
};

// Only the network's thread uses it, so it needs no lock.
struct Service {
  Gate gate;
  ServerLimits limits;
  std::vector<Route> routes{};
  std::size_t connections = 0;
  std::size_t open_calls = 0;     // from a request's headers to the end of its answer
  std::size_t working_calls = 0;  // that have a thread
  std::size_t small_calls = 0;
  std::size_t large_calls = 0;
  bool stopping = false;
  std::stop_source abort{};
};

// In connection.cpp: answers a client's requests, one after another, until it leaves.
asio::awaitable<void> serve_connection(Socket socket, Service& service, asio::thread_pool& workers);

}  // namespace regard
