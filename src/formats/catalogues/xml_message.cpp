#include "formats/catalogues/xml_message.h"

#include <algorithm>

#include "formats/html/tags.h"
#include "text/language_tag.h"
#include "text/patterns.h"

namespace regard {

XmlMessage::XmlMessage(std::string_view file, const XmlElement& element, const Classify& classify)
    : source_(element.content().of(file)) {
  read_content(file, element, classify);
}

void XmlMessage::read_content(std::string_view file, const XmlElement& element,
                              const Classify& classify) {
  std::size_t position = element.content().begin;
  for (const XmlElement& child : element.children) {
    read_text(Range{std::exchange(position, child.bytes().end), child.start_tag.begin}.of(file));
    const auto [role, name] = classify(child);
    const std::string_view bytes = child.bytes().of(file);
    if (role == Code::around && !child.content().empty()) {
      const int pair = static_cast<int>(codes_.size()) + 1;
      add_code('<' + name, child.start_tag.of(file), ">", pair);
      read_content(file, child, classify);
      add_code("</" + name, child.end_tag.of(file), ">", -pair);
    } else if (role == Code::opens || role == Code::closes) {
      add_code((role == Code::opens ? "<" : "</") + name, bytes, ">");
    } else {
      // A directive inside it must not pass another, so its tag shows one too.
      const bool has_directive =
          kind_by_directives(child.content().of(file)) == MessageKind::printf;
      hides_directive = hides_directive || has_directive;
      add_code('<' + name + (has_directive ? " %s" : ""), bytes, "/>");
    }
  }
  read_text(Range{position, element.content().end}.of(file));
}

void XmlMessage::read_text(std::string_view bytes) {
  static const RE2 special(R"((?s)(<!\[CDATA\[.*?\]\]>|<!--.*?-->|<\?.*?\?>|&[^#;][^;]*;))");
  const auto add_plain = [&](std::string_view plain) {
    std::string decoded = xml_text(plain);
    RE2::GlobalReplace(&decoded, as_piece(kElementMark), "\uFFFD");
    text += decoded;
  };
  std::size_t plain_begin = 0;
  re2::StringPiece rest = as_piece(bytes);
  for (re2::StringPiece found; RE2::FindAndConsume(&rest, special, &found);) {
    const Range code = range_in(bytes, found);
    if (code.of(bytes).starts_with("<![") ||
        is_listed(code.of(bytes), "&amp; &lt; &gt; &quot; &apos;"))
      continue;
    add_plain(Range{std::exchange(plain_begin, code.end), code.begin}.of(bytes));
    add_code("<x", code.of(bytes), "/>");
  }
  add_plain(bytes.substr(plain_begin));
}

void XmlMessage::add_code(std::string_view start, std::string_view bytes, std::string_view end,
                          int pair) {
  text += fmt::format("{} {}{}{}", start, kElementMark, codes_.size(), end);
  codes_.push_back({std::string(bytes), pair});
}

std::string XmlMessage::xml_of(std::string_view translation,
                               const std::function<std::string(std::string_view)>& escape) const {
  static const RE2 tag(fmt::format(R"((<[^<>]* {}(\d{{1,9}})/?>))", kElementMark));
  std::string xml;
  std::vector<int> open;
  re2::StringPiece found;
  for (std::size_t number = 0; has_match(translation, tag, &found, &number);) {
    const Range bytes = range_in(translation, found);
    if (number >= codes_.size()) return source_;
    const auto& [original, pair] = codes_[number];
    if (pair < 0 && (open.empty() || open.back() != -pair)) return source_;
    if (pair != 0) pair > 0 ? open.push_back(pair) : open.pop_back();
    xml += escape(translation.substr(0, bytes.begin)) + original;
    translation.remove_prefix(bytes.end);
  }
  return open.empty() ? xml + escape(translation) : source_;
}

XmlTree read_catalogue_xml(Catalogue& catalogue, std::vector<std::string> names) {
  catalogue.agreeing_head = [names = std::move(names)](std::string_view theirs,
                                                       std::string_view ours) {
    std::string tag(theirs);
    const Tag source = *read_tag(ours, 0), output = *read_tag(theirs, 0);
    for (const std::string& name : names) {
      // A translation may name its unit although the source does not, as Symfony's do.
      if (!source.find(name) && !name.ends_with("name") && tag.find(name) != kNowhere)
        RE2::Replace(&tag, R"(\s)" + name + R"(\s*=\s*(?:"[^"]*"|'[^']*'))", "");
    }
    for (const auto& [name, value, quote] : source.attributes) {
      // A person's "fr-CA" stays.
      const bool is_new_language =
          is_listed(name, "trglang target-language") &&
          (!output.find(name) || primary_language(output.find(name)->value.of(theirs)) !=
                                     primary_language(value.of(ours)));
      if (name.starts_with("xmlns:") || is_new_language || std::ranges::count(names, name) > 0)
        tag = with_attribute(
            tag, ours.substr(ascii_lower(ours).rfind(name, value.begin - 1), name.size()),
            value.of(ours));
    }
    return tag;
  };
  static const RE2 declaration(as_piece(kXmlCharset));
  re2::StringPiece name;
  if (has_match(catalogue.source, declaration, &name) &&
      ascii_lower({name.data(), name.size()}) != "utf-8")
    catalogue.replace(range_in(catalogue.source, name), "UTF-8");
  XmlTree tree(catalogue.source, catalogue.file(), XmlTree::Doctype::allowed);
  catalogue.root.value = tree.root().content();
  catalogue.root.head = tree.root().start_tag;
  return tree;
}

}  // namespace regard
