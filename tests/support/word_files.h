// Small Word documents, made from the XML of their body.
#pragma once

#include <zip.h>

#include <map>
#include <string>

#include "formats/xml/zip_archive.h"

namespace regard::fake {

inline std::string zipped(const std::map<std::string, std::string>& entries) {
  zip_source_t* buffer = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(buffer);
  zip_t* archive = zip_open_from_source(buffer, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, content] : entries) {
    zip_source_t* source = zip_source_buffer(archive, content.data(), content.size(), 0);
    const zip_int64_t index = zip_file_add(archive, name.c_str(), source, 0);
    index < 0 ? zip_source_free(source)
              : void(zip_set_file_compression(archive, index, ZIP_CM_STORE, 0));
  }
  zip_close(archive);
  zip_stat_t whole;
  zip_source_stat(buffer, &whole);
  std::string bytes(whole.size, '\0');
  zip_source_open(buffer);
  zip_source_read(buffer, bytes.data(), bytes.size());
  zip_source_close(buffer);
  zip_source_free(buffer);
  return bytes;
}

inline std::string word_part(const std::string& root, const std::string& content) {
  return "<w:" + root + " xmlns:w='http://schemas.openxmlformats.org/wordprocessingml/2006/main'>" +
         content + "</w:" + root + ">";
}

inline std::string word_file(const std::string& body) {
  return zipped({{"word/document.xml", word_part("document", body)}});
}

inline std::string word_body(const std::string& file) {
  const std::string xml = ZipArchive(file).read("word/document.xml");
  const std::size_t begin = xml.find('>') + 1;
  return xml.substr(begin, xml.rfind('<') - begin);
}

}  // namespace regard::fake
