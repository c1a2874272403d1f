#include "formats/format.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/error.h"

namespace regard {

// Declares a reader in the place where it is named, so that a format needs no header.
#define READER(function)    \
  [] {                      \
    extern Reader function; \
    return function;        \
  }()

// clang-format off
constexpr auto kFormats = std::to_array<Format>({
    {"lines", "plain", "", READER(read_lines), Streaming::by_line},
    {"text", "text", ".txt .text", READER(read_plain_text), Streaming::by_paragraph},
    {"markdown", "Markdown", ".md .markdown .mdown .mkd", READER(read_markdown)},
    {.name = "html", .title = "HTML", .extensions = ".html .htm .xhtml", .reader = READER(read_html),
     .block_tags = "title meta body div section p h1 h2 h3 h4 h5 h6 ul ol li dt dd table tr td th "
                   "blockquote figcaption option /div /section /ul /ol /table /tr /body"},
    {"srt", "SubRip", ".srt", READER(read_srt)},
    {"vtt", "WebVTT", ".vtt", READER(read_vtt)},
    {.name = "po", .title = "PO", .extensions = ".po .pot", .reader = READER(read_po),
     .refuses_byte_order_mark = true, .merging = Merging::po},
    {.name = "json", .title = "JSON", .extensions = ".json .arb", .reader = READER(read_json),
     .is_opt_in = true, .refuses_byte_order_mark = true, .merging = Merging::json},
    {.name = "docx", .title = "Word", .extensions = ".docx", .reader = READER(read_docx),
     .is_binary = true, .merging = Merging::segments},
});
// clang-format on

namespace {

// Kinds of file that are refused by name, unless a format above has their extension.
constexpr auto kUnreadKinds = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"PDF", ".pdf"},
    {"Word 97", ".doc"},
    {"Word template or macro", ".docm .dot .dotx .dotm"},
    {"RTF", ".rtf"},
    {"OpenDocument", ".odt .ods .odp .fodt"},
    {"Pages", ".pages"},
    {"Excel", ".xls .xlsx .xlsm"},
    {"PowerPoint", ".ppt .pptx"},
    {"EPUB", ".epub"},
    {"CSV", ".csv .tsv"},
    {"XML", ".xml .resx .plist .dita"},
    {"XLIFF", ".xlf .xliff .tmx"},
    {"YAML", ".yml .yaml"},
    {"TOML", ".toml"},
    {"JSON Lines", ".jsonl .ndjson"},
    {"Jupyter notebook", ".ipynb"},
    {"MDX", ".mdx"},
    {"reStructuredText", ".rst"},
    {"AsciiDoc", ".adoc .asciidoc"},
    {"LaTeX", ".tex"},
    {"SubStation Alpha", ".ass .ssa"},
    {"TTML", ".ttml .dfxp"},
    {"compiled gettext", ".mo .gmo"},
    {"Java properties", ".properties"},
    {"Apple strings", ".strings .xcstrings"},
    {"image", ".png .jpg .jpeg .gif .webp .svg .tif .tiff .bmp .ico"},
    {"audio or video", ".mp3 .wav .ogg .flac .mp4 .mkv .mov .avi .webm"},
    {"archive", ".zip .gz .tgz .tar .bz2 .xz .zst .7z"},
});

bool has_extension(const std::filesystem::path& path, std::string_view extensions) {
  return is_listed(ascii_lower(path.extension().string()), extensions);
}

}  // namespace

std::unique_ptr<Document> Format::read(std::string content, const Languages& languages) const {
  check_document_size(content.size());
  return reader(std::move(content), languages);
}

std::vector<std::string> format_names() {
  std::vector<std::string> names(kFormats.size());
  std::ranges::transform(kFormats, names.begin(), &Format::name);
  return names;
}

const Format& default_format() { return kFormats.front(); }

const Format* format_named(std::string_view name) {
  const auto* format = std::ranges::find(kFormats, name, &Format::name);
  return format == kFormats.end() ? nullptr : format;
}

const Format* format_of(const std::filesystem::path& path) {
  for (const Format& format : kFormats) {
    if (has_extension(path, format.extensions)) return &format;
  }
  return nullptr;
}

std::optional<std::string_view> unread_kind_of(const std::filesystem::path& path) {
  for (const auto& [title, extensions] : kUnreadKinds) {
    if (has_extension(path, extensions) && format_of(path) == nullptr) return title;
  }
  return std::nullopt;
}

}  // namespace regard
