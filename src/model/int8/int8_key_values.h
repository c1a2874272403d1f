#pragma once

#include "model/weights.h"

namespace regard {

// A quarter of the size of floats, which matters because every step reads all of it.
std::unique_ptr<KeyValues> make_int8_key_values(CacheLayout layout, int expected_rows);

}  // namespace regard
