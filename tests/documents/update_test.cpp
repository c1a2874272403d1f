// Updating, with a stand-in for the model that writes its input in capitals. A plain list of
// sentences, kept beside the files, says what each output must hold.
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "base/futures.h"
#include "base/unicode.h"
#include "documents/pipeline.h"
#include "formats/xml/zip_archive.h"
#include "support/word_files.h"

namespace regard {
namespace {

struct Item {
  int id;
  std::string english;
  std::string corrected{};  // empty if nobody has
  bool is_translated = false;

  std::string expected() const { return corrected.empty() ? upper_cased(english) : corrected; }
};

using Items = std::vector<Item>;

std::string joined_items(const Items& items, const auto& write, std::string_view separator = "") {
  std::vector<std::string> parts;
  for (const Item& item : items) parts.push_back(write(item, static_cast<int>(parts.size())));
  return fmt::to_string(fmt::join(parts, separator));
}

// Numbers and timings follow the position, so that one new cue changes those of all after it.
std::string cues(const Items& items, char mark) {
  return joined_items(items, [&](const Item& item, int i) {
    return fmt::format("{0}\n00:{0:02}:00{1}000 --> 00:{0:02}:05{1}000\n{2}\n\n", i + 1, mark,
                       item.english);
  });
}

std::string markdown_of(const Items& items) {
  return joined_items(items, [](const Item& item, int i) {
    static constexpr std::array kForms{"{0}\n\n",   "## {0}\n\n",   "- {0}\n\n",
                                       "> {0}\n\n", "{1}. {0}\n\n", "{0}\n\n```\ncode\n```\n\n"};
    return fmt::format(fmt::runtime(kForms[item.id % kForms.size()]), item.english, i + 1);
  });
}

struct Sample {
  const char* name;
  const char* file;
  std::string (*write)(const Items&);
  bool keeps_own_order = false;  // a catalogue does, whatever the source's
};

// clang-format off
const auto kSamples = std::to_array<Sample>({
    {"lines", "a.en", [](const Items& all) { return joined_items(all, [](auto& item, int) { return item.english + "\n"; }); }},
    {"text", "a.txt", [](const Items& all) { return joined_items(all, [](auto& item, int) { return item.english; }, "\r\n\r\n"); }},
    {"markdown", "a.md", markdown_of},
    {"list", "a.md", [](const Items& all) { return joined_items(all, [](auto& item, int i) { return fmt::format("{}. {}\n", i + 1, item.english); }); }},
    {"table", "a.md", [](const Items& all) { return "| 1 | 2 |\n|---|---|\n" + joined_items(all, [](auto& item, int i) { return fmt::format("| `{}` | {} |\n", i, item.english); }); }},
    {"html", "a.html", [](const Items& all) { return "<html lang=en>\n" + joined_items(all, [](auto& item, int) { return "<div>\n  <p>" + item.english + "</p>\n</div>\n"; }); }},
    {"minified", "a.html", [](const Items& all) { return "<ul>" + joined_items(all, [](auto& item, int) { return "<li>" + item.english + "</li>"; }) + "</ul>"; }},
    {"srt", "a.srt", [](const Items& all) { return cues(all, ','); }},
    {"vtt", "a.vtt", [](const Items& all) { return "WEBVTT\n\n" + cues(all, '.'); }},
    {"po", "a.po", [](const Items& all) { return joined_items(all, [](auto& item, int) { return fmt::format("#: a.c:{}\nmsgid \"{}\"\nmsgstr \"\"\n", item.id, item.english); }, "\n"); }, true},
    {"json", "a.json", [](const Items& all) { return "{\n" + joined_items(all, [](auto& item, int) { return fmt::format(fmt::runtime(item.id % 3 == 0 ? R"(  "k{}": {{"in": "{}"}})" : R"(  "k{}": "{}")"), item.id, item.english); }, ",\n") + "\n}\n"; }, true},
    {"array", "a.json", [](const Items& all) { return "[" + joined_items(all, [](auto& item, int) { return '"' + item.english + '"'; }, ", ") + "]"; }},
    {"docx", "a.docx", [](const Items& all) { return fake::word_file(joined_items(all, [](auto& item, int) { return "<w:p><w:r><w:t>" + item.english + "</w:t></w:r></w:p>"; })); }},
});
// clang-format on

class UpdateTest : public testing::Test, public Reporter {
 protected:
  void SetUp() override { make_folders(root_ / "in"); }
  void TearDown() override { fs::remove_all(root_); }
  void error(std::string_view line) override { ADD_FAILURE() << line; }
  // Progress ends when the outputs are written, and before the state is saved.
  void progress(std::string_view /*task*/, std::uint64_t done, std::uint64_t total,
                Unit /*unit*/) override {
    if (done == total && std::exchange(stops_, false)) throw Cancelled();
  }

  FileSummary run(bool check = false) {
    translated_.clear();
    const auto submit = [&](const std::vector<Source>& sources, const std::stop_token& /*stop*/) {
      std::vector<std::future<Translation>> futures;
      for (const Source& source : sources) {
        translated_.push_back(source.text);
        futures.push_back(outcome_of([&] {
          return Translation{.text = source.target.value_or(upper_cased(source.text)),
                             .kept = source.keep,
                             .spans = source.spans};
        }));
      }
      return futures;
    };
    const auto languages = [] { return Languages{"en", "fr"}; };
    const auto load = [&](const std::vector<TextPair>& /*pairs*/) {
      return SegmentTranslator{submit, languages(), ""};
    };
    const FileOptions files{
        .inputs = {{root_ / "in"}}, .output = root_ / "out", .include = {"*"}, .check = check};
    return run_plan(make_plan(files, false, *this), {"settings", languages}, load, *this);
  }

  std::map<fs::path, std::string> outputs() const {
    std::map<fs::path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(root_ / "out")) {
      if (entry.is_regular_file()) files[entry.path()] = read_file(entry.path());
    }
    return files;
  }

  // The output for `source`, after a person turned the output for `before` into `edited`.
  std::string updated(const std::string& name, std::string_view before, std::string_view edited,
                      std::string_view source) {
    write_file(root_ / "in" / name, before);
    run();
    write_file(root_ / "out" / name, edited);
    write_file(root_ / "in" / name, source);
    run();
    const auto files = outputs();
    run();
    EXPECT_EQ(outputs(), files);
    return read_file(root_ / "out" / name);
  }

  std::string review() const {
    return fs::exists(root_ / "out" / kReviewFile) ? read_file(root_ / "out" / kReviewFile) : "";
  }

  const fs::path root_ = fs::temp_directory_path() / fmt::format("regard-update-{}", ::getpid());
  std::vector<std::string> translated_;
  bool stops_ = false;
};

class RandomUpdateTest : public UpdateTest,
                         public testing::WithParamInterface<std::tuple<Sample, int>> {
 protected:
  std::size_t pick(std::size_t count) { return random_() % count; }

  std::string word() {
    std::string letters;
    while (letters.size() < 5) letters += static_cast<char>('a' + pick(26));
    return letters;
  }
  std::string sentence() {
    return capitalised(fmt::format("{} {} {} {} {}.", word(), word(), word(), word(), word()));
  }

  std::string output_text() const {
    const std::string bytes = read_file(output_);
    return output_.extension() == ".docx" ? ZipArchive(bytes).read("word/document.xml") : bytes;
  }

  // One word, or all of them.
  void correct(Item& item) {
    std::string text = output_text();
    const std::string before = item.expected();
    item.corrected =
        pick(4) == 0 ? sentence() : std::string(before).replace(6 * (1 + pick(4)), 5, word());
    text.replace(text.find(before), before.size(), item.corrected);
    const std::string bytes = read_file(output_);
    write_file(output_, output_.extension() == ".docx"
                            ? ZipArchive(bytes).with_replaced({{"word/document.xml", text}})
                            : text);
  }

  void change_source() {
    const auto place = [&] {
      return items_.begin() + static_cast<std::ptrdiff_t>(pick(items_.size()));
    };
    const std::size_t action = items_.size() < 3 ? 0 : pick(4);
    if (action == 0) {
      items_.insert(items_.begin() + static_cast<std::ptrdiff_t>(pick(items_.size() + 1)),
                    {++last_id_, sentence()});
      return;
    }
    const auto chosen = place();
    Item item = *chosen;
    if (action != 1 && !item.corrected.empty()) displaced_.push_back(item.corrected);
    if (action == 2) {
      *chosen = {item.id, item.english.replace(6, 5, word())};
      return;
    }
    items_.erase(chosen);
    if (action == 1) items_.insert(place(), item);
  }

  void expect_output_is_right() {
    const std::string text = output_text();
    std::vector<std::size_t> places;
    for (const Item& item : items_) {
      places.push_back(text.find(item.expected()));
      EXPECT_NE(places.back(), std::string::npos) << item.expected() << " is not in\n" << text;
    }
    EXPECT_TRUE(sample_.keeps_own_order || std::ranges::is_sorted(places)) << text;
    if (output_.extension() != ".po") {  // else: the same file, had the source been in these words
      Items translated = items_;
      for (Item& item : translated) item.english = item.expected();
      const Format& format = format_of(output_) ? *format_of(output_) : default_format();
      const auto count = [&](const std::string& file) {
        return format.read(file, {"fr", "fr"})->segments().size();
      };
      EXPECT_EQ(count(read_file(output_)), items_.size()) << text;
      if (!sample_.keeps_own_order && !format.is_binary && format.name != "html") {
        EXPECT_EQ(text, sample_.write(translated));
      }
    }
    for (const std::string& words : displaced_) EXPECT_THAT(review(), testing::HasSubstr(words));
  }

  const Sample sample_ = std::get<0>(GetParam());
  const fs::path output_ = root_ / "out" / sample_.file;
  std::mt19937 random_{static_cast<unsigned>(std::get<1>(GetParam()))};
  Items items_;
  int last_id_ = 0;
  std::vector<std::string> displaced_;
};

TEST_P(RandomUpdateTest, LosesNoCorrectionAndLeavesNothingStale) {
  while (items_.size() < 8) items_.push_back({++last_id_, sentence()});
  for (int round = 0; round < 6 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const std::string source = sample_.write(items_);
    write_file(root_ / "in" / sample_.file, source);
    std::vector<std::string> wanted;
    for (Item& item : items_) {
      if (!std::exchange(item.is_translated, true)) wanted.push_back(item.english);
    }
    EXPECT_TRUE(wanted.empty() || !run(/*check=*/true).outdated.empty());

    // A stop leaves the earlier record beside the new one, and either output.
    const bool stops = stops_ = round > 0 && pick(2) == 0;
    const std::string before = stops ? read_file(output_) : "";
    EXPECT_EQ(error_of([&] { run(); }) != nullptr, stops);
    EXPECT_THAT(translated_, testing::UnorderedElementsAreArray(wanted));
    if (stops && pick(2) == 0) write_file(output_, before);
    if (stops) run();
    expect_output_is_right();

    const auto after = outputs();
    EXPECT_THAT(run(/*check=*/true).outdated, testing::IsEmpty());
    run();
    EXPECT_EQ(outputs(), after);
    EXPECT_THAT(translated_, testing::IsEmpty());

    const std::size_t share = 1 + pick(4);  // at times every one is corrected
    for (Item& item : items_) {
      if (pick(share) == 0) correct(item);
    }
    for (std::size_t changes = pick(5); changes > 0; --changes) change_source();
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, RandomUpdateTest,
                         testing::Combine(testing::ValuesIn(kSamples), testing::Range(0, 12)),
                         [](const auto& each) {
                           return fmt::format("{}_{}", std::get<0>(each.param).name,
                                              std::get<1>(each.param));
                         });

TEST_F(UpdateTest, WhatAPersonAddedDeletedAndReorderedStays) {
  EXPECT_EQ(
      updated(
          "a.md", "One apple.\n\nTwo pears.\n\nThree plums.\n\nFour figs.\n\n```\nrun\n```\n",
          "> Note du traducteur\n\nFOUR FIGS.\n\nONE APPLE.\n\n\nTHREE "
          "PLUMS.\n\n```\nlancer\n```\n",
          "One apple.\n\nTwo pears.\n\nThree plums.\n\nNew nuts.\n\nFour figs.\n\n```\nrun\n```\n"),
      "> Note du traducteur\n\nFOUR FIGS.\n\nONE APPLE.\n\n\nTHREE PLUMS.\n\nNEW "
      "NUTS.\n\n```\nlancer\n```\n");
  EXPECT_EQ(review(), "");
}

TEST_F(UpdateTest, ReflowedParagraphsAndOtherLineEndsAreNoObstacle) {
  EXPECT_EQ(updated("a.md", "One red\napple here.\n\nTwo green\npears there.\n",
                    "ONE RED APPLE ici.\r\n\r\nTWO\r\nGREEN\r\nPEARS THERE.\r\n",
                    "One red\napple here.\n\nNew nuts.\n\nTwo green\npears there.\n"),
            "ONE RED APPLE ici.\r\n\r\nNEW NUTS.\r\n\r\nTWO\r\nGREEN\r\nPEARS THERE.\r\n");
}

TEST_F(UpdateTest, AParagraphThatTheSourceSplitsIsSplit) {
  EXPECT_EQ(updated("a.md", "One apple.\nTwo pears.\n", "ONE APPLE.\nTWO PEARS.\n",
                    "One apple.\n\nTwo pears.\n"),
            "ONE APPLE.\n\nTWO PEARS.\n");
}

TEST_F(UpdateTest, ParagraphsThatAPersonJoinedOrSplitAreRenewedWhole) {
  EXPECT_EQ(
      updated("a.md", "One apple.\n\nTwo large green pears.\n",
              "ONE APPLE. TWO LARGE GREEN PEARS.\n", "One apple.\n\nSix large green pears.\n"),
      "ONE APPLE.\n\nSIX LARGE GREEN PEARS.\n");
  EXPECT_EQ(updated("b.md", "The door is open. She bought a car.\n",
                    "THE DOOR IS OPEN.\n\nSHE BOUGHT A CAR.\n", "The door is shut.\n"),
            "THE DOOR IS SHUT.\n");
}

TEST_F(UpdateTest, AnEmptiedLineDoesNotShiftTheOthers) {
  EXPECT_EQ(updated("a.en", "One\nTwo\nThree\n", "ONE\n\nTrois\n", "One\nTwo\nThree\n"),
            "ONE\nTWO\nTrois\n");
}

TEST_F(UpdateTest, APersonsTimingOutlastsANewCue) {
  EXPECT_EQ(
      updated("a.srt", "1\n00:00:05,000 --> 00:00:06,000\nYes.\n",
              "1\n00:00:05,000 --> 00:00:07,500\nYES.\n",
              "1\n00:00:01,000 --> 00:00:02,000\nNo.\n\n2\n00:00:05,000 --> 00:00:06,000\nYes.\n"),
      "1\n00:00:01,000 --> 00:00:02,000\nNO.\n\n2\n00:00:05,000 --> 00:00:07,500\nYES.\n");
}

TEST_F(UpdateTest, ACorrectedCellStaysWhenItsRowChanges) {
  EXPECT_EQ(updated("a.md", "|a|b|\n|---|---|\n| Red **car** | Old boat |\n",
                    "|A|B|\n|---|---|\n| **Auto** rouge | OLD BOAT |\n",
                    "|a|b|\n|---|---|\n| Red **car** | New ship |\n"),
            "|A|B|\n|---|---|\n| **Auto** rouge | NEW SHIP |\n");
}

TEST_F(UpdateTest, ASentenceOverTwoCuesKeepsItsWordsWhenItIsRetimed) {
  constexpr const char* kCues =
      "1\n00:00:0{0},000 --> 00:00:0{0},500\n{1}\n\n2\n00:00:0{0},500 --> 00:00:0{0},900\n{2}\n";
  EXPECT_EQ(updated("a.srt", fmt::format(kCues, 1, "We went down,", "and came up."),
                    fmt::format(kCues, 1, "On descend,", "puis on monte."),
                    fmt::format(kCues, 2, "We went down,", "and came up.")),
            fmt::format(kCues, 2, "On descend,", "puis on monte."));
}

TEST_F(UpdateTest, CorrectionsFollowARenamedPage) {
  updated("a.md", "One apple.\n\nTwo pears.\n", "Une pomme.\n\nTWO PEARS.\n",
          "One apple.\n\nTwo pears.\n");
  fs::rename(root_ / "in/a.md", root_ / "in/b.md");
  EXPECT_EQ(run().changes.to_review, 0);
  EXPECT_EQ(read_file(root_ / "out/b.md"), "Une pomme.\n\nTWO PEARS.\n");
  EXPECT_FALSE(fs::exists(root_ / "out/a.md"));
}

TEST_F(UpdateTest, ACatalogueThatPeopleWroteGetsOnlyWhatItLacks) {
  make_folders(root_ / "out");
  write_file(root_ / "in/a.json",
             R"({"a": "One", "b": {"c": "Two", "d": "Three"}, "e": "Four", "n": 5})");
  write_file(root_ / "out/a.json",
             "{\n\t\"e\": \"\",\n\t\"own\": \"\\u00e0 nous\",\n\t\"b\": {\"d\": \"Trois\"}\n}");
  run();
  EXPECT_EQ(read_file(root_ / "out/a.json"),
            "{\n\t\"a\": \"ONE\",\n\t\"e\": \"FOUR\",\n\t\"n\": 5,\n\t\"own\": \"\\u00e0 "
            "nous\",\n\t\"b\": {\"c\": \"TWO\",\"d\": \"Trois\"}\n}");
}

TEST_F(UpdateTest, ACorrectedEntryOfGettextGoesObsoleteAndComesBack) {
  const std::string one = "msgid \"One\"\nmsgstr \"\"\n", two = "\nmsgid \"Two\"\nmsgstr \"\"\n";
  const std::string header =
      "msgid \"\"\nmsgstr \"Language: fr\\nContent-Type: text/plain; charset=UTF-8\\nPlural-Forms: "
      "nplurals=2; plural=n>1;\\n\"\n\n";
  const std::string french =
      header + "msgid \"One\"\nmsgstr \"Un\"\n\nmsgid \"Two\"\nmsgstr \"Deux\"\n";
  EXPECT_THAT(updated("a.po", one + two, french, one),
              testing::EndsWith("\n\n#~ msgid \"Two\"\n#~ msgstr \"Deux\"\n"));
  write_file(root_ / "in/a.po", one + two);
  run();
  EXPECT_EQ(read_file(root_ / "out/a.po"), french);
}

}  // namespace
}  // namespace regard
