#include "jvm/probes/leaks/loader_table.h"

#include <algorithm>
#include <utility>

#include "jvm/labels/names.h"

namespace vmpulse::jvm {

void LoaderTable::Add(JNIEnv* env, jobject loader, const std::function<void(Loader&)>& find_place) {
  jint hash = 0;
  Check(vm_.jvmti()->GetObjectHashCode(loader, &hash), "GetObjectHashCode");
  const auto is_same = [&](const auto& known) { return env->IsSameObject(known->object, loader); };
  Loaders seen = WithHash(hash);
  if (std::ranges::any_of(seen, is_same)) return;

  const auto fresh = std::make_shared<Loader>();
  jclass type = env->GetObjectClass(loader);
  fresh->class_label = ClassLabel(vm_.Signature(type).get());
  env->DeleteLocalRef(type);
  find_place(*fresh);
  fresh->object = env->NewWeakGlobalRef(loader);
  if (fresh->object == nullptr) return env->ExceptionClear();
  // Another thread may be adding the same loader.
  do {
    std::unique_lock lock(mutex_);
    const auto [first, last] = loaders_.equal_range(hash);
    if (std::all_of(first, last,
                    [&](const auto& e) { return std::ranges::count(seen, e.second); })) {
      loaders_.emplace(hash, fresh);
      return;
    }
    lock.unlock();
    seen = WithHash(hash);
  } while (!std::ranges::any_of(seen, is_same));
  env->DeleteWeakGlobalRef(fresh->object);
}

LoaderTable::Loaders LoaderTable::WithHash(jint hash) const {
  Loaders found;
  const std::lock_guard lock(mutex_);
  for (auto [entry, last] = loaders_.equal_range(hash); entry != last; ++entry) {
    found.push_back(entry->second);
  }
  return found;
}

LoaderTable::Loaders LoaderTable::Prune(JNIEnv* env) {
  std::unique_lock lock(mutex_);
  std::vector<std::pair<jint, std::shared_ptr<const Loader>>> all(loaders_.begin(), loaders_.end());
  lock.unlock();
  Loaders alive;
  for (auto& [hash, loader] : all) {
    if (env->IsSameObject(loader->object, nullptr) == JNI_FALSE) {
      alive.push_back(std::move(loader));
      continue;
    }
    const std::lock_guard relock(mutex_);
    const auto [first, last] = loaders_.equal_range(hash);
    const Loader* dead = removed_.emplace_back(std::move(loader)).get();
    loaders_.erase(
        std::find_if(first, last, [dead](const auto& e) { return e.second.get() == dead; }));
  }
  for (auto& loader : removed_) {
    if (loader.use_count() == 1) env->DeleteWeakGlobalRef(std::exchange(loader, nullptr)->object);
  }
  std::erase(removed_, nullptr);
  return alive;
}

}  // namespace vmpulse::jvm
