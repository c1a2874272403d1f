// A heading's anchor is made from its words, so a translation would break every link to it. Each
// translated heading is given its English anchor as well.
#pragma once

#include <map>

#include "formats/splice/splicer.h"

namespace regard {

class Anchors {
 public:
  Anchors(SplicedDocument& document, const Site& site) : document_(document), site_(site) {}

  // Call it for every heading, in order. `lines` are its own, without a setext underline, and
  // `title` is its plain text.
  void keep(Range lines, std::string_view title);

 private:
  std::vector<std::string> ids_for(std::string_view title);

  SplicedDocument& document_;
  const Site& site_;
  std::map<std::string, std::string> last_anchors_;  // by slug
  std::map<std::string, int> github_uses_;
  std::map<std::string, int> mkdocs_uses_;
};

}  // namespace regard
