#pragma once

#include "documents/plan.h"

namespace regard {

// Makes the plan's folders and copies its files. False when a copy was reported as failed.
bool mirror_folders(const Plan& plan, Reporter& reporter);

}  // namespace regard
