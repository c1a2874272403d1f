// The first line names a format, and the rest is a file. What its reader accepts must keep its keys
// through a hostile translation, and must merge with its own earlier output.
#include <cstdio>

#include "base/encoding.h"
#include "documents/update/outputs.h"
#include "formats/catalogues/catalogue.h"
#include "support/fake_translations.h"

namespace {

using namespace regard;

std::string keys_in(const CatalogueEntry& group) {
  std::string keys = group.key;
  for (const CatalogueEntry& child : group.children) keys += '(' + keys_in(child) + ')';
  return keys;
}

std::string keys_of(const Format& format, const std::string& file) {
  const auto document = format.read(file, {"fr", "fr"});
  const auto* catalogue = dynamic_cast<const Catalogue*>(document.get());
  return catalogue ? keys_in(catalogue->root) : "";
}

Merged merged(MergeInput input) {
  const std::unique_ptr<Merge> merge = merge_by_format(std::move(input));
  MovedBlocks none;
  merge->settle(none);
  std::vector<Translation> translations;
  for (const Source& segment : merge->segments()) translations.push_back(fake::unchanged(segment));
  return merge->finish(translations);
}

void require(bool holds, const std::string& output) {
  if (holds) return;
  std::fprintf(stderr, "it became:\n%s\n", output.c_str());
  std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string name(input.substr(0, input.find('\n')));
  const Format* format = format_named(name);
  if (!format || (format->merging != Merging::catalogue && name != "csv")) return 0;
  std::string file, same;
  try {
    file = decode_text(input.substr(std::min(size, name.size() + 1)));
    same = fake::spliced(name, file, fake::unchanged);
  } catch (const Error&) {
    return 0;
  }
  const std::string hostile = fake::spliced(name, file, fake::Hostile(size));
  require(keys_of(*format, hostile) == keys_of(*format, same), hostile);
  const Merged first = merged({*format, {"en", "fr"}, file, {}, {}});
  const Merged second = merged({*format, {"en", "fr"}, file, first.content, first.blocks});
  require(second.content == first.content, second.content);
  return 0;
}
