// One reader for each format; read_document() chooses among them.
#pragma once

#include "formats/document.h"

namespace regard {

std::unique_ptr<Document> read_plain_text(std::string content, const Languages& languages);
std::unique_ptr<Document> read_markdown(std::string content, const Languages& languages);
std::unique_ptr<Document> read_html(std::string content, const Languages& languages);
std::unique_ptr<Document> read_srt(std::string content, const Languages& languages);
std::unique_ptr<Document> read_vtt(std::string content, const Languages& languages);
std::unique_ptr<Document> read_po(std::string content, const Languages& languages);
std::unique_ptr<Document> read_json_catalogue(std::string content, const Languages& languages);
std::unique_ptr<Document> read_docx(std::string content);

}  // namespace regard
