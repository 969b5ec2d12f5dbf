#pragma once

// Marks a function whose loops are worth compiling for each width of vector. The loader picks what the processor has.
// Whatever holds those loops must be inlined into it.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define KR_FOR_EACH_VECTOR_WIDTH [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define KR_FOR_EACH_VECTOR_WIDTH
#endif

// Goes before a loop in which no round reads what another writes, though its arrays may be the same.
#ifdef __clang__
#define KR_INDEPENDENT_ROUNDS
#else
#define KR_INDEPENDENT_ROUNDS _Pragma("GCC ivdep") _Pragma("GCC unroll 4")
#endif
