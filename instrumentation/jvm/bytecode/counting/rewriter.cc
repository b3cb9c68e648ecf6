#include "jvm/bytecode/counting/rewriter.h"

#include <string>

#include "jvm/java/class_files.h"

namespace vmpulse::jvm::bytecode {
namespace {

void CopyOut(Java& java, jobject array, void* place) {
  java.env()->GetByteArrayRegion(static_cast<jbyteArray>(array), 0, java.Length(array),
                                 static_cast<jbyte*>(place));
}

}  // namespace

Rewriter::Rewriter(const Vm& vm, Java& java) : vm_(vm) {
  jobject rewriter = java.CallStatic(java.Define(class_files::Loader()), "load",
                                     "([B)Ljava/lang/Class;", java.ByteArray(class_files::Jar()));
  rewriter_ = static_cast<jclass>(java.NewGlobal(rewriter));
  jobject ported = java.CallStatic(rewriter_, "port", "([BI)[B",
                                   java.ByteArray(class_files::Counters()), jint{vm.version()});
  std::string class_file(static_cast<size_t>(java.Length(ported)), '\0');
  CopyOut(java, ported, class_file.data());
  counters_ = java.NewGlobal(java.Define(class_file));
}

bool Rewriter::IsVisibleFrom(Java& java, jobject loader) const {
  jobject found = java.CallStatic(rewriter_, "findCounters",
                                  "(Ljava/lang/ClassLoader;)Ljava/lang/Class;", loader);
  return java.env()->IsSameObject(found, counters_) == JNI_TRUE;
}

std::span<unsigned char> Rewriter::Rewrite(Java& java, std::string_view class_file,
                                           std::span<const int32_t> edits) const {
  const auto count = static_cast<jsize>(edits.size());
  jintArray array = java.Checked(java.env()->NewIntArray(count), "NewIntArray");
  java.env()->SetIntArrayRegion(array, 0, count, edits.data());
  jobject result =
      java.CallStatic(rewriter_, "rewrite", "([B[I)[B", java.ByteArray(class_file), array);
  const jsize size = java.Length(result);
  unsigned char* memory = nullptr;
  Check(vm_.jvmti()->Allocate(size, &memory), "Allocate");
  CopyOut(java, result, memory);
  return {memory, static_cast<size_t>(size)};
}

}  // namespace vmpulse::jvm::bytecode
