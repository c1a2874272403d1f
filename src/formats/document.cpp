#include "formats/document.h"

#include "base/error.h"

namespace regard {

std::unique_ptr<Document> read_document(Format format, std::string /*content*/,
                                        const Languages& /*languages*/) {
  fail("{} is not a document format", format_name(format));
}

}  // namespace regard
