#include "jvm/probes/waiting/threads/set_sampler.h"

#include <algorithm>
#include <cstdint>

namespace vmpulse::jvm {
namespace {

constexpr jint kBinsPerMember = 16;

// The hashes of the special nodes that can head a bin.
constexpr jint kMovedBin = -1;
constexpr jint kTreeBin = -2;

}  // namespace

void SetSampler::Start(Java& java) {
  if (next_ != nullptr) return;
  jclass map = java.Class("java/util/concurrent/ConcurrentHashMap");
  jclass node = java.Class("java/util/concurrent/ConcurrentHashMap$Node");
  size_ = java.Method(map, "size", "()I");
  map_ = java.Field(java.Class("java/util/concurrent/ConcurrentHashMap$CollectionView"), "map",
                    "Ljava/util/concurrent/ConcurrentHashMap;");
  table_ = java.Field(map, "table", "[Ljava/util/concurrent/ConcurrentHashMap$Node;");
  hash_ = java.Field(node, "hash", "I");
  key_ = java.Field(node, "key", "Ljava/lang/Object;");
  next_ = java.Field(node, "next", "Ljava/util/concurrent/ConcurrentHashMap$Node;");
}

jint SetSampler::Size(Java& java, jobject set) {
  Start(java);
  return java.Checked(java.env()->CallIntMethod(java.env()->GetObjectField(set, map_), size_),
                      "size");
}

// A virtual thread's hash is its id, so threads that started together are neighbours. The sample
// therefore takes every nth bin. That n is odd, or it could see only every second thread started.
void SetSampler::Sample(Java& java, jobject set, jint limit, const Visit& visit) {
  JNIEnv* env = java.env();
  const jint size = Size(java, set);
  jobject table = env->GetObjectField(env->GetObjectField(set, map_), table_);
  if (size == 0 || table == nullptr) return;
  // A table never shrinks, so most of its bins can be empty. Those are cheap, but not free.
  const jint bins = java.Length(table);
  const jint stride =
      std::max((size - 1) / limit + 1, (bins - 1) / (limit * kBinsPerMember) + 1) | 1;
  for (auto i = static_cast<int64_t>(random_.Below(static_cast<size_t>(stride))); i < bins;
       i += stride) {
    VisitBin(env, table, static_cast<jint>(i), stride, visit);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): once for each table that replaces this one
void SetSampler::VisitBin(JNIEnv* env, jobject table, jint index, double weight,
                          const Visit& visit) const {
  const auto follow = [env](jobject node, const char* field, const char* type) {
    jclass node_type = env->GetObjectClass(node);
    jfieldID id = env->GetFieldID(node_type, field, type);
    env->ExceptionClear();
    env->DeleteLocalRef(node_type);
    return id == nullptr ? nullptr : env->GetObjectField(node, id);
  };
  jobject node = env->GetObjectArrayElement(static_cast<jobjectArray>(table), index);
  while (node != nullptr) {
    const jint hash = env->GetIntField(node, hash_);
    jobject next = nullptr;
    if (hash >= 0) {
      visit(env->GetObjectField(node, key_), hash, weight);
      next = env->GetObjectField(node, next_);
    } else if (hash == kTreeBin) {
      next = follow(node, "first", "Ljava/util/concurrent/ConcurrentHashMap$TreeNode;");
    } else if (hash == kMovedBin) {
      // The map is growing, and this bin's members are in two bins of a table of twice the size.
      if (jobject larger =
              follow(node, "nextTable", "[Ljava/util/concurrent/ConcurrentHashMap$Node;")) {
        VisitBin(env, larger, index, weight, visit);
        VisitBin(env, larger, index + env->GetArrayLength(static_cast<jarray>(table)), weight,
                 visit);
        env->DeleteLocalRef(larger);
      }
    }
    env->DeleteLocalRef(node);
    node = next;
  }
}

}  // namespace vmpulse::jvm
