#include "formats/format.h"

#include <algorithm>
#include <array>

#include "formats/characters.h"

namespace regard {
namespace {

struct FileKind {
  std::string_view name;
  std::string_view extensions;
};

// In the order of Format.
constexpr auto kFormats = std::to_array<FileKind>({
    {"lines", ""},
    {"text", ".txt .text"},
    {"markdown", ".md .markdown .mdown .mkd"},
    {"html", ".html .htm .xhtml"},
    {"srt", ".srt"},
    {"vtt", ".vtt"},
    {"po", ".po .pot"},
    {"json", ".json .arb"},
    {"docx", ".docx"},
});

constexpr auto kUnreadKinds = std::to_array<FileKind>({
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

template <class Kinds>
auto find_by_extension(const Kinds& kinds, const std::filesystem::path& path) {
  const std::string extension = ascii_lower(path.extension().string());
  return std::ranges::find_if(
      kinds, [&](const FileKind& kind) { return is_listed(extension, kind.extensions); });
}

std::optional<Format> format_at(const FileKind* kind) {
  if (kind == kFormats.end()) return std::nullopt;
  return static_cast<Format>(kind - kFormats.begin());
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names(kFormats.size());
  std::ranges::transform(kFormats, names.begin(), &FileKind::name);
  return names;
}

std::string_view format_name(Format format) {
  return kFormats.at(static_cast<std::size_t>(format)).name;
}

std::optional<Format> format_named(std::string_view name) {
  return format_at(std::ranges::find(kFormats, name, &FileKind::name));
}

std::optional<Format> format_of(const std::filesystem::path& path) {
  return format_at(find_by_extension(kFormats, path));
}

std::optional<std::string_view> unread_kind_of(const std::filesystem::path& path) {
  const auto* kind = find_by_extension(kUnreadKinds, path);
  if (kind == kUnreadKinds.end()) return std::nullopt;
  return kind->name;
}

}  // namespace regard
