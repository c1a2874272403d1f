// The public interface for documents, with the built-in tiny model.
#include "regard/document.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "base/files.h"
#include "support/tiny_model.h"

namespace regard {
namespace {

TEST(Documents, AreTranslatedFromMemoryWithTheirMarkupAndWarnings) {
  const Translator translator(fake::tiny_model(), {});
  EXPECT_EQ(translate_document(translator, "<p>She bought a <b>red</b> car.</p>", "html").content,
            "<p>Elle a acheté une voiture <b>rouge</b>.</p>");

  const TranslatedDocument lines =
      translate_document(translator, "The door is open.\r\nThe zeppelin is open.\n", "lines");
  EXPECT_THAT(lines.content, testing::StartsWith("La porte est ouverte.\r\n"));
  ASSERT_FALSE(lines.warnings.empty());
  EXPECT_EQ(lines.warnings[0].first, 2);
  EXPECT_EQ(lines.warnings[0].second.kind, "unknown-word");

  EXPECT_THROW(translate_document(translator, "{", "json"), Error);
  EXPECT_THROW(translate_document(translator, "", "pdf"), UsageError);
}

TEST(Documents, ALongOneKeepsItsMarkItsLinesAndTheirNumbers) {
  std::string english = "\uFEFF", french = english;
  for (int i = 0; i < 5000; ++i)
    english += "The door is open.\n", french += "La porte est ouverte.\n";
  const Translator translator(fake::tiny_model(), {.alternatives = 1});
  const auto [content, warnings] =
      translate_document(translator, english + "The zeppelin.", "lines");
  EXPECT_TRUE(content.starts_with(french));
  EXPECT_EQ(warnings.at(0).first, 5001);
}

TEST(Documents, AWrongCallIsRefusedBeforeAModelIsLoaded) {
  const Options options{.model = "./absent"};
  EXPECT_THROW(translate_files(options, {.inputs = {{.text = "a"}}, .format = "pdf"}), UsageError);
  EXPECT_FALSE(translate_files(options, {.inputs = {{"absent.txt"}}}).complete);
}

TEST(Documents, AFolderIsTranslatedUnlessItIsStopped) {
  const fs::path root = fs::path(testing::TempDir()) / fmt::format("regard-folder-{}", getpid());
  make_folders(root / "in");
  write_file(root / "in/a.md", "# The door is open.\n");
  write_file(root / "in/b.bin", "copied");
  const Translator translator(fake::tiny_model(), {});
  const FileOptions options{.inputs = {{root / "in"}}, .output = root / "out"};

  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(translate_files(translator, options, Reporter::silent(), stop.get_token()),
               Cancelled);
  EXPECT_THROW(translate_document(translator, "The door", "text", stop.get_token()), Cancelled);
  EXPECT_FALSE(fs::exists(root / "out/a.md"));

  EXPECT_TRUE(translate_files(translator, options).complete);
  EXPECT_EQ(read_file(root / "out/a.md"),
            "# La porte est ouverte.<a id=\"the-door-is-open\"></a>\n");
  EXPECT_EQ(read_file(root / "out/b.bin"), "copied");
  fs::remove_all(root);
}

}  // namespace
}  // namespace regard
