// The limits that would take an end-to-end test too long to reach.
#include "server/server.h"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <random>

#include "base/files.h"
#include "server/downloads.h"

namespace regard {
namespace {

using namespace std::chrono_literals;
using testing::StartsWith;

class ImpatientServer : public testing::Test {
 protected:
  void SetUp() override {
    const auto echo = [](HttpCall call, auto&) { return HttpAnswer{std::move(call.body)}; };
    std::promise<void> ready;
    thread_ = std::jthread([&, echo] {
      server_.run(
          {{"POST", "/", echo, Effort::small}}, [&] { ready.set_value(); }, [] { return false; });
    });
    ready.get_future().wait();
  }
  void TearDown() override { ::kill(::getpid(), SIGTERM); }

  FileDescriptor send(std::string_view bytes) {
    const std::string url = server_.url();
    sockaddr_in address{
        AF_INET, htons(std::stoi(url.substr(url.rfind(':') + 1))), {htonl(INADDR_LOOPBACK)}, {}};
    FileDescriptor client(::socket(AF_INET, SOCK_STREAM, 0));
    EXPECT_EQ(::connect(client.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
    write_all(client.get(), bytes, "the socket");
    return client;
  }

  // Empty if the connection was closed.
  static std::string receive(const FileDescriptor& client) {
    std::string bytes(1000, 0);
    bytes.resize(std::max<ssize_t>(0, ::read(client.get(), bytes.data(), bytes.size())));
    return bytes;
  }

 private:
  Server server_{"127.0.0.1",
                 0,
                 {},
                 {.connections = 4, .small_calls = 1, .header_time = 500ms, .body_time = 3s}};
  std::jthread thread_;
};

constexpr std::string_view kHead =
    "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n";

TEST_F(ImpatientServer, DropsSlowClientsWhoMeanwhileHoldNoThread) {
  const std::array slow{send(""), send(kHead.substr(0, 20)), send(std::string(kHead) + "a")};
  EXPECT_THAT(receive(send(std::string(kHead) + "ab")), StartsWith("HTTP/1.1 200"));
  for (const FileDescriptor& client : slow) EXPECT_EQ(receive(client), "");
}

TEST_F(ImpatientServer, TellsAClientThatThereAreTooMany) {
  const std::array idle{send(""), send(""), send(""), send("")};
  EXPECT_THAT(receive(send("")), StartsWith("HTTP/1.1 503"));
}

TEST(Downloads, AreForgottenIfNobodyFetchesThem) {
  Downloads downloads(20ms);
  const std::string ticket = downloads.add({"a.txt", "text"});
  for (int tries = 0; downloads.has_fresh() && tries < 200; ++tries)
    std::this_thread::sleep_for(10ms);
  EXPECT_FALSE(downloads.take(ticket));
}

TEST(Downloads, RefuseNewWorkAndLoseNone) {
  Downloads downloads;
  const std::string first = downloads.add({"a.txt", "first"});
  for (int i = 1; i < 1000; ++i) downloads.add({});
  EXPECT_THROW(downloads.check_room(), Refusal);
  EXPECT_EQ(downloads.take(first)->content, "first");
  EXPECT_NO_THROW(downloads.check_room());
}

TEST(Parameters, AnyBytesComeThroughMultipart) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::array<std::string_view, 7> parts{"\r\n",    "--",   "-b",          "\n",
                                                {"\0", 1}, "\xff", "; name=\"q\""};
    std::string content;
    for (unsigned i = random() % 12; i > 0; --i) content += parts[random() % parts.size()];
    HttpCall call;
    call.content_type = "multipart/form-data; boundary=\"bb\"";
    call.body =
        "--bb\r\nContent-Disposition: form-data; filename=\"C:\\a; name=b.txt\"; "
        "name=file\r\n\r\n" +
        content + "\r\n--bb--";
    const Parameters parameters(call);
    ASSERT_EQ(parameters.file->content, content);
    ASSERT_EQ(parameters.file->name, "a; name=b.txt");
  }
}

}  // namespace
}  // namespace regard
