// The kinds of file that we read, and the kinds that we know we do not.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace regard {

enum class Format { lines, text, markdown, html, srt, vtt, po, json, docx };

// The names that --format takes.
std::vector<std::string> format_names();
std::string_view format_name(Format format);
std::optional<Format> format_named(std::string_view name);

// Both go by the extension, in any case.
std::optional<Format> format_of(const std::filesystem::path& path);
// The name of a kind, such as "PDF", that would be ruined if it were translated as lines.
std::optional<std::string_view> unread_kind_of(const std::filesystem::path& path);

}  // namespace regard
