#pragma once

#include "base/files.h"
#include "base/reporter.h"

namespace regard {

// Runs one file's step. A fault is reported and gives false, so that the other files can go on.
bool attempt(Reporter& reporter, const auto& step) {
  try {
    step();
    return true;
  } catch (const DiskFull&) {
    throw;
  } catch (const Error& error) {
    reporter.error(error.what());
    return false;
  }
}

}  // namespace regard
