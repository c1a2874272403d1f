#include "documents/update/outputs.h"

#include <fmt/chrono.h>

#include "documents/streams.h"

namespace regard {

std::unique_ptr<Merge> merge_by_format(MergeInput input) {
  switch (input.format.merging) {
    case Merging::json:
      return merge_json(std::move(input));
    case Merging::po:
      return merge_po(std::move(input));
    case Merging::catalogue:
      return merge_catalogue(std::move(input));
    case Merging::segments:
      return merge_segments(std::move(input));
    default:
      return merge_text(std::move(input));
  }
}

std::string read_output(const fs::path& path, const Format& format, std::string_view& mark) {
  return reading_output([&] {
    std::error_code unknown;
    check_document_size(fs::file_size(path, unknown), format.most_bytes());
    std::string bytes = read_file(path);
    if (format.is_binary) return bytes;
    mark = bytes.starts_with(kByteOrderMark) ? kByteOrderMark : "";
    return format.decode(bytes, "it");
  });
}

std::uint64_t hash_of_files(std::span<const fs::path> paths) {
  StableHash hash;
  for (const fs::path& path : paths) {
    ByteReader reader(Input{path});
    for (std::string_view bytes; !(bytes = reader.read()).empty();) hash.add(bytes);
  }
  return hash.value();
}

bool holds_persons_work(const fs::path& output, const Record& record) {
  if (record.has_corrections()) return true;
  const Format* format = format_named(record.kind);
  if (format == nullptr || format->is_binary) {
    return record.blocks.empty() ||
           record.blocks.front().lines != std::vector{Digest{hash_of_file(output)}};
  }
  bool edited = true;
  error_of([&] {
    std::string_view mark;
    const MergeInput input{*format, record.languages, format->merging == Merging::json ? "{}" : "",
                           read_output(output, *format, mark), record.blocks};
    edited = format->merging == Merging::catalogue ? catalogue_is_edited(input)
                                                   : merge_by_format(input)->edited;
  });
  return edited;
}

void add_to_review(const fs::path& folder, const std::string& name,
                   std::span<const Displaced> displaced, const Access& access) {
  const std::time_t now = std::time(nullptr);
  std::tm today{};
  ::localtime_r(&now, &today);
  std::string text;
  for (const Displaced& each : displaced) {
    text += fmt::format("== {}, {:%F}: {}\n", name, today, each.why);
    if (!each.new_source.empty())
      text += fmt::format("-- The source is now:\n{}\n", each.new_source);
    text += fmt::format("-- The output had:\n{}\n\n", each.words);
  }
  append_to_file(folder / kReviewFile, text, access);
}

fs::path back_up(const fs::path& output, const fs::path& folder, const Access& access) {
  const fs::path backups = folder / ".regard-before";
  if (fs::is_symlink(backups)) fail("{} is a link; replace it with a folder", backups.string());
  make_folders(backups);
  fs::path copy = backups / fmt::format("{}-{:012x}{}", output.stem().string(),
                                        hash_of_file(output), output.extension().string());
  std::error_code absent;
  fs::remove(copy, absent);  // the same bytes, or a link
  AtomicFile file(copy, access);
  copy_bytes(output, file);
  file.commit();
  return copy;
}

}  // namespace regard
