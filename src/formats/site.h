// What a site's generator makes of Markdown, where generators differ.
#pragma once

#include <filesystem>
#include <string>

namespace regard {

struct Site {
  bool is_known = false;         // its configuration was found
  bool has_heading_ids = false;  // it reads {#id}, and may drop or overlook an anchor in HTML
  bool is_mdx = false;           // it reads Markdown as MDX
  std::string separator = "-";   // between the words of Python-Markdown's anchors
};

// By the generator's configuration file, which lies above the folder of its pages.
Site site_around(const std::filesystem::path& folder);

}  // namespace regard
