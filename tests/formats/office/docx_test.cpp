#include <functional>
#include <random>

#include "formats/notation.h"
#include "formats/xml/xml_tree.h"
#include "support/word_files.h"

namespace regard {
namespace {

std::string run(const std::string& words, const std::string& properties = "") {
  return "<w:r>" + (properties.empty() ? "" : "<w:rPr>" + properties + "</w:rPr>") +
         "<w:t xml:space=\"preserve\">" + words + "</w:t></w:r>";
}
std::string paragraph(const std::string& runs) { return "<w:p>" + runs + "</w:p>"; }
std::string field(const std::string& instruction, const std::string& result) {
  const auto mark = [](const char* type) {
    return fmt::format("<w:r><w:fldChar w:fldCharType='{}'/></w:r>", type);
  };
  return mark("begin") + "<w:r><w:instrText>" + instruction + "</w:instrText></w:r>" +
         mark("separate") + result + mark("end");
}

TEST(Docx, FormattingFollowsItsWords) {
  const std::string file =
      fake::word_file(paragraph(run("a ") + run("red", "<w:b/>") + run(" car")));
  EXPECT_EQ(fake::word_body(translated("docx", file, {"une voiture ‹rouge› <3\x1b"})),
            paragraph(run("une voiture ") + run("rouge", "<w:b/>") + run(" &lt;3")));
}

TEST(Docx, KeepsTheSpaceAtTheEdgeOfARun) {
  const std::string file =
      fake::word_file(paragraph("<w:r><w:t>cars</w:t></w:r>" + run(" red", "<w:b/>")));
  EXPECT_EQ(fake::word_body(translated("docx", file, {"des ‹rouges›"})),
            paragraph(run("des ") + run("rouges", "<w:b/>")));
}

const std::string kWordBody =
    paragraph("<w:pPr/>" + run("The do") + "<w:proofErr/>" + run("or is ", "<w:lang w:val='de'/>") +
              "<w:hyperlink>" + run("open", "<w:u/>") +
              "</w:hyperlink><w:r><w:footnoteReference/><w:t>,</w:t><w:tab/>\n<w:t>See "
              "a</w:t><w:noBreakHyphen/></w:r>" +
              "<w:del><w:r><w:delText>no</w:delText></w:r></w:del>" + run(" page ") +
              field("PAGEREF a", run("two")) + run(" or ") +
              field("HYPERLINK b", run("this &amp; that"))) +
    paragraph(run("A ") + "<w:r><w:pict>" + paragraph(run("Boxed")) +
              "</w:pict></w:r><w:sdt><w:sdtPr/><w:sdtContent>" + run("box") +
              "</w:sdtContent></w:sdt>");

TEST(Docx, ReadsSentencesAcrossRunsFieldsAndBoxes) {
  EXPECT_THAT(segments_in("docx", fake::word_file(kWordBody)),
              ElementsAre("The door is ‹‹open››⟦\uFFFC⟧,", "See a- page ⟦\uFFFC⟧ or ‹this & that›",
                          "A ⟦\uFFFC⟧‹box›", "Boxed"));
}

TEST(Docx, ReadsHeadersFootersAndNotes) {
  std::map<std::string, std::string> parts{{"word/fontTable.xml", "not read"}};
  for (const std::string name : {"document", "endnotes", "footer2", "footnotes", "header1"}) {
    parts["word/" + name + ".xml"] = fake::word_part(name, paragraph(run(name)));
  }
  EXPECT_THAT(segments_in("docx", fake::zipped(parts)),
              ElementsAre("document", "endnotes", "footer2", "footnotes", "header1"));
}

TEST(Docx, AsksForTheTargetsProofingAndFreshPageNumbers) {
  const std::string body =
      paragraph(field(" TOC \\o", run("1")) + run("Yes", "<w:lang w:val='en-GB'/>"));
  const std::string file =
      fake::zipped({{"word/document.xml", fake::word_part("document", body)},
                    {"word/styles.xml", fake::word_part("styles", "<w:style/>")},
                    {"word/settings.xml", fake::word_part("settings", "<w:zoom/><w:compat/>")}});
  const std::string output = fake::spliced("docx", file, fake::unchanged);
  ZipArchive archive(output);
  EXPECT_THAT(archive.read("word/document.xml"), HasSubstr("<w:lang w:val='fr-FR'/>"));
  EXPECT_THAT(archive.read("word/styles.xml"),
              HasSubstr("<w:docDefaults><w:rPrDefault><w:rPr><w:lang "
                        "w:val=\"fr-FR\"/></w:rPr></w:rPrDefault></w:docDefaults><w:style/>"));
  EXPECT_THAT(archive.read("word/settings.xml"),
              HasSubstr("<w:zoom/><w:updateFields w:val=\"true\"/><w:compat/>"));
}

TEST(Docx, TranslatesBoundControlsAlternateRunsAndStylesThatOnlyMentionCode) {
  const auto control = [](const std::string& binding, const std::string& words) {
    return paragraph("<w:sdt><w:sdtPr>" + binding + "</w:sdtPr><w:sdtContent>" + run(words) +
                     "</w:sdtContent></w:sdt>");
  };
  EXPECT_EQ(fake::word_body(translated(
                "docx", fake::word_file(control("<w:dataBinding/>", "Title")), {"Titre"})),
            control("", "Titre"));
  EXPECT_THAT(segments_in("docx", fake::word_file(
                                      paragraph("<AlternateContent><Fallback>" + run("One") +
                                                "</Fallback></AlternateContent>") +
                                      paragraph(run("Two", "<w:rStyle w:val='CodeOfConduct'/>")) +
                                      paragraph(run("no", "<w:rStyle w:val='HTMLCode'/>")))),
              ElementsAre("One", "Two"));
}

TEST(Docx, WritesAnArchiveWhosePicturesComeFirst) {
  std::string picture;
  for (std::mt19937 random(1); picture.size() < 100'000;) picture += static_cast<char>(random());
  const std::string file =
      fake::zipped({{"a.png", picture},
                    {"word/document.xml", fake::word_part("document", paragraph(run("Yes")))}});
  const std::string output = translated("docx", file, {"Oui"});
  EXPECT_EQ(fake::word_body(output), paragraph(run("Oui")));
  EXPECT_EQ(ZipArchive(output).read("a.png"), picture);
}

TEST(Docx, RefusesWhatIsNoWordFile) {
  EXPECT_THAT(refusal("docx", "plain text"), HasSubstr("not a zip archive"));
  EXPECT_THAT(refusal("docx", fake::zipped({{"a.txt", "a"}})), HasSubstr("not a Word document"));
  EXPECT_THAT(refusal("docx", fake::word_file("<w:p>")),
              HasSubstr("word/document.xml: line 1, column"));
  EXPECT_THAT(
      refusal("docx",
              fake::zipped({{"word/document.xml", "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>"}})),
      HasSubstr("a DOCTYPE is not allowed"));
}

TEST(Docx, RefusesAnEntryThatUnpacksTooLarge) {
  std::string file = fake::word_file("");
  constexpr std::size_t kSizeInDirectory = 24;
  file.replace(file.find("PK\1\2") + kSizeInDirectory, 4, "\0\0\0\x70", 4);
  EXPECT_THAT(refusal("docx", file), HasSubstr("unpacks to more than the limit of 32 MiB"));
}

TEST(Docx, IdentityGivesBackTheSameBytes) {
  const std::string file = fake::word_file(kWordBody);
  EXPECT_EQ(fake::word_body(fake::spliced("docx", file, fake::unchanged)), kWordBody);
}

TEST(Docx, HostileTextLeavesWordXmlWellFormedWithEveryElement) {
  const std::string file = fake::word_file(kWordBody);
  const auto elements = [](const std::string& body) {
    const std::string xml = fake::word_part("document", body);
    Texts names;
    const std::function<void(const XmlElement&)> visit = [&](const XmlElement& parent) {
      for (const XmlElement& child : parent.children) {
        if (child.name == "rPr") continue;
        if (!is_listed(child.name, "r t noBreakHyphen"))
          names.push_back(fmt::format("{}/{}", parent.name == "r", child.name));
        visit(child);
      }
    };
    visit(XmlTree(xml, {0, xml.size()}).root());
    std::ranges::sort(names);
    return names;
  };
  for (unsigned seed = 0; seed < 200; ++seed) {
    ASSERT_EQ(elements(fake::word_body(fake::spliced("docx", file, fake::Hostile(seed)))),
              elements(kWordBody));
  }
}

}  // namespace
}  // namespace regard
