// The pipeline, with a stand-in for the model that writes its input in capitals.
#include "documents/pipeline.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "base/error.h"
#include "base/futures.h"

namespace regard {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::string capitals(std::string text) {
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

std::string numbered_lines(int count) {
  std::string text;
  for (int i = 1; i <= count; ++i)
    text += fmt::format("{} {}.\n", i % 700 == 0 ? "Odd" : "Line", i);
  return text;
}

struct Stopped {};

class PipelineTest : public testing::Test, public Reporter {
 protected:
  void SetUp() override {
    make_folders(folder_);
    ::setenv("REGARD_CACHE", cache_.c_str(), 1);
    options_.inputs = {{folder_ / "in"}};
    options_.output = folder_ / "out";
  }
  void TearDown() override { fs::remove_all(folder_), fs::remove_all(cache_); }
  void note(std::string_view line) override { notes_.emplace_back(line); }
  void error(std::string_view line) override { errors_.emplace_back(line); }

  // Every segment after the first `most` fails with Stopped.
  FileSummary run(std::size_t most = -1, const std::string& fingerprint = "fingerprint") {
    calls_.clear();
    notes_.clear();
    translated_ = 0;
    const auto translate = [&](const Source& source) {
      if (translated_ == most) throw Stopped();
      if (source.text == "Bad.") fail("a bad segment");
      if (source.text == "Cancel.") throw Cancelled();
      ++translated_;
      Translation translation{.text = capitals(source.text), .kept = source.keep};
      std::ranges::replace(translation.text, '|', '\n');
      if (source.text.starts_with("Odd")) translation.warnings = {{"odd", "how odd"}};
      return translation;
    };
    const auto submit = [&](const std::vector<Source>& sources, const std::stop_token& /*stop*/) {
      calls_.push_back(sources.size());
      std::vector<std::future<Translation>> futures;
      futures.reserve(sources.size());
      for (const Source& source : sources) {
        futures.push_back(outcome_of([&] { return translate(source); }));
      }
      return futures;
    };
    Plan plan = make_plan(options_, false, *this);
    if (in_memory_) plan.jobs.at(0).in_memory = &*in_memory_;
    Languages languages{"en", "fr"};
    const auto load = [&](const std::vector<TextPair>& /*pairs*/) {
      return SegmentTranslator{submit, languages, fingerprint, threads_};
    };
    return run_plan(std::move(plan), {fingerprint, [&] { return languages; }}, load, *this);
  }

  void put(const fs::path& name, std::string_view text) {
    make_folders((folder_ / name).parent_path());
    write_file(folder_ / name, text);
  }
  std::string get(const fs::path& name) const { return read_file(folder_ / name); }
  std::vector<fs::path> entries() const { return {fs::directory_iterator(folder_), {}}; }

  const fs::path folder_ =
      fs::temp_directory_path() / fmt::format("regard-pipeline-{}", ::getpid());
  const fs::path cache_ = folder_.string() + "-cache";
  int threads_ = 1;
  FileOptions options_;
  std::optional<TranslatedDocument> in_memory_;
  std::vector<std::size_t> calls_;  // the size of each
  std::size_t translated_ = 0;
  std::vector<std::string> notes_;
  std::vector<std::string> errors_;
};

TEST_F(PipelineTest, AnyLinesComeBackInOrderWithTheirEnds) {
  std::mt19937 random(7);
  for (int round = 0; round < 20; ++round) {
    const std::vector<std::string> pieces = {"a", "word ", "é", "😀", "\t", "\n", "\r\n", "\n\n"};
    std::string text;
    for (int i = random() % (round % 2 == 0 ? 60'000 : 12); i > 0; --i) {
      text += pieces[random() % pieces.size()];
    }
    put("in", text);
    EXPECT_TRUE(run().complete);
    ASSERT_TRUE(get("out") == capitals(text)) << "round " << round;
    EXPECT_EQ(entries().size(), 2);
  }
}

TEST_F(PipelineTest, SmallFilesShareOneCall) {
  for (int i = 0; i < 50; ++i) put(fmt::format("in/{}/{}.txt", i % 3, i), numbered_lines(i));
  run();
  EXPECT_THAT(calls_, ElementsAre(49 * 50 / 2));
  EXPECT_EQ(get("out/0/0.txt"), "");
  EXPECT_EQ(get("out/1/49.txt"), capitals(numbered_lines(49)));
}

TEST_F(PipelineTest, TheNextSegmentsAreSubmittedBeforeTheLastHaveComeBack) {
  put("in", numbered_lines(2560));
  run();
  EXPECT_THAT(calls_, ElementsAre(2048, 256, 256));
}

TEST_F(PipelineTest, ManyThreadsGetEnoughSegmentsToFillABatchEach) {
  put("in", numbered_lines(40'000));
  for (const int threads : {16, 64}) {
    threads_ = threads;
    options_.force = true;
    run();
    // A call tops the window up, so what was with the translator until then is the difference.
    EXPECT_GT(calls_.at(0) - calls_.at(1), 200U * threads);
  }
}

TEST_F(PipelineTest, ADocumentInMemoryHasTheSameWindowAndOneLineForEachLine) {
  options_ = {.inputs = {{.text = "a|b\n" + numbered_lines(2559)}}};
  in_memory_.emplace();
  run();
  EXPECT_THAT(calls_, ElementsAre(2048, 256, 256));
  EXPECT_TRUE(in_memory_->content == "A B\n" + capitals(numbered_lines(2559)));
}

TEST_F(PipelineTest, LongTextIsCutBetweenParagraphsAndKeepsItsLineNumbers) {
  const std::string paragraph =
      "The river carries twice as much sand as it did in the\nyears before the dam.\n\n";
  std::string text;
  for (int i = 0; i < 10'000; ++i) text += paragraph;
  put("in", text + "Odd one.\n");
  options_.format = "text";
  run();
  EXPECT_EQ(translated_, 10'001);
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("in:30001: warning: how odd [odd]")));
}

TEST_F(PipelineTest, ResumingFromAnyCutJournalGivesTheSameBytesAndWarnings) {
  put("in", numbered_lines(9000));
  options_.jsonl = true;
  const std::size_t flagged = run().flagged;
  const std::string whole = get("out");
  EXPECT_EQ(flagged, 12);
  EXPECT_THAT(notes_.back(), HasSubstr("more warnings: 2 odd"));

  std::mt19937 random(3);
  options_.resume = true;
  for (std::size_t stop = 1; stop <= 4; ++stop) {
    put("out", "");
    EXPECT_THROW(run(stop * 1024), Stopped);
    const std::size_t before = translated_;
    EXPECT_EQ(get("out"), "");
    if (stop % 2 == 0) {
      const fs::path journal = std::ranges::min(entries());
      fs::resize_file(journal, fs::file_size(journal) - 1 - random() % 500);
    }
    EXPECT_THROW(run(512), Stopped);
    const std::size_t between = translated_;
    EXPECT_EQ(run().flagged, flagged);
    // The journal is saved every 256 lines. After a cut, a stop no longer falls on a saving.
    EXPECT_NEAR(before + between + translated_, 9000, stop % 2 == 0 ? 10 + 256 : 0);
    ASSERT_TRUE(get("out") == whole);
    EXPECT_EQ(entries().size(), 2);
  }
}

TEST_F(PipelineTest, ResumingUsesNothingStale) {
  const std::string text = numbered_lines(5000);
  put("in", text);
  options_.resume = true;
  EXPECT_THROW(run(1024), Stopped);
  run(-1, "another model");
  EXPECT_EQ(translated_, 5000);

  put("out", "");
  EXPECT_THROW(run(1024), Stopped);
  std::string changed = text;
  changed.replace(changed.find("Line 101."), 4, "Edit");
  put("in", changed);
  run();
  EXPECT_EQ(translated_, 4900);
  EXPECT_TRUE(get("out") == capitals(changed));
}

TEST_F(PipelineTest, AResumedFolderKeepsFinishedFilesAndGoesOnInsideTheOpenOne) {
  put("in/a.txt", numbered_lines(10));
  put("in/b.txt", numbered_lines(5000));
  EXPECT_THROW(run(512), Stopped);
  const std::size_t before = translated_;
  put("out/a.txt", "corrected");
  options_.resume = true;
  run();
  EXPECT_EQ(before + translated_, 5010);
  EXPECT_EQ(get("out/a.txt"), "corrected");
  EXPECT_TRUE(get("out/b.txt") == capitals(numbered_lines(5000)));
}

TEST_F(PipelineTest, ABadByteAtTheEndIsFoundBeforeAnythingIsTranslated) {
  put("in", numbered_lines(9000) + "caf\xE9\n");
  EXPECT_FALSE(run().complete);
  EXPECT_EQ(translated_, 0);
  EXPECT_THAT(errors_, ElementsAre(HasSubstr("in: line 9001, column 4: byte 0xE9")));
  EXPECT_EQ(entries().size(), 1);
}

TEST_F(PipelineTest, RefusesWhatIsPastALimit) {
  put("in/long.txt", "short\n" + std::string(LineReader::kLongestLine + 1, 'a'));
  put("in/huge.html", "");
  fs::resize_file(folder_ / "in/huge.html", std::uint64_t{1} << 36);
  put("in/fine.txt", "Fine.");
  EXPECT_FALSE(run().complete);
  EXPECT_THAT(errors_, Contains(HasSubstr("long.txt: line 2: longer than the limit of 1 MiB")));
  EXPECT_THAT(errors_, Contains(HasSubstr("huge.html: larger than the limit")));
  EXPECT_EQ(get("out/fine.txt"), "FINE.");
}

TEST_F(PipelineTest, ASegmentThatFailsIsNamedAndCostsOnlyItsFile) {
  put("in/a.txt", numbered_lines(3));
  put("in/b.txt", "Fine.\n\nBad.\n\n" + numbered_lines(5000));
  put("in/c.txt", numbered_lines(4));
  EXPECT_FALSE(run().complete);
  EXPECT_THAT(errors_, ElementsAre(HasSubstr("b.txt: line 3: a bad segment")));
  EXPECT_EQ(get("out/a.txt") + get("out/c.txt"), capitals(numbered_lines(3) + numbered_lines(4)));
  EXPECT_FALSE(fs::exists(folder_ / "out/b.txt"));

  options_.inputs = {{folder_ / "in/b.txt"}, {folder_ / "in/c.txt"}};
  options_.output.clear();
  testing::internal::CaptureStdout();
  EXPECT_FALSE(run().complete);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), capitals(numbered_lines(4)));

  put("in/b.txt", "Cancel.");
  EXPECT_THROW(run(), Cancelled);
}

TEST_F(PipelineTest, PatternsMatchNamesOrPaths) {
  const std::vector<std::string> included = {"a/b/EN.JSON", "fr.json", "locales/x/de.json"};
  const std::vector<std::string> others = {"package.json", "en.json/readme"};
  for (const std::string& name : included) put("in/" + name, R"(["Yes"])");
  for (const std::string& name : others) put("in/" + name, R"(["Yes"])");
  options_.include = {"en.jso*", "**/fr.json", "locales/**/*.json"};
  run();
  for (const std::string& name : included) EXPECT_EQ(get("out/" + name), R"(["YES"])") << name;
  for (const std::string& name : others) EXPECT_EQ(get("out/" + name), R"(["Yes"])") << name;
}

}  // namespace
}  // namespace regard
