// Loads and calls the Java side: Counters.java, and Rewriter.java with ASM in their own class
// loader.
#ifndef VMPULSE_JVM_BYTECODE_COUNTING_REWRITER_H_
#define VMPULSE_JVM_BYTECODE_COUNTING_REWRITER_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm::bytecode {

// The newest class file version that the ASM of java/asm/pom.xml reads, which is Java 28's.
inline constexpr uint16_t kNewestClassVersion = 72;

// A process has one rewriter. Any thread may call it, and all its methods may throw Error.
class Rewriter {
 public:
  Rewriter(const Vm& vm, Java& java);

  // Returns the class that rewritten code calls. The caller must bind its native methods.
  [[nodiscard]] jclass counters() const { return counters_; }

  // Returns whether classes of this loader can resolve the class above.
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

#endif  // VMPULSE_JVM_BYTECODE_COUNTING_REWRITER_H_
