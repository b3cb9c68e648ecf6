// Rewrites the selected classes, both as they are loaded and if they are loaded already.
#ifndef VMPULSE_JVM_BYTECODE_COUNTING_TRANSFORMER_H_
#define VMPULSE_JVM_BYTECODE_COUNTING_TRANSFORMER_H_

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "jvm/bytecode/counting/rewriter.h"
#include "jvm/bytecode/planning/class_planner.h"
#include "jvm/jvmti/event.h"
#include "jvm/labels/label_cap.h"
#include "jvm/options/class_filter.h"

namespace vmpulse::jvm::bytecode {

// It never calls Java while it holds its lock, because rewriting one class can load another.
class Transformer {
 public:
  // `load_hook` is the listener that calls OnClassFile. The transformer enables it when it is
  // needed.
  Transformer(const Vm& vm, Listener& load_hook, const Rewriter& rewriter, ClassPlanner& planner,
              LabelCap& skipped_names)
      : vm_(vm),
        load_hook_(load_hook),
        rewriter_(rewriter),
        planner_(planner),
        skipped_names_(skipped_names) {}

  // Handles ClassFileLoadHook. `name` may be null, and `loaded` is null for a new class. Returns a
  // class file in memory that JVMTI allocated, or nothing to leave the class as it is.
  std::span<unsigned char> OnClassFile(JNIEnv* env, jclass loaded, jobject loader, const char* name,
                                       std::string_view bytes);

  // Only one thread at a time may call the next two methods, which throw Error.
  //
  // Rewrites the loaded classes that match the filter, and restores those that no longer do.
  void SetFilter(Java& java, const ClassFilter& filter);
  // Rewrites the classes that were being loaded during SetFilter. Later calls do nothing.
  void RewriteMissedClasses(Java& java);

  // Returns how many methods have been rewritten for one of the filter's names.
  static uint64_t RewrittenIn(const std::string& package);

 private:
  std::span<unsigned char> Transform(JNIEnv* env, jobject loader, const char* name,
                                     std::string_view bytes);
  std::span<unsigned char> CopyForJvm(std::string_view bytes) const;
  // Returns the filter's name that matches the class, or an empty string. It also adds the class to
  // seen_.
  std::string MatchingName(std::string_view class_name);
  std::span<unsigned char> Rewrite(JNIEnv* env, jobject loader, const ClassFile& type,
                                   std::string_view bytes, const std::string& package);
  void Retransform(Java& java, const std::function<bool(std::string_view)>& is_wanted);
  bool CanRetransform(Java& java, jclass type, std::string_view name);
  void Retransform(std::span<const jclass> classes);
  void CountSkipped(const std::string& label, SkipReason reason, size_t methods);

  const Vm& vm_;
  Listener& load_hook_;
  const Rewriter& rewriter_;
  ClassPlanner& planner_;
  LabelCap& skipped_names_;

  std::mutex mutex_;
  ClassFilter filter_;
  std::map<std::string, std::set<size_t>> classes_by_package_;
  // The matching classes seen between SetFilter and RewriteMissedClasses.
  std::optional<std::set<std::string, std::less<>>> seen_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_COUNTING_TRANSFORMER_H_
