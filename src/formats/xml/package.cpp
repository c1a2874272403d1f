#include "formats/xml/package.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/ascii.h"

namespace regard {
namespace {

std::string without_password(std::string content) {
  if (content.starts_with("\xD0\xCF\x11\xE0"))
    fail("this is an Office 97 file or has a password; save it in today's format without one");
  return content;
}

}  // namespace

Package::Package(std::string content)
    : SplicedDocument(without_password(std::move(content))), archive_(bytes()) {}

std::vector<std::string> Package::names_like(const RE2& pattern) const {
  std::vector<std::string> names = archive_.names();
  std::erase_if(names, [&](const std::string& name) { return !RE2::FullMatch(name, pattern); });
  std::ranges::sort(names, {}, [](std::string_view name) {
    return std::tuple(name.substr(0, name.find_first_of(kDigits)), name.size(), name);
  });
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Package::Part Package::unpack(const std::string& name) {
  if (!by_name_.contains(name)) {
    parts_.push_back({name, append(archive_.read(name))});
    by_name_[name] = parts_.size() - 1;
  }
  return parts_[by_name_[name]];
}

std::vector<Package::Part> Package::unpack_all(const RE2& pattern) {
  std::vector<Part> parts;
  for (const std::string& name : names_like(pattern)) parts.push_back(unpack(name));
  return parts;
}

void Package::read_xml(const Part& part, const std::function<void(const XmlElement&)>& read,
                       XmlTree::Doctype doctype) const {
  with_context(part.name, [&] { read(XmlTree(bytes(), part.bytes, doctype).root()); });
}

std::string Package::resolve(const Part& part, std::string_view reference) {
  std::string path;
  for (std::size_t at = 0; at < reference.size() && reference[at] != '#'; ++at) {
    const std::string_view digits = reference.substr(at + 1, 2);
    unsigned char byte = reference[at];
    if (byte == '%')
      at += std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin();
    path += static_cast<char>(byte);
  }
  return (std::filesystem::path("/" + part.name).parent_path() / path)
      .lexically_normal()
      .relative_path();
}

int Package::line_at(std::size_t offset) const {
  const auto is_before = [&](const Part& part) { return part.bytes.begin <= offset; };
  return std::max<int>(1, std::ranges::partition_point(parts_, is_before) - parts_.begin());
}

Written Package::write_with_edits(std::span<const Translation> translations) const {
  Written written;
  std::vector<Translation> revised;
  if (revise && translations.size() == segments().size()) {
    revised.assign(translations.begin(), translations.end());
    revise(segments(), revised, written);
    translations = revised;
  }
  Splice splice(*this, translations);
  std::map<std::string, std::string> changed;
  for (const auto& [name, part] : parts_) {
    std::string xml = splice.render(part);
    if (finish) xml = finish(name, std::move(xml));
    if (xml != part.of(bytes())) changed[name] = std::move(xml);
  }
  written.content = ZipArchive(file().of(bytes())).with_replaced(changed);
  return written;
}

}  // namespace regard
