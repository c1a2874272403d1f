// Prints the machine's peak, in 10^9 int8 multiply-adds a second: every core issuing nothing but
// independent AVX-512 VNNI dot products. Prints nothing on a processor without them.
#include <chrono>
#include <cstdio>

#include "base/system.h"
#include "base/threads.h"

int main() {
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx512vnni")) return 0;
  constexpr long kRounds = 100'000'000;
  const int cores = regard::available_cores();
  regard::ThreadPool pool(cores);
  const auto start = std::chrono::steady_clock::now();
  const auto burn = [](std::size_t) {
    for (long round = 0; round < kRounds; ++round) {
      // The compiler does not know of these registers, so it keeps nothing in them.
      asm volatile(
          ".irp r,16,17,18,19,20,21,22,23,24,25,26,27,28,29\n"
          "vpdpbusd %%zmm30, %%zmm31, %%zmm\\r\n"
          ".endr" ::);
    }
  };
  pool.run([&] { regard::parallel_for(cores, burn); });
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::printf("%.0f\n", 14.0 * 64 * kRounds * cores / seconds.count() / 1e9);
#endif
}
