#include "formats/notation.h"
#include "support/word_files.h"

namespace regard {
namespace {

TEST(Formats, GoByExtensionInAnyCase) {
  EXPECT_EQ(format_of("a b/README.MD")->name, "markdown");
  EXPECT_EQ(format_of("messages.pot")->name, "po");
  EXPECT_EQ(format_of("notes"), nullptr);
  EXPECT_EQ(unread_kind_of("Report.PDF"), "PDF");
}

TEST(Formats, CodeAndConfigurationHaveNone) {
  for (const char* name : {"site/robots.txt", "requirements-dev.txt", "CMakeLists.txt",
                           "package.json", "Makefile", "a.py", "a.ini", "a.ftl", "a.eml"}) {
    EXPECT_TRUE(format_of(name) == nullptr && unread_kind_of(name)) << name;
  }
  EXPECT_NE(format_of("my-robots.txt"), nullptr);
}

TEST(Formats, AreReadInTheCharsetThatTheyDeclare) {
  EXPECT_EQ(format_named("html")->decode("<meta charset=ISO-8859-1>\x80", ""),
            "<meta charset=ISO-8859-1>€");
  EXPECT_EQ(format_named("html")->decode("<meta charset=latin1>é", ""), "<meta charset=latin1>é");
  EXPECT_THAT(
      format_named("po")->decode("\"Content-Type: text/plain; charset=ISO-8859-15\" \xA4", ""),
      HasSubstr("€"));
}

TEST(Formats, ReadEachLineAsItIs) {
  EXPECT_THAT(segments_in("lines", " <b>a</b>\r\n\nb\rc"), ElementsAre(" <b>a</b>", "", "b\rc"));
  EXPECT_EQ(translated("lines", "a\r\n\nb", {"x", "", "y"}), "x\r\n\ny");
}

TEST(Limits, NameWhatThereIsTooMuchOf) {
  EXPECT_THAT(refusal("markdown", repeated("word ", 60'000)),
              HasSubstr("line 1: this paragraph is longer"));
  EXPECT_THAT(refusal("html", repeated("<p>a", 200'001)), HasSubstr("200000 segments"));
  EXPECT_THAT(refusal("srt", repeated("\n", 1'000'001)), HasSubstr("1000000 lines"));
  EXPECT_THAT(refusal("json", "[" + repeated("0,", 1'000'001) + "0]"), HasSubstr("1000000 values"));
  EXPECT_THAT(refusal("docx", fake::word_file(repeated("<w:p/>", 1'000'001))),
              HasSubstr("1000000 elements"));
}

TEST(Limits, RefuseDeepNesting) {
  const std::vector<std::pair<std::string_view, std::string>> files{
      {"html", repeated("<div>", 600)},
      {"markdown", repeated("> ", 600) + "a"},
      {"markdown", repeated("*a ", 600) + repeated("a* ", 600)},
      {"json", repeated("[", 600)},
      {"json", '"' + repeated("{a, select, other {", 600) + repeated("}}", 600) + '"'},
      {"docx", fake::word_file(repeated("<w:a>", 600))}};
  for (const auto& [format, content] : files) {
    EXPECT_THAT(refusal(format, content), HasSubstr("nested more than 512 deep"))
        << content.substr(0, 30);
  }
  EXPECT_THAT(segments_in("html", repeated("<p><font>", 600) + repeated("<li>", 600)),
              testing::IsEmpty());
}

}  // namespace
}  // namespace regard
