#include "server/server.h"

#include <csignal>

#include "server/network.h"

namespace regard {
namespace {

asio::ip::address address_of(const std::string& host) {
  NetworkError error;
  auto address = asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, error);
  if (error)
    fail<UsageError>("--host takes an address such as 127.0.0.1, ::1 or 0.0.0.0, not '{}'", host);
  return address;
}

asio::awaitable<void> pause(std::chrono::milliseconds time) {
  asio::steady_timer timer(co_await asio::this_coro::executor, time);
  co_await timer.async_wait(asio::use_awaitable);
}

}  // namespace

struct Server::State {
  Service service;
  asio::io_context network{1};
  asio::ip::tcp::acceptor acceptor{network};

  asio::awaitable<void> accept(asio::thread_pool& workers) {
    // Past the limit a client is told so. Well past it there is no room even for that.
    const std::size_t most = service.limits.connections + service.limits.connections / 4;
    for (;;) {
      NetworkError error;
      Socket socket = co_await acceptor.async_accept(noting(error));
      if (error) {
        co_await pause(std::chrono::milliseconds(10));  // no file descriptor is free, say
      } else if (service.connections < most) {
        asio::co_spawn(network, serve_connection(std::move(socket), service, workers),
                       asio::detached);
      }
    }
  }

  asio::awaitable<void> finish(const std::function<bool()>& awaits_a_client) {
    service.stopping = true;
    do {
      co_await pause(std::chrono::milliseconds(10));
    } while (service.abort.stop_requested() ? service.working_calls > 0
                                            : service.open_calls > 0 || awaits_a_client());
    network.stop();
  }
};

Server::Server(const std::string& host, int port, Gate gate, const ServerLimits& limits)
    : state_(new State{{std::move(gate), limits}}) {
  state_->service.gate.is_local = is_loopback(host);
  const asio::ip::tcp::endpoint endpoint(address_of(host), port);
  try {
    state_->acceptor = asio::ip::tcp::acceptor(state_->network, endpoint);
  } catch (const boost::system::system_error& error) {
    fail("cannot listen on {}, port {}: {}; --host and --port choose another", host, port,
         error.code().message());
  }
}

Server::~Server() = default;

bool Server::is_loopback(const std::string& host) { return address_of(host).is_loopback(); }

std::string Server::url() const {
  const auto endpoint = state_->acceptor.local_endpoint();
  const std::string address = endpoint.address().to_string();
  return fmt::format("http://{}:{}", endpoint.address().is_v6() ? '[' + address + ']' : address,
                     endpoint.port());
}

void Server::run(std::vector<Route> routes, const std::function<void()>& on_ready,
                 const std::function<bool()>& awaits_a_client) {
  State& state = *state_;
  state.service.routes = std::move(routes);
  asio::thread_pool workers(state.service.limits.small_calls + state.service.limits.large_calls);
  asio::signal_set signals(state.network, SIGTERM, SIGINT);
  signals.async_wait([&](NetworkError, int) {
    asio::co_spawn(state.network, state.finish(awaits_a_client), asio::detached);
    signals.async_wait([&](NetworkError, int) { state.service.abort.request_stop(); });
  });
  asio::co_spawn(state.network, state.accept(workers), [](const std::exception_ptr& error) {
    if (error) std::rethrow_exception(error);
  });
  on_ready();
  state.network.run();
}

}  // namespace regard
