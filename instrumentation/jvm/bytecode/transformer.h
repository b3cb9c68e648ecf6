// Rewrites the selected classes as they are loaded, and those that already are.
#ifndef VMPULSE_JVM_BYTECODE_TRANSFORMER_H_
#define VMPULSE_JVM_BYTECODE_TRANSFORMER_H_

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "jvm/bytecode/ledger.h"
#include "jvm/bytecode/rewriter.h"
#include "jvm/bytecode/selection.h"
#include "jvm/labels/label_cap.h"

namespace vmpulse::jvm::bytecode {

// It calls no Java under its lock, since rewriting one class can load another.
class Transformer {
 public:
  Transformer(const Vm& vm, const Rewriter& rewriter, Ledger& ledger, LabelCap& skipped_names)
      : vm_(vm), rewriter_(rewriter), ledger_(ledger), skipped_names_(skipped_names) {}

  // For the event. `name` may be null. Returns a class file in memory from JVMTI, or nothing.
  std::span<unsigned char> OnClassFile(JNIEnv* env, jobject loader, const char* name,
                                       std::string_view bytes);

  // One thread at a time may call these two. They throw Failure.
  // Classes that are no longer selected get their own code back.
  void Select(Java& java, const Selection& selection);
  // Sees to the classes that were half loaded during Select. Later calls do nothing.
  void CatchUp(Java& java);

  // How many methods, for a name of the selection.
  static uint64_t RewrittenIn(const std::string& package);

 private:
  // The name of the selection that takes the class in, or nothing.
  std::string Admit(std::string_view class_name);
  std::span<unsigned char> Rewrite(JNIEnv* env, jobject loader, const ClassFile& type,
                                   std::string_view bytes, const std::string& package);
  std::span<unsigned char> Restore(std::string_view class_name, std::string_view bytes);
  void Retransform(Java& java, const std::function<bool(std::string_view)>& is_wanted);
  bool CanRetransform(Java& java, jclass type, std::string_view name);
  void Retransform(std::span<const jclass> classes);
  void CountSkipped(const std::string& label, Cause cause, size_t methods);

  const Vm& vm_;
  const Rewriter& rewriter_;
  Ledger& ledger_;
  LabelCap& skipped_names_;

  std::mutex mutex_;
  Selection selection_;
  Selection replaced_;  // during Select
  std::map<std::string, std::set<size_t>> classes_by_package_;
  std::optional<std::set<std::string, std::less<>>> seen_;  // from Select until CatchUp
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_TRANSFORMER_H_
