#include "model/int8/read_ahead.h"

#include <array>

namespace regard {
namespace {

thread_local std::array<ReadAhead::Run, 512> runs;
thread_local ReadAhead waiting;

}  // namespace

void read_ahead(const std::int8_t* bytes, std::size_t size) {
  if (waiting.next == waiting.end) waiting = {runs.data(), runs.data()};
  if (waiting.end != runs.data() + runs.size()) *waiting.end++ = {bytes, bytes + size};
}

void stop_reading_ahead() { waiting = {}; }

ReadAhead& waiting_reads() { return waiting; }

}  // namespace regard
