// PowerPoint: slides, notes, charts, diagrams, and the fixed text of the templates.
#include "base/ascii.h"
#include "formats/office/drawing.h"
#include "text/language_tag.h"

namespace regard {

std::unique_ptr<Document> read_pptx(std::string content, const ReadOptions& options) {
  // The slides come first, so that a message's line is the number of the slide's file.
  static const RE2 slides(R"(ppt/slides/[^/]+\.xml)");
  static const RE2 others(
      R"(ppt/(?:notesSlides|slideLayouts|slideMasters|drawings)/[^/]+\.xml|ppt/charts/chart\d*\.xml|ppt/diagrams/(?:data|drawing)\d*\.xml)");
  static const RE2 main_part(R"(ppt/presentation\.xml)");
  auto package = std::make_unique<Package>(std::move(content));
  for (const RE2* pattern : {&slides, &others}) {
    for (const Package::Part& part : package->unpack_all(*pattern)) read_drawing(*package, part);
  }
  if (package->unpack_all(main_part).empty())
    fail("not a PowerPoint file: the archive has no ppt/presentation.xml");

  // The proofing language.
  const auto source = std::make_shared<RE2>(
      R"((<\w+:\w+Pr\s(?:[^<>]*\s)?lang="))" +
      RE2::QuoteMeta(primary_language(options.languages.from)) + R"((?:-[\w-]+)?")");
  package->finish = [source, target = with_region(options.languages.to)](const std::string&,
                                                                         std::string xml) {
    RE2::GlobalReplace(&xml, *source, "\\1" + target + '"');
    return xml;
  };
  return package;
}

}  // namespace regard
