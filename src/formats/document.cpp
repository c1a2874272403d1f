#include "formats/document.h"

#include "base/error.h"
#include "formats/readers.h"

namespace regard {

std::unique_ptr<Document> read_document(Format format, std::string content,
                                        const Languages& languages) {
  if (content.size() > kMaxDocumentBytes) {
    fail("the document is larger than the limit of {} MiB; split it", kMaxDocumentBytes >> 20);
  }
  switch (format) {
    case Format::text:
      return read_plain_text(std::move(content), languages);
    case Format::markdown:
      return read_markdown(std::move(content), languages);
    case Format::html:
      return read_html(std::move(content), languages);
    case Format::srt:
      return read_srt(std::move(content), languages);
    case Format::vtt:
      return read_vtt(std::move(content), languages);
    case Format::po:
      return read_po(std::move(content), languages);
    case Format::json:
      return read_json_catalogue(std::move(content), languages);
    case Format::docx:
      return read_docx(std::move(content));
    case Format::lines:
      break;
  }
  fail("{} is not a document format", format_name(format));
}

}  // namespace regard
