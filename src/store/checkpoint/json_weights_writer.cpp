#include <fmt/compile.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <cmath>

#include "base/error.h"
#include "store/checkpoint/checkpoint.h"
#include "store/untrusted.h"

namespace regard {
namespace {

std::string to_base64(std::string_view bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
  return text;
}

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

// The fewest digits that read back as the same float. With ".0", -0 keeps its sign in any reader.
void append_number(std::string& out, float number) {
  char digits[32];
  const std::string_view text(digits, fmt::format_to(digits, FMT_COMPILE("{}"), number));
  out += text;
  if (text.find_first_of(".e") == std::string_view::npos) out += ".0";
}

void write_tensor(AtomicFile& file, const std::string& name, const Tensor& tensor) {
  file.write(fmt::format("{}:{{\"shape\":[{}],\"data\":[", json_string(name),
                         fmt::join(tensor.shape, ",")));
  const std::size_t row_size = tensor.shape.empty() ? 1 : tensor.shape.back();
  std::vector<float> row(std::min(row_size, tensor.size()));
  std::string line;
  for (std::size_t first = 0; first < tensor.size(); first += row_size) {
    tensor.read(first, row_size, row.data());
    line = first == 0 ? "\n" : ",\n";
    for (const float number : row) {
      if (!std::isfinite(number)) {
        fail("tensor {} holds an infinity or a NaN, which JSON cannot", excerpt(name));
      }
      append_number(line, number);
      line += ',';
    }
    line.pop_back();
    file.write(line);
  }
  file.write("]}");
}

// PyTorch's files give tied weights under several names; the last (shared.weight) stands for all.
bool is_tied_to_a_later_name(Tensors::const_iterator entry, const Tensors& tensors) {
  const Tensor& tensor = entry->second;
  return tensor.size() > 0 && std::any_of(std::next(entry), tensors.end(), [&](const auto& later) {
           return later.second.bytes.data() == tensor.bytes.data() &&
                  later.second.shape == tensor.shape && later.second.update == tensor.update;
         });
}

}  // namespace

void write_json_weights(const Checkpoint& checkpoint, const fs::path& path, Reporter& reporter) {
  AtomicFile file(path);
  file.write(fmt::format("{{\"format\":\"{}\",\"version\":{},\n\"config\":{},\n\"tokenizer\":{{",
                         kJsonWeightsFormat, kJsonWeightsVersion,
                         parse_json_object(checkpoint.config, "the model's config").dump()));
  std::string_view separator = "\n";
  for (const auto& [name, content] : checkpoint.tokenizer) {
    const bool is_text = name.ends_with(".json");
    file.write(std::exchange(separator, ",\n"));
    file.write(fmt::format("{}:{{\"{}\":{}}}", json_string(name), is_text ? "text" : "base64",
                           json_string(is_text ? content : to_base64(content))));
  }
  file.write("},\n\"tensors\":{");
  separator = "\n";
  const Tensors& tensors = checkpoint.tensors;
  std::size_t done = 0;
  for (auto entry = tensors.begin(); entry != tensors.end(); ++entry) {
    if (!is_tied_to_a_later_name(entry, tensors)) {
      file.write(std::exchange(separator, ",\n"));
      write_tensor(file, entry->first, entry->second);
    }
    reporter.progress("Exporting", ++done, tensors.size(), Reporter::Unit::steps);
  }
  file.write("}}\n");
  file.commit();
}

}  // namespace regard
