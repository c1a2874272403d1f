// Each thread's list of the memory that its dense products should fetch for later steps.
#pragma once

#include "kernels/kernels.h"

namespace regard {

void read_ahead(const std::int8_t* bytes, std::size_t size);
// Drops what has not been fetched, since the step that needed it has come.
void stop_reading_ahead();
ReadAhead& waiting_reads();

}  // namespace regard
