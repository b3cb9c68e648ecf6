/* Not for direct use: the compile-time switch.
 *
 * Each public function is declared between VMPULSE_API or VMPULSE_INLINE and a VMPULSE_STUB macro.
 * With VMPULSE_DISABLE, those turn the declaration into an inline function that does nothing. */
#ifndef VMPULSE_DETAIL_SWITCH_H_
#define VMPULSE_DETAIL_SWITCH_H_

#if !defined(__linux__) && !defined(VMPULSE_DISABLE)
#define VMPULSE_DISABLE 1
#endif

#ifndef VMPULSE_DISABLE

#define VMPULSE_API
/* The library compiles the inline functions once more without this, to export them. */
#ifndef VMPULSE_INLINE
#define VMPULSE_INLINE static inline
#endif
#define VMPULSE_BODY_(...)

#else

#include <errno.h>

#ifdef __GNUC__
#define VMPULSE_API static inline __attribute__((always_inline, unused))
#else
#define VMPULSE_API static inline
#endif
#define VMPULSE_INLINE VMPULSE_API
/* The trailing struct declaration consumes the semicolon that follows the macro. */
#define VMPULSE_BODY_(...) \
  {                        \
    __VA_ARGS__            \
  }                        \
  struct vmpulse_family

#endif

/* clang-format off */
#define VMPULSE_STUB_VOID VMPULSE_BODY_()
#define VMPULSE_STUB_ERROR VMPULSE_BODY_(return ENOSYS;)
#ifdef __cplusplus
#define VMPULSE_STUB_ZERO VMPULSE_BODY_(return {};)
#define VMPULSE_STUB_HANDLE(type) VMPULSE_STUB_ZERO
#else
#define VMPULSE_STUB_ZERO VMPULSE_BODY_(return 0;)
#define VMPULSE_STUB_HANDLE(type) VMPULSE_BODY_(type none = {0}; return none;)
#endif
/* clang-format on */

/* These enclose a header's declarations. They silence the warnings about the stubs' unused
 * parameters and about the C-style casts in the inline updates. */
#if defined(VMPULSE_DISABLE) && defined(__GNUC__)
#define VMPULSE_QUIET_                                                                    \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused-parameter\"") \
      _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")
#define VMPULSE_LOUD_ _Pragma("GCC diagnostic pop")
#elif defined(__cplusplus) && defined(__clang__)
#define VMPULSE_QUIET_ \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wold-style-cast\"")
#define VMPULSE_LOUD_ _Pragma("GCC diagnostic pop")
#else
#define VMPULSE_QUIET_
#define VMPULSE_LOUD_
#endif

#ifdef __cplusplus
#define VMPULSE_BEGIN VMPULSE_QUIET_ extern "C" {
#define VMPULSE_END \
  }                 \
  VMPULSE_LOUD_
#else
#define VMPULSE_BEGIN VMPULSE_QUIET_
#define VMPULSE_END VMPULSE_LOUD_
#endif

#endif /* VMPULSE_DETAIL_SWITCH_H_ */
