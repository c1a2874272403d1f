#include "formats/format.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/encoding.h"
#include "base/error.h"
#include "formats/splice/escapes.h"
#include "formats/xml/xml_tree.h"
#include "text/patterns.h"

namespace regard {

// Declares a reader in the place where it is named, so that a format needs no header.
#define READER(function)    \
  [] {                      \
    extern Reader function; \
    return function;        \
  }()

std::string separated_like(std::string file, std::string_view model);  // in tables/csv.cpp

// clang-format off
constexpr auto kFormats = std::to_array<Format>({
    {"lines", "plain", "", READER(read_lines), Streaming::by_line},
    {"text", "text", ".txt .text", READER(read_plain_text), Streaming::by_paragraph},
    {"markdown", "Markdown", ".md .markdown .mdown .mkd", READER(read_markdown)},
    {"mdx", "MDX", ".mdx", READER(read_mdx)},
    {.name = "html", .title = "HTML", .extensions = ".html .htm .xhtml", .reader = READER(read_html),
     .block_tags = "title meta body div section p h1 h2 h3 h4 h5 h6 ul ol li dt dd table tr td th "
                   "blockquote figcaption option /div /section /ul /ol /table /tr /body",
     .charset_pattern = R"((?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w.:-]+))"},
    {"srt", "SubRip", ".srt", READER(read_srt)},
    {"vtt", "WebVTT", ".vtt", READER(read_vtt)},
    {.name = "po", .title = "PO", .extensions = ".po .pot", .reader = READER(read_po),
     .refuses_byte_order_mark = true, .merging = Merging::po,
     .charset_pattern = R"((?i)Content-Type:[^"\n]*charset=([\w.:-]+))"},
    {.name = "json", .title = "JSON", .extensions = ".json .jsonc .arb", .reader = READER(read_json),
     .is_opt_in = true, .refuses_byte_order_mark = true, .merging = Merging::json},
    {.name = "docx", .title = "Word", .extensions = ".docx", .reader = READER(read_docx),
     .is_binary = true, .merging = Merging::segments},
    {.name = "xliff", .title = "XLIFF", .extensions = ".xlf .xliff", .reader = READER(read_xliff),
     .merging = Merging::catalogue, .charset_pattern = kXmlCharset},
    {.name = "android", .title = "Android XML", .extensions = ".xml", .reader = READER(read_android),
     .is_opt_in = true, .merging = Merging::catalogue, .charset_pattern = kXmlCharset},
    {.name = "strings", .title = "Apple strings", .extensions = ".strings", .reader = READER(read_strings),
     .refuses_byte_order_mark = true, .merging = Merging::catalogue},
    {.name = "xcstrings", .title = "Xcode catalogue", .extensions = ".xcstrings", .reader = READER(read_xcstrings),
     .refuses_byte_order_mark = true, .merging = Merging::catalogue},
    {.name = "yaml", .title = "YAML", .extensions = ".yml .yaml", .reader = READER(read_yaml),
     .is_opt_in = true, .refuses_byte_order_mark = true, .merging = Merging::catalogue},
    {.name = "properties", .title = "Java properties", .extensions = ".properties", .reader = READER(read_properties),
     .is_opt_in = true, .refuses_byte_order_mark = true, .falls_back_on_latin1 = true,
     .merging = Merging::catalogue},
    {.name = "csv", .title = "CSV", .extensions = ".csv .tsv", .reader = READER(read_csv),
     .is_opt_in = true, .has_columns = true, .saved_like = separated_like},
    {.name = "xlsx", .title = "Excel", .extensions = ".xlsx", .reader = READER(read_xlsx),
     .is_binary = true, .is_opt_in = true, .has_columns = true, .merging = Merging::segments},
    {.name = "pptx", .title = "PowerPoint", .extensions = ".pptx", .reader = READER(read_pptx),
     .is_binary = true, .merging = Merging::segments},
    {.name = "odf", .title = "OpenDocument", .extensions = ".odt .odp .ods", .reader = READER(read_odf),
     .is_binary = true, .has_columns = true, .merging = Merging::segments},
    {.name = "epub", .title = "EPUB", .extensions = ".epub", .reader = READER(read_epub),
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
    {"flat or template OpenDocument", ".fodt .fods .fodp .ott .ots .otp .odg"},
    {"Pages, Numbers or Keynote", ".pages .numbers .key"},
    {"Excel 97 or macro", ".xls .xlsm .xlsb"},
    {"PowerPoint 97 or macro", ".ppt .pptm"},
    {"XML", ".resx .plist .stringsdict .dita .tmx"},
    {"TOML", ".toml"},
    {"JSON Lines", ".jsonl .ndjson"},
    {"Jupyter notebook", ".ipynb"},
    {"reStructuredText", ".rst"},
    {"AsciiDoc", ".adoc .asciidoc"},
    {"LaTeX", ".tex"},
    {"SubStation Alpha", ".ass .ssa"},
    {"TTML", ".ttml .dfxp"},
    {"compiled gettext", ".mo .gmo"},
    {"Fluent", ".ftl"},
    {"mail", ".eml .mbox .msg .ics .vcf"},
    {"configuration", ".ini .cfg .conf .cnf .env .lock .desktop .service .cmake .mk .gradle .tf"},
    {"source code",
     ".c .h .cc .cpp .cxx .hpp .cs .java .kt .scala .swift .m .go .rs .zig .dart .py .pyi "
     ".rb .php .pl .lua .r .jl .hs .ex .erl .clj .js .mjs .cjs .jsx .ts .tsx .vue .svelte "
     ".astro .css .scss .sass .less .sql .sh .bash .zsh .fish .bat .ps1 .proto .diff .patch"},
    {"image", ".png .jpg .jpeg .gif .webp .svg .tif .tiff .bmp .ico"},
    {"audio or video", ".mp3 .wav .ogg .flac .mp4 .mkv .mov .avi .webm"},
    {"archive", ".zip .gz .tgz .tar .bz2 .xz .zst .7z"},
});

bool has_extension(const std::filesystem::path& path, std::string_view extensions) {
  return is_listed(ascii_lower(path.extension().string()), extensions);
}

// Files that a program reads, although their extension is one of text, or they have none.
bool is_configuration(const std::filesystem::path& path) {
  static const RE2 pattern(
      R"((?i)(?:^|/)(?:(?:robots|ads|app-ads|security|cmakelists|cmakecache|runtime|apt)"
      R"(|(?:(?:dev|tests?|docs?|build|ci|lint)[-_.])?(?:requirements|constraints)(?:[-_.][a-z\d.]+)?)"
      R"(|requirements/(?:base|common|dev|prod|production|local|tests?|docs?|lint|ci|main))\.txt)"
      R"(|(?:package|package-lock|composer|tsconfig|jsconfig)\.json)"
      R"(|(?:pom|androidmanifest|web)\.xml|(?:gradle|gradle-wrapper|local|application|log4j2?)\.properties)"
      R"(|(?:(?:docker-)?compose|mkdocs|_config|pubspec|pnpm-lock|database|application)\.ya?ml)"
      R"(|(?:gnu)?makefile|dockerfile|gemfile|procfile|cname|_redirects|_headers|\.env)$)");
  return has_match(path.native(), pattern);
}

}  // namespace

std::string Format::without_latin1(std::string bytes) const {
  if (!falls_back_on_latin1 || !error_of([&] { decode_text(bytes); })) return bytes;
  return escape_characters(decode_text(bytes, "ISO-8859-1"),
                           [](CodePoint c) { return c.code > '~'; });
}

std::string Format::encoding_of(std::string_view bytes) const {
  // Many files that say Latin-1 are UTF-8 by now, which real Latin-1 text never passes for.
  std::string charset;
  if (charset_pattern.empty() || !error_of([&] { decode_text(bytes); }) ||
      !has_match(bytes, RE2(as_piece(charset_pattern), RE2::Latin1), &charset)) {
    return "";
  }
  // As in browsers, these stand for their superset.
  if (is_listed(ascii_lower(charset), "iso-8859-1 latin1 ascii us-ascii")) return "windows-1252";
  const bool is_known = !error_of([&] { const TextDecoder decoder(charset); });
  return is_known && !ascii_lower(charset).starts_with("utf") ? charset : "";
}

std::string Format::decode(std::string_view bytes, std::string_view what) const {
  const std::string declared = encoding_of(bytes);
  return declared.empty() ? decode_side_file(without_latin1(std::string(bytes)),
                                             fmt::format("{} as UTF-8", what))
                          : decode_text(bytes, declared);
}

std::unique_ptr<Document> Format::read(std::string content, const Languages& languages,
                                       const ReadSettings& settings) const {
  check_document_size(content.size(), most_bytes());
  if (streaming == Streaming::none && !is_binary) {
    check_part_count(std::max(std::ranges::count(content, '\n'), std::ranges::count(content, '\r')),
                     "lines");
  }
  return reader(std::move(content), {settings, languages});
}

std::span<const Format> all_formats() { return kFormats; }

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
    if (has_extension(path, format.extensions) && !is_configuration(path)) return &format;
  }
  return nullptr;
}

std::optional<std::string_view> unread_kind_of(const std::filesystem::path& path) {
  if (is_configuration(path)) return "configuration";
  for (const auto& [title, extensions] : kUnreadKinds) {
    if (has_extension(path, extensions) && format_of(path) == nullptr) return title;
  }
  return std::nullopt;
}

std::string why_unread(std::string_view kind, const std::filesystem::path& path) {
  const std::string advice =
      kind == "PDF"
          ? fmt::format("this translates its text: pdftotext '{}' - | regard --format text",
                        replace_characters(path.native(), "'", {"'\\''"}))
          : fmt::format("convert it, or say with --format that it is one of: {}",
                        fmt::join(format_names(), ", "));
  return fmt::format("regard does not read {} files; {}", kind, advice);
}

}  // namespace regard
