#include "kernels/kernels.h"

#include <string>

#include "base/environment.h"
#include "base/error.h"
#include "base/system.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace regard {

extern const KernelSet kAvx512VnniKernels, kAvxVnniKernels, kAvx2Kernels, kNeonKernels,
    kPortableKernels;

std::vector<const KernelSet*> supported_kernels() {
  std::vector<const KernelSet*> sets;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    sets.push_back(&kAvx512VnniKernels);
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx);
    if (eax & bit_AVXVNNI) sets.push_back(&kAvxVnniKernels);
    sets.push_back(&kAvx2Kernels);
  }
#elif defined(__aarch64__)
  if (has_arm_dot_product()) sets.push_back(&kNeonKernels);
#endif
  sets.push_back(&kPortableKernels);
  return sets;
}

const KernelSet& kernels() {
  static const KernelSet* const chosen = [] {
    const std::optional<std::string> wanted = environment("REGARD_ISA");
    std::string names;
    for (const KernelSet* set : supported_kernels()) {
      if (!wanted || *wanted == set->name) return set;
      names += std::string(names.empty() ? "" : ", ") + set->name;
    }
    fail<UsageError>("REGARD_ISA is '{}', but this processor runs only: {}", *wanted, names);
  }();
  return *chosen;
}

}  // namespace regard
