#include "jvm/bytecode/counting/transformer.h"

#include <algorithm>

#include "format/vocabulary.h"
#include "jvm/bytecode/counting/parameter_names.h"
#include "jvm/jvmti/error.h"
#include "jvm/labels/names.h"

namespace vmpulse::jvm::bytecode {
namespace {

vmpulse_counter Series(const vmpulse_family_spec& family,
                       std::initializer_list<const char*> labels) {
  return vmpulse_counter_get(vmpulse_declare(&family), labels.begin());
}

vmpulse_counter Rewritten(const std::string& package) {
  return Series(vocabulary::vmpulse_agent_rewritten_methods_total, {package.c_str()});
}

std::string WholeClass(std::string_view name) { return MethodLabel(name, "*", ""); }

// Only JDK 8 passes the generated classes of lambdas to the agent. They are skipped, because a
// lambda's body is a method of the class that declares it.
bool IsOfLambda(std::string_view name) { return name.find("$$Lambda$") != std::string_view::npos; }

// Turns "Lcom/acme/A;" into "com/acme/A". Returns an empty name for an array.
std::string_view NameIn(std::string_view signature) {
  return signature.starts_with('L') ? signature.substr(1, signature.size() - 2) : "";
}

}  // namespace

std::span<unsigned char> Transformer::OnClassFile(JNIEnv* env, jclass loaded, jobject loader,
                                                  const char* name, std::string_view bytes) {
  const bool is_own_retransformation = loaded != nullptr && AgentWork::IsActive();
  if (!is_own_retransformation) return Transform(env, loader, name, bytes);

  std::optional<std::string> whole;
  try {
    whole = WithParameterNames(vm_, env, loaded, bytes);
  } catch (const std::exception&) {
    // The JVM refuses an invalid file and keeps the loaded class, names and all.
    return CopyForJvm("invalid");
  }
  if (whole) bytes = *whole;
  const std::span<unsigned char> result = Transform(env, loader, name, bytes);
  // Even an unchanged file is returned. HotSpot keeps a class's original file only while an agent
  // changes it. Otherwise the next SetFilter would get a file rebuilt from the merged constant
  // pool, which would grow each time.
  return result.empty() ? CopyForJvm(bytes) : result;
}

std::span<unsigned char> Transformer::Transform(JNIEnv* env, jobject loader, const char* name,
                                                std::string_view bytes) {
  std::string_view class_name = name == nullptr ? "" : name;
  std::optional<ClassFile> type;
  try {
    if (name == nullptr) class_name = type.emplace(bytes).name();
    const std::string package = MatchingName(class_name);
    if (package.empty()) return {};
    if (!type) type.emplace(bytes);
    return Rewrite(env, loader, *type, bytes, package);
  } catch (const std::exception& error) {
    if (class_name.empty()) return {};
    const auto* skip = dynamic_cast<const Skip*>(&error);
    const auto has_code = [](const Method& method) { return !method.code.empty(); };
    CountSkipped(WholeClass(class_name), skip != nullptr ? skip->reason() : SkipReason::kJvmError,
                 type ? static_cast<size_t>(std::ranges::count_if(type->methods(), has_code)) : 1);
    return {};
  }
}

std::string Transformer::MatchingName(std::string_view class_name) {
  if (IsOfLambda(class_name)) return {};
  const std::lock_guard lock(mutex_);
  const std::string* package = filter_.Find(class_name);
  if (package == nullptr) return {};
  if (seen_) seen_->emplace(class_name);
  return *package;
}

std::span<unsigned char> Transformer::Rewrite(JNIEnv* env, jobject loader, const ClassFile& type,
                                              std::string_view bytes, const std::string& package) {
  // The agent itself runs boot classes, and the JVM replaces some of their methods with intrinsics.
  if (loader == nullptr) throw Skip(SkipReason::kBootClass);
  if (type.version() > kNewestClassVersion) throw Skip(SkipReason::kClassVersion);
  Java java(vm_, env);
  if (!rewriter_.IsVisibleFrom(java, loader)) throw Skip(SkipReason::kClassLoader);
  const ClassPlan plan = planner_.PlanClass(type, bytes);
  const std::span<unsigned char> result =
      plan.edits.empty() ? std::span<unsigned char>() : rewriter_.Rewrite(java, bytes, plan.edits);
  std::unique_lock lock(mutex_);
  const bool is_new_to_package = classes_by_package_[package].insert(plan.hash).second;
  lock.unlock();
  if (is_new_to_package) vmpulse_add(Rewritten(package), plan.counted);
  if (plan.is_new) {
    for (const auto& [label, reason] : plan.skipped) CountSkipped(label, reason, 1);
  }
  return result;
}

std::span<unsigned char> Transformer::CopyForJvm(std::string_view bytes) const {
  unsigned char* copy = nullptr;
  Check(vm_.jvmti()->Allocate(static_cast<jlong>(bytes.size()), &copy), "Allocate");
  std::ranges::copy(bytes, copy);
  return {copy, bytes.size()};
}

uint64_t Transformer::RewrittenIn(const std::string& package) {
  return vmpulse_counter_value(Rewritten(package));
}

void Transformer::CountSkipped(const std::string& label, SkipReason reason, size_t methods) {
  if (methods == 0) return;
  vmpulse_add(Series(vocabulary::vmpulse_agent_skipped_methods_total,
                     {skipped_names_.Label(skipped_names_.Find(label).slot), Skip(reason).what()}),
              methods);
}

void Transformer::SetFilter(Java& java, const ClassFilter& filter) {
  std::unique_lock lock(mutex_);
  if (filter == filter_) return;
  const ClassFilter previous = std::exchange(filter_, filter);
  seen_.emplace();
  lock.unlock();

  for (const std::string& name : filter.names()) Rewritten(name);  // Creates each series at 0.
  load_hook_.SetEnabled(true);
  Retransform(java, [&](std::string_view name) {
    const std::string* before = previous.Find(name);
    return MatchingName(name) != (before == nullptr ? "" : *before);
  });
  load_hook_.SetEnabled(!filter.names().empty());
}

void Transformer::RewriteMissedClasses(Java& java) {
  std::unique_lock lock(mutex_);
  if (!seen_) return;
  lock.unlock();
  Retransform(java, [this](std::string_view name) {
    const std::lock_guard inner(mutex_);
    return filter_.Find(name) != nullptr && !seen_->contains(name);
  });
  lock.lock();
  seen_.reset();
}

// The references are global, since -Xcheck:jni would count local ones against each event's frame.
void Transformer::Retransform(Java& java, const std::function<bool(std::string_view)>& is_wanted) {
  jint count = 0;
  jclass* loaded = nullptr;
  Check(vm_.jvmti()->GetLoadedClasses(&count, &loaded), "GetLoadedClasses");
  const auto owned = vm_.Own(loaded);
  java.EnsureCapacity(count);
  std::vector<jclass> classes;
  for (jclass type : std::span(loaded, static_cast<size_t>(count))) {
    IgnoreErrors([&] {
      const auto signature = vm_.Signature(type);
      const std::string_view name = NameIn(signature.get());
      if (!IsOfLambda(name) && is_wanted(name) && CanRetransform(java, type, name)) {
        classes.push_back(java.NewGlobal(type));
      }
    });
    java.env()->DeleteLocalRef(type);
  }
  if (!classes.empty()) IgnoreErrors([&] { Retransform(classes); });
  for (jclass type : classes) java.env()->DeleteGlobalRef(type);
}

// A class of the boot loader would not be rewritten, so the JVM need not be stopped for it.
bool Transformer::CanRetransform(Java& java, jclass type, std::string_view name) {
  jvmtiEnv* jvmti = vm_.jvmti();
  jboolean is_modifiable = JNI_FALSE;
  jobject loader = nullptr;
  jvmti->IsModifiableClass(type, &is_modifiable);
  if (is_modifiable == JNI_FALSE) return false;
  Check(jvmti->GetClassLoader(type, &loader), "GetClassLoader");
  if (loader != nullptr) {
    java.env()->DeleteLocalRef(loader);
    return true;
  }
  if (MatchingName(name).empty()) return false;
  jint count = 1;  // It stays 1 if the class is not linked yet.
  jmethodID* methods = nullptr;
  jvmti->GetClassMethods(type, &count, &methods);
  const auto owned = vm_.Own(methods);
  CountSkipped(WholeClass(name), SkipReason::kBootClass, static_cast<size_t>(count));
  return false;
}

// Each call of RetransformClasses stops the JVM, and changes all its classes or none. So after an
// error the list is halved, until the classes that cause it are found.
void Transformer::Retransform(std::span<const jclass> classes) {
  const jvmtiError error =
      vm_.jvmti()->RetransformClasses(static_cast<jint>(classes.size()), classes.data());
  if (error == JVMTI_ERROR_NONE || error == JVMTI_ERROR_WRONG_PHASE) return;
  if (classes.size() == 1) {
    CountSkipped(WholeClass(vm_.Signature(classes[0]).get()), SkipReason::kJvmError, 1);
    return;
  }
  Retransform(classes.first(classes.size() / 2));
  Retransform(classes.subspan(classes.size() / 2));
}

}  // namespace vmpulse::jvm::bytecode
