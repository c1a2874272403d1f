// A packed model: named runs of bytes, in memory or in the mapped cache file.
#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <string>

#include "base/aligned.h"
#include "base/error.h"

namespace regard {

struct Blob {
  std::string_view bytes;  // starts on a cache line
  std::shared_ptr<const void> owner;

  // Zeroed. `data` is set to where the caller may write.
  static Blob allocate(std::size_t size, char*& data) {
    const std::shared_ptr<char[]> memory = allocate_aligned<char>(size);
    data = static_cast<char*>(std::memset(memory.get(), 0, size));
    return {{data, size}, memory};
  }

  // Of a string or a vector.
  template <class Array>
  static Blob copy_of(const Array& array) {
    char* data = nullptr;
    Blob blob = allocate(array.size() * sizeof array[0], data);
    std::copy_n(reinterpret_cast<const char*>(array.data()), blob.bytes.size(), data);
    return blob;
  }

  template <class Number>
  const Number* as() const {
    return reinterpret_cast<const Number*>(bytes.data());
  }
};

using Blobs = std::map<std::string, Blob, std::less<>>;

inline const Blob& find_blob(const Blobs& blobs, std::string_view name) {
  const auto found = blobs.find(name);
  if (found == blobs.end()) fail("the packed model has no {}", name);
  return found->second;
}

inline const Blob& find_blob(const Blobs& blobs, std::string_view name, std::size_t size) {
  const Blob& blob = find_blob(blobs, name);
  if (blob.bytes.size() != size) fail("the packed model's {} has the wrong size", name);
  return blob;
}

}  // namespace regard
