// Who may talk to the server. A web page can make its visitor's browser call any address, and can
// point its own name at this machine, so both the Origin and the Host of a request are checked.
#pragma once

#include <string>
#include <vector>

namespace regard {

struct Gate {
  bool is_local = true;                // it listens on loopback only
  std::vector<std::string> hosts{};    // more names that this server goes by
  std::vector<std::string> origins{};  // other sites whose pages may call it

  // Each takes a header's value, and throws a Refusal.
  void check_host(std::string_view host) const;
  void check_origin(std::string_view origin, std::string_view host) const;
};

}  // namespace regard
