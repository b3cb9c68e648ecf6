#include "jvm/jvmti/java_calls.h"

#include "jvm/jvmti/error.h"
#include "jvm/labels/names.h"

namespace vmpulse::jvm {
namespace {

// HotSpot grows a frame as needed. The number only keeps -Xcheck:jni from printing a warning.
constexpr jint kLocalReferences = 1024;

Error Missing(const char* what) {
  return {Reason::kUnavailable, std::string("this Java runtime has no ") + what};
}

}  // namespace

Java::Java(const Vm& vm, JNIEnv* env) : vm_(vm), env_(env) {
  if (env_->PushLocalFrame(kLocalReferences) == JNI_OK) return;
  env_->ExceptionClear();
  throw Error(Reason::kJvmError, "PushLocalFrame failed");
}

void Java::EnsureCapacity(jint references) {
  if (env_->EnsureLocalCapacity(references + kLocalReferences) != JNI_OK) env_->ExceptionClear();
}

jclass Java::LoadClass(const char* name) {
  static const auto find = reinterpret_cast<jclass (*)(JNIEnv*, const char*)>(
      Vm::Function("JVM_FindClassFromBootLoader"));
  jclass type = Checked(find(env_, name), name);
  if (type == nullptr) throw Missing(name);
  return type;
}

jclass FindLoadedClass(JNIEnv* env, jstring name) {
  static const auto find =
      reinterpret_cast<jclass (*)(JNIEnv*, jobject, jstring)>(Vm::Function("JVM_FindLoadedClass"));
  jclass type = find(env, nullptr, name);
  if (env->ExceptionCheck() == JNI_FALSE) return type;
  env->ExceptionClear();
  return nullptr;
}

// FindClass is called only to initialise the class, which is known to exist by then.
jclass Java::Class(const char* name) {
  env_->DeleteLocalRef(LoadClass(name));
  return Checked(env_->FindClass(name), name);
}

jmethodID Java::Method(jclass type, const char* name, const char* signature) {
  return Checked(env_->GetMethodID(type, name, signature), name);
}

jfieldID Java::Field(jclass type, const char* name, const char* signature) {
  return Checked(env_->GetFieldID(type, name, signature), name);
}

jclass Java::Define(std::string_view class_file) {
  return Checked(
      env_->DefineClass(nullptr, nullptr, reinterpret_cast<const jbyte*>(class_file.data()),
                        static_cast<jsize>(class_file.size())),
      "DefineClass");
}

jclass Java::Define(std::string_view class_file, const Native& native) {
  jclass type = Define(class_file);
  Bind(type, native);
  return type;
}

void Java::Bind(jclass type, const Native& native) {
  const JNINativeMethod method{const_cast<char*>(native.name), const_cast<char*>(native.signature),
                               native.code};
  Checked(env_->RegisterNatives(type, &method, 1), native.name);
}

jobject Java::ObjectField(jobject object, const char* name, const char* signature) {
  return env_->GetObjectField(object, Field(env_->GetObjectClass(object), name, signature));
}

jobject Java::StaticField(jclass type, const char* name, const char* signature) {
  return env_->GetStaticObjectField(type,
                                    Checked(env_->GetStaticFieldID(type, name, signature), name));
}

jint Java::IntField(jobject object, const char* name) {
  return env_->GetIntField(object, Field(env_->GetObjectClass(object), name, "I"));
}

std::string Java::Text(jobject string) {
  if (string == nullptr) return {};
  auto* typed = static_cast<jstring>(string);
  std::string text(static_cast<size_t>(env_->GetStringUTFLength(typed)), '\0');
  env_->GetStringUTFRegion(typed, 0, env_->GetStringLength(typed), text.data());
  Check("GetStringUTFRegion");
  return text;
}

jbyteArray Java::ByteArray(std::string_view bytes) {
  const auto size = static_cast<jsize>(bytes.size());
  jbyteArray array = Checked(env_->NewByteArray(size), "NewByteArray");
  env_->SetByteArrayRegion(array, 0, size, reinterpret_cast<const jbyte*>(bytes.data()));
  return Checked(array, "SetByteArrayRegion");
}

std::string Java::Bytes(jobject byte_array) {
  const jsize size = Length(byte_array);
  std::string bytes(static_cast<size_t>(size), '\0');
  env_->GetByteArrayRegion(static_cast<jbyteArray>(byte_array), 0, size,
                           reinterpret_cast<jbyte*>(bytes.data()));
  Check("GetByteArrayRegion");
  return bytes;
}

jsize Java::Length(jobject array) {
  return array == nullptr ? 0 : env_->GetArrayLength(static_cast<jarray>(array));
}

jobject Java::Element(jobject array, jsize index) {
  return Checked(env_->GetObjectArrayElement(static_cast<jobjectArray>(array), index), "an array");
}

std::vector<jobject> Java::Items(jobject list) {
  jobject array = Call(list, "toArray", "()[Ljava/lang/Object;");
  std::vector<jobject> items(static_cast<size_t>(Length(array)));
  jsize index = 0;
  for (jobject& item : items) item = Element(array, index++);
  return items;
}

void Java::Check(const char* what) {
  if (env_->ExceptionCheck() == JNI_FALSE) return;
  jthrowable exception = env_->ExceptionOccurred();
  env_->ExceptionClear();
  const std::string type = ClassLabel(vm_.SignatureOf(env_, exception).get());
  if (type == "java.lang.OutOfMemoryError") throw OutOfMemory();
  if (type == "java.lang.NoClassDefFoundError") {
    throw Error(Reason::kUnavailable,
                std::string(what) + " needs a class that is missing or has failed to initialise");
  }
  if (type.starts_with("java.lang.NoSuch")) throw Missing(what);
  throw Error(Reason::kJvmError, std::string(what) + " threw " + type);
}

jmethodID Java::MethodOf(jobject object, const char* name, const char* signature) {
  if (object == nullptr)
    throw Error(Reason::kUnavailable, std::string("nothing to ask for ") + name);
  jclass type = env_->GetObjectClass(object);
  jmethodID method = Method(type, name, signature);
  env_->DeleteLocalRef(type);
  return method;
}

}  // namespace vmpulse::jvm
