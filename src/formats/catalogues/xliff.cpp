// XLIFF 1.2 and 2.0: each unit that has no translation gets a <target>.
#include "formats/catalogues/program_values.h"
#include "formats/catalogues/xml_message.h"
#include "text/patterns.h"

namespace regard {
namespace {

class XliffReader {
 public:
  explicit XliffReader(Catalogue& catalogue) : catalogue_(catalogue), file_(catalogue.source) {
    const XmlTree tree = read_catalogue_xml(catalogue, {"resname", "name", "translate"});
    const XmlElement& root = tree.root();
    if (root.name != "xliff")
      fail("line {}: not XLIFF: it starts with <{}>", catalogue.line_at(root.start_tag.begin),
           root.name);
    is_second_ = attribute(root, "version").starts_with('2');
    if (is_second_) set_language(root, "srclang", "trgLang");
    read_group(catalogue.root, root, {});
  }

 private:
  struct Inherited {
    bool translates = true;
    bool keeps_space = false;
  };

  std::string attribute(const XmlElement& element, std::string_view name) const {
    return element.attribute(file_, name);
  }

  void set_language(const XmlElement& element, std::string_view source_name,
                    std::string_view target_name) {
    const std::string& wanted = catalogue_.languages.to;
    catalogue_.check_source_language(attribute(element, source_name), element.start_tag.begin);
    stated_target_ = attribute(element, ascii_lower(target_name));
    const std::string language = primary_language(stated_target_);
    is_other_target_ = !language.empty() && language != primary_language(wanted);
    // Symfony and Xcode write the source language's own file as a translation into itself.
    targets_are_sources_ =
        is_other_target_ && language == primary_language(attribute(element, source_name));
    if (language != primary_language(wanted))
      catalogue_.replace(element.start_tag,
                         with_attribute(element.start_tag.of(file_), target_name, wanted));
  }

  Inherited inherit(Inherited outer, const XmlElement& element) const {
    const std::string translate = attribute(element, "translate"),
                      space = attribute(element, "xml:space");
    return {translate.empty() ? outer.translates : translate != "no",
            space.empty() ? outer.keeps_space : space == "preserve"};
  }

  void read_group(CatalogueEntry& group, const XmlElement& parent, Inherited outer) {
    std::map<std::string, int> uses;
    for (const XmlElement& element : parent.children) {
      const bool is_unit = is_listed(element.name, "trans-unit unit");
      const std::string name =
          attribute(element, element.name == "file" && !is_second_ ? "original" : "id");
      std::string key = is_unit ? name : fmt::format("<{}> {}", element.name, name);
      if (const int earlier = uses[key]++; earlier > 0) key += fmt::format(" ({})", earlier + 1);
      CatalogueEntry& entry = catalogue_.add_entry(
          group,
          {key, element.bytes(), element.end_tag.empty() ? element.bytes() : element.content()},
          "<");
      const Inherited inner = inherit(outer, element);
      if (is_unit || element.name == "file") entry.head = element.start_tag;
      if (element.name == "file" && !is_second_)
        set_language(element, "source-language", "target-language");
      if (is_listed(element.name, "file body group")) read_group(entry, element, inner);
      if (!is_unit) continue;
      entry.state = attribute(element, "approved");
      if (!is_second_) read_segment(entry, element, inner);
      for (const XmlElement& segment : element.children) {
        if (segment.name == "segment") read_segment(entry, segment, inner);
        if (segment.name != "originalData") continue;
        for (const XmlElement& code : segment.children) entry.original += code.content().of(file_);
      }
    }
  }

  XmlMessage::Code classify(const XmlElement& code) const {
    using Code = XmlMessage::Code;
    const std::string id = attribute(code, "id");
    const auto pair_name = [](std::string name) {
      std::erase_if(name, [](char c) { return !is_ascii_alnum(c); });
      return 'p' + name;
    };
    if (attribute(code, "mtype") == "protected" || attribute(code, "translate") == "no")
      return {Code::whole, "x"};
    if (attribute(code, "mtype") == "seg") return {Code::around, "p"};
    if (is_listed(code.name, "g pc mrk")) return {Code::around, "g"};
    if (is_listed(code.name, "bx bpt sc sm ex ept ec em")) {
      const std::string reference = attribute(code, "rid") + attribute(code, "startref");
      return {code.name.starts_with('e') ? Code::closes : Code::opens,
              pair_name(reference.empty() ? id : reference)};
    }
    // Angular writes each HTML tag as a placeholder, and numbers only those that open.
    static const RE2 angular(R"((START|CLOSE)_(\w+?)(?:_\d+)?)");
    if (std::string side, tag; RE2::FullMatch(id, angular, &side, &tag))
      return {side == "START" ? Code::opens : Code::closes, pair_name(tag)};
    const bool is_break = attribute(code, "ctype") == "lb" ||
                          attribute(code, "subtype") == "xlf:lb" ||
                          attribute(code, "equiv") == "LINE_BREAK";
    return {Code::whole, is_break ? "br" : "x"};
  }

  XmlMessage message_in(const XmlElement& element) const {
    return {file_, element, std::bind_front(&XliffReader::classify, this)};
  }

  // What an element says, with its codes as they are numbered in it.
  static std::string text_of(const XmlMessage& message, bool keeps_space) {
    static const RE2 layout(R"([ \t]*\n[ \t]+)");
    std::string text = message.text;
    if (!keeps_space) RE2::GlobalReplace(&text, layout, " ");
    return text;
  }

  // `segment` holds a <source> and perhaps a <target>.
  void read_segment(CatalogueEntry& entry, const XmlElement& segment, Inherited outer) {
    const XmlElement* source =
        segment.child("seg-source") ? segment.child("seg-source") : segment.child("source");
    const XmlElement* target = segment.child("target");
    if (source == nullptr) return;
    const bool keeps_space = inherit(outer, *source).keeps_space;
    const std::string original = text_of(message_in(*source), keeps_space);
    const std::string words = target ? text_of(message_in(*target), keeps_space) : "";
    const std::string state =
        target || is_second_ ? attribute(is_second_ ? segment : *target, "state") : "";
    entry.original += original;
    source->walk([&](const XmlElement& code) {
      if (&code != source)
        entry.original += attribute(code, "id") +
                          std::string(code.children.empty() ? code.content().of(file_) : "");
      return true;
    });

    // A tool that cuts sentences leaves only their marks in an empty target.
    static const RE2 only_codes(fmt::format(R"((?:\s|<[^<>]* {}\d+/?>)*)", kElementMark));
    const bool is_blank = RE2::FullMatch(words, only_codes) &&
                          (words.empty() || !RE2::FullMatch(original, only_codes));
    const bool is_copy = words == original &&
                         (is_other_target_ || is_listed(state, "new needs-translation initial"));
    if (!is_blank && !is_copy && !targets_are_sources_) {
      if (is_other_target_) {
        fail(
            "line {}: the file holds translations into '{}', not '{}'; translate one that has none",
            catalogue_.line_at(target->start_tag.begin), stated_target_, catalogue_.languages.to);
      }
      entry.texts.push_back(words);
      entry.state += state;
    } else if (outer.translates &&
               (attribute(segment, "approved") != "yes" || targets_are_sources_) &&
               !original.empty()) {
      entry.texts.emplace_back();
      add_target(segment, *source, targets_are_sources_ && !is_blank ? *target : *source,
                 keeps_space);
    }
    if (is_second_) entry.items.resize(entry.texts.size(), segment.bytes());
  }

  void add_target(const XmlElement& segment, const XmlElement& source, const XmlElement& english,
                  bool keeps_space) {
    const XmlMessage xml = message_in(english);
    const std::string text = text_of(xml, keeps_space);
    const auto encode = [xml](const std::string& to) { return xml.xml_of(to, escape_xml); };
    const std::function<std::string(Splice&)> written =
        is_for_program(text, text, catalogue_.languages.from)
            ? [bytes = std::string(english.content().of(file_))](Splice&) { return bytes; }
            : read_message(catalogue_, {english.content(), text, encode, kind_by_directives(text)},
                           catalogue_.languages, catalogue_.line_at(source.start_tag.begin));

    const XmlElement* target = segment.child("target");
    const std::string name = source.prefix(file_) + "target";
    std::string start = target ? std::string(target->start_tag.of(file_)) : '<' + name + '>';
    if (start.ends_with("/>")) start.erase(start.size() - 2, 1);
    if (target && target->find_attribute(file_, "xml:lang"))
      start = with_attribute(start, "xml:lang", catalogue_.languages.to);
    if (source.find_attribute(file_, "xml:space"))
      start = with_attribute(start, "xml:space", keeps_space ? "preserve" : "default");
    if (is_second_) {
      catalogue_.replace(segment.start_tag,
                         with_attribute(segment.start_tag.of(file_), "state", "translated"));
    } else {
      start = with_attribute(with_attribute(start, "state", "needs-review-translation"),
                             "state-qualifier", "mt-suggestion");
      if (attribute(segment, "approved") == "yes")
        catalogue_.replace(segment.start_tag,
                           with_attribute(segment.start_tag.of(file_), "approved", "no"));
    }
    const std::string gap = catalogue_.gap_before(source.start_tag.begin);
    const Range place =
        target ? target->bytes() : Range{source.bytes().end - 1, source.bytes().end};
    if (!target) start.insert(0, '>' + (gap == " " ? "" : gap));
    catalogue_.add_edit(
        place, [=](Splice& splice) { splice.write(start + written(splice) + "</" + name + '>'); });
  }

  Catalogue& catalogue_;
  std::string_view file_;
  bool is_second_ = false;  // version 2
  std::string stated_target_;
  bool is_other_target_ = false;
  bool targets_are_sources_ = false;
};

}  // namespace

std::unique_ptr<Document> read_xliff(std::string content, const ReadOptions& options) {
  auto catalogue = std::make_unique<Catalogue>(std::move(content), options.languages);
  const XliffReader reader(*catalogue);
  return catalogue;
}

}  // namespace regard
