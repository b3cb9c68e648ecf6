// The Java side: Rewriter.java with ASM, in a loader of their own, and Counters.java.
#ifndef VMPULSE_JVM_BYTECODE_REWRITER_H_
#define VMPULSE_JVM_BYTECODE_REWRITER_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "jvm/java_calls.h"

namespace vmpulse::jvm::bytecode {

// The newest that the ASM of java/asm/pom.xml reads: Java 28's.
inline constexpr uint16_t kNewestClassVersion = 72;

// There is one per process. Any thread may call it, and all its methods throw Failure.
class Rewriter {
 public:
  Rewriter(const Vm& vm, Java& java);

  // What rewritten code calls. Its native methods are still to be bound.
  [[nodiscard]] jclass counters() const { return counters_; }

  // Whether the loader's classes would find that class.
  bool IsVisibleFrom(Java& java, jobject loader) const;

  // Returns the new class file, in memory from JVMTI.
  std::span<unsigned char> Rewrite(Java& java, std::string_view class_file,
                                   std::span<const int32_t> edits) const;

 private:
  const Vm& vm_;
  jclass rewriter_ = nullptr;
  jclass counters_ = nullptr;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_REWRITER_H_
