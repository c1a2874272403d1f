#include "formats/site.h"

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "text/patterns.h"

namespace regard {

Site site_around(const fs::path& folder) {
  std::error_code absent;
  Site site;
  for (fs::path root =
           fs::weakly_canonical(fs::absolute(folder / "."), absent).lexically_normal() / "";
       root.has_relative_path() && !fs::exists(root / ".git", absent);) {
    root = (root / "..").lexically_normal();
    const auto has = [&](std::initializer_list<const char*> names) {
      return std::ranges::any_of(names, [&](auto name) { return fs::exists(root / name, absent); });
    };
    if (has({"mkdocs.yml", "mkdocs.yaml"})) {
      static const RE2 underscore(R"(\btoc:[\s{]*(?:\w+:[^\n,{}]*[\n,]\s*)*?separator: *["']?_)");
      error_of([&] {
        const std::string config =
            read_file(root / (has({"mkdocs.yml"}) ? "mkdocs.yml" : "mkdocs.yaml"));
        if (has_match(config, underscore)) site.separator = "_";
      });
      site.is_known = true;
      break;
    }
    site.is_mdx = has({"docusaurus.config.js", "docusaurus.config.ts", "docusaurus.config.mjs"});
    site.has_heading_ids =
        site.is_mdx ||
        has({"hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json", "config/_default"}) ||
        (has({"config.toml", "config.yaml"}) && has({"content"}));
    site.is_known = site.has_heading_ids;
    if (site.is_known) break;
  }
  return site;
}

}  // namespace regard
