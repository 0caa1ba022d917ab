#pragma once

// Compiles a function for AVX-512, AVX2 and plain x86-64; the loader picks one.
#if defined(__x86_64__) && !defined(__clang__)
#define ZOUAVE_FOR_EACH_CPU \
  [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define ZOUAVE_FOR_EACH_CPU
#endif
