// An HTTP server for a table of routes. One thread does all the reading and writing, so a slow or
// idle client costs no thread. Only a request that has arrived whole gets one.
#pragma once

#include <chrono>
#include <memory>

#include "server/gate.h"
#include "server/http.h"

namespace regard {

struct ServerLimits {
  std::size_t connections = 512;
  std::size_t small_calls = 128;  // being answered at once
  std::size_t large_calls = 4;
  std::size_t header_bytes = 64 << 10;  // some clients put their text in the address
  std::chrono::milliseconds header_time = std::chrono::seconds(15);  // idle time included
  std::chrono::milliseconds body_time = std::chrono::seconds(60);    // to send or to receive one
};

class Server {
 public:
  // Takes the address, but answers nobody yet. Port 0 stands for any that is free.
  Server(const std::string& host, int port, Gate gate, const ServerLimits& limits = {});
  ~Server();

  static bool is_loopback(const std::string& host);
  std::string url() const;

  // Serves until SIGTERM or SIGINT. It then refuses new work, and returns when no request is open
  // and `awaits_a_client` is false. A second signal cancels the open requests.
  void run(std::vector<Route> routes, const std::function<void()>& on_ready,
           const std::function<bool()>& awaits_a_client);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace regard
