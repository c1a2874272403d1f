#include "server/gate.h"

#include <algorithm>
#include <boost/asio/ip/address.hpp>

#include "base/ascii.h"
#include "server/http.h"
#include "text/patterns.h"

namespace regard {
namespace {

bool is_among(std::string_view value, const std::vector<std::string>& allowed) {
  return std::ranges::any_of(
      allowed, [&](const std::string& one) { return ascii_lower(one) == ascii_lower(value); });
}

}  // namespace

// Any port will do, since a tunnel changes it.
void Gate::check_host(std::string_view host) const {
  static const RE2 name_and_port(R"((?:([\w.-]+)|\[([\da-fA-F:.]+)\])(?::\d{1,5})?)");
  std::string name, bracketed;
  if (!RE2::FullMatch(as_piece(host), name_and_port, &name, &bracketed))
    refuse_call(400, "the Host header is missing or malformed");
  name += bracketed;
  boost::system::error_code is_no_address;
  const auto address = boost::asio::ip::make_address(name, is_no_address);
  // Only a name can be pointed at this machine by somebody else.
  const bool is_ours =
      is_no_address ? ascii_lower(name) == "localhost" : !is_local || address.is_loopback();
  if (!is_ours && !is_among(name, hosts))
    refuse_call(403,
                "this server does not go by that name; if it should, start it with --allow-host {}",
                name);
}

void Gate::check_origin(std::string_view origin, std::string_view host) const {
  const std::vector<std::string> own{fmt::format("http://{}", host),
                                     fmt::format("https://{}", host)};
  if (!is_among(origin, own) && !is_among(origin, origins))
    refuse_call(403,
                "pages of other sites may not call this server, unless --allow-origin names them");
}

}  // namespace regard
