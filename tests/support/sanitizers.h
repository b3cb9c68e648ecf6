// What tests need to know about running under a sanitizer.
#ifndef VMPULSE_TESTS_SUPPORT_SANITIZERS_H_
#define VMPULSE_TESTS_SUPPORT_SANITIZERS_H_

namespace vmpulse::test {

// A sanitizer has its own allocator and shadow memory, so the memory that a process uses under one
// says nothing about the product.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_SANITIZERS_H_
