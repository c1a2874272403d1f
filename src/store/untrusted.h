// Checks on names and shapes that come from a file or a server.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/tensor.h"

namespace regard {

// Short and printable enough for a one-line error.
std::string excerpt(std::string_view text);

// Whether `name` is safe as one step of a path and of a URL.
bool is_plain_name(std::string_view name);

// How many numbers a tensor of this shape holds; an Error past the limits.
std::size_t count_numbers(std::string_view tensor, std::span<const std::int64_t> shape);

// An Error for a name that is taken, or one tensor too many.
void add_tensor(Tensors& tensors, const std::string& name, Tensor tensor);

}  // namespace regard
