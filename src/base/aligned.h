// Uninitialised arrays that start on a cache line.
#pragma once

#include <cstddef>
#include <memory>
#include <new>

namespace regard {

inline constexpr std::align_val_t kCacheLine{64};

struct FreeAligned {
  void operator()(void* memory) const { ::operator delete(memory, kCacheLine); }
};

template <class Number>
using AlignedArray = std::unique_ptr<Number[], FreeAligned>;

template <class Number>
AlignedArray<Number> allocate_aligned(std::size_t count) {
  return AlignedArray<Number>(
      static_cast<Number*>(::operator new(count * sizeof(Number), kCacheLine)));
}

}  // namespace regard
