#include "store/hub/hub.h"

#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <thread>

#include "base/ascii.h"
#include "base/environment.h"
#include "base/error.h"
#include "store/cache.h"

namespace regard {
namespace {

constexpr int kRetries = 5;
constexpr int kRetriesWithNoNetwork = 2;  // someone who is offline should hear so soon
constexpr long kLongestPause = 8;         // seconds
constexpr long kLongestRequestedPause = 300;
constexpr std::size_t kMostRedirects = 10;

std::optional<std::uint64_t> leading_number(std::string_view text) {
  std::uint64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc())
    return std::nullopt;
  return number;
}

std::string hub_endpoint() {
  std::string endpoint = environment("HF_ENDPOINT").value_or("https://huggingface.co");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return endpoint;
}

std::string hub_token() {
  const fs::path file = environment("HF_TOKEN_PATH").value_or(hugging_face_home() / "token");
  std::string token = environment("HF_TOKEN").value_or("");
  if (token.empty() && ::access(file.c_str(), R_OK) == 0) token = read_file(file);
  std::erase_if(token, [](char c) { return c <= ' ' || c > '~'; });
  return token;
}

long hub_timeout() {
  const auto seconds = leading_number(environment("HF_HUB_DOWNLOAD_TIMEOUT").value_or(""));
  return std::clamp<std::uint64_t>(seconds.value_or(10), 1, 86'400);
}

// Empty if the ETag is of no form that the hub uses, as some mirrors' are.
std::string checksum_in(const HttpReply& reply) {
  std::string tag =
      reply.header(reply.headers.contains("x-linked-etag") ? "x-linked-etag" : "etag");
  if (tag.starts_with("W/")) tag.erase(0, 2);
  std::erase(tag, '"');
  return is_hexadecimal(tag, 64) || is_hexadecimal(tag, 40) ? tag : "";
}

bool is_worth_retrying(const HttpReply& reply) {
  if (reply.fault != HttpReply::Fault::none) return reply.fault != HttpReply::Fault::permanent;
  // A 200 or 206 is a failure only when its body ended early.
  constexpr std::array kStatuses{200, 206, 408, 429, 500, 502, 503, 504};
  return std::ranges::find(kStatuses, reply.status) != kStatuses.end();
}

// The hub says when its rate limit ends in a header such as RateLimit: "resolvers";r=0;t=55.
std::optional<long> requested_pause(const HttpReply& reply) {
  long seconds = 0;
  const bool is_limited =
      reply.status == 429 &&
      RE2::PartialMatch(reply.header("ratelimit"), R"(;\s*t\s*=\s*(\d+))", &seconds);
  return is_limited ? seconds : reply.retry_after;
}

std::string cause_of(const HttpReply& reply) {
  if (reply.fault != HttpReply::Fault::none) return reply.fault_text;
  return reply.status < 300 ? "the reply ended early" : fmt::format("HTTP {}", reply.status);
}

}  // namespace

HubRepository::HubRepository(std::string name, std::string commit, Reporter& reporter)
    : name_(std::move(name)),
      commit_(std::move(commit)),
      reporter_(reporter),
      endpoint_(hub_endpoint()),
      origin_(origin_of(endpoint_).value_or("")),
      token_(hub_token()),
      client_(hub_timeout()) {
  if (origin_.empty()) fail("HF_ENDPOINT is not an http or https address; correct it or unset it");
}

std::optional<HubFile> HubRepository::describe(const std::string& file) {
  for (int failures = 0;; ++failures) {
    const std::vector<HttpReply> replies = follow({url_of(file)});
    const HttpReply& last = replies.back();
    const std::string code = last.header("x-error-code");
    if (last.status == 404 && (code.empty() || code == "EntryNotFound")) return std::nullopt;
    if (last.fault != HttpReply::Fault::none || (last.status != 200 && last.redirect.empty())) {
      pause_or_give_up(last, file, failures);
      continue;
    }
    // The hub's own reply has the commit and the checksum; a CDN's ETag is something else.
    const auto own = std::find_if(replies.rbegin(), replies.rend(), [](const HttpReply& reply) {
      return is_hexadecimal(reply.header("x-repo-commit"), 40);
    });
    const auto size =
        leading_number(last.header(last.redirect.empty() ? "content-length" : "x-linked-size"));
    if (own == replies.rend() || !size) {
      fail("{} gave no valid commit or size for {} of {}; check HF_ENDPOINT and any proxy", origin_,
           file, name_);
    }
    if (commit_.empty()) commit_ = own->header("x-repo-commit");
    return HubFile{file, *size, checksum_in(*own)};
  }
}

void HubRepository::fetch(const HubFile& file, std::uint64_t position, const Receiver& receive) {
  std::uint64_t furthest = position;
  int failures = 0;
  while (position < file.size) {
    bool first = true;
    const auto on_bytes = [&](const HttpReply& reply, std::string_view bytes) {
      if (std::exchange(first, false) && reply.status == 200) position = 0;
      if (bytes.size() > file.size - position) {
        fail("{} sent more of {} than its {} bytes; check HF_ENDPOINT and any proxy", origin_,
             file.name, file.size);
      }
      receive(position, bytes);
      position += bytes.size();
    };
    const HttpReply reply = follow({url_of(file.name), on_bytes, position}).back();
    if (position > furthest) {
      furthest = position;
      failures = 0;
    } else {
      pause_or_give_up(reply, file.name, failures++);
    }
  }
}

std::string HubRepository::url_of(const std::string& file) const {
  return fmt::format("{}/{}/resolve/{}/{}", endpoint_, name_, commit_.empty() ? "main" : commit_,
                     file);
}

// Every reply on the way, the last one last. A HEAD stops at a redirect that describes the file.
std::vector<HttpReply> HubRepository::follow(HttpRequest request) {
  std::vector<HttpReply> replies;
  while (replies.size() <= kMostRedirects) {
    const auto origin = origin_of(request.url);
    if (!origin) fail("{} redirects to an address that is not http or https", origin_);
    request.token = origin == origin_ ? token_ : "";
    const HttpReply& reply = replies.emplace_back(client_.send(request));
    has_answered_ |= reply.status != 0;
    if (reply.status == 401 && !request.token.empty()) {
      token_.clear();  // an expired token must not keep anyone from a public model
    } else if (reply.redirect.empty() ||
               (!request.receive && reply.headers.contains("x-linked-size"))) {
      return replies;
    } else {
      request.url = reply.redirect;
    }
  }
  fail("{} redirects without end; check HF_ENDPOINT and any proxy", origin_);
}

void HubRepository::pause_or_give_up(const HttpReply& reply, const std::string& file,
                                     int failures) {
  const bool no_network = !has_answered_ && reply.fault == HttpReply::Fault::unreachable;
  const long pause = requested_pause(reply).value_or(std::min(1L << failures, kLongestPause));
  if (!is_worth_retrying(reply) || failures == (no_network ? kRetriesWithNoNetwork : kRetries) ||
      pause > kLongestRequestedPause) {
    refuse(reply, file);
  }
  if (!no_network) {
    reporter_.note(fmt::format("{}: {}; trying again in {} s", file, cause_of(reply), pause));
  }
  std::this_thread::sleep_for(std::chrono::seconds(pause));
}

void HubRepository::refuse(const HttpReply& reply, const std::string& file) const {
  const std::string code = reply.header("x-error-code");
  if (reply.fault != HttpReply::Fault::none) {
    fail("cannot download {} from {} ({}); check the network and run again, or give -m a folder",
         name_, origin_, cause_of(reply));
  }
  if (code == "GatedRepo") {
    fail("{} is gated; accept its terms at {}/{} and set HF_TOKEN", name_, origin_, name_);
  }
  if (code == "RepoNotFound" || reply.status == 401) {
    fail(
        "there is no folder {0}, and no such model at {1}; check the name, or set HF_TOKEN to a "
        "valid token if it is private",
        name_, origin_);
  }
  if (reply.status == 403 || reply.status == 404) {
    fail("{} will not give {} of {} ({}); check HF_ENDPOINT and HF_TOKEN, or give -m a folder",
         origin_, file, name_, cause_of(reply));
  }
  fail("cannot download {} of {} from {} ({}); run again later to go on", file, name_, origin_,
       cause_of(reply));
}

}  // namespace regard
