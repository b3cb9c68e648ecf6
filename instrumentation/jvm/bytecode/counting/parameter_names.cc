#include "jvm/bytecode/counting/parameter_names.h"

#include <algorithm>
#include <map>
#include <utility>

#include "jvm/bytecode/class_file/class_file.h"

namespace vmpulse::jvm::bytecode {
namespace {

// The attribute MethodParameters of each method that has one, by the method's name and descriptor.
using Attributes = std::map<std::pair<std::string, std::string>, std::string>;

std::string BigEndian(size_t number, size_t size) {
  std::string bytes(size, '\0');
  for (; size > 0; number >>= 8) bytes[--size] = static_cast<char>(number);
  return bytes;
}

std::string NameOf(Java& java, jobject reflected) {
  return java.Text(java.ObjectField(reflected, "name", "Ljava/lang/String;"));
}

// Section 4.7.24 of the JVM specification has the format. The rebuilt file has the class's whole
// constant pool, so the names are still in it.
std::string AttributeOf(const Vm& vm, Java& java, jobject parameters, const ClassFile& file) {
  const jsize count = java.Length(parameters);
  std::string body = BigEndian(static_cast<size_t>(count), 1);
  for (jsize i = 0; i < count; ++i) {
    Java frame(vm, java.env());
    jobject parameter = frame.Element(parameters, i);
    const std::string name = NameOf(frame, parameter);
    const uint16_t index = name.empty() ? 0 : file.constants().IndexOf(name);
    Require(name.empty() || index != 0);
    body += BigEndian(index, 2) +
            BigEndian(static_cast<size_t>(frame.IntField(parameter, "modifiers")), 2);
  }
  return BigEndian(file.constants().IndexOf(kMethodParameters), 2) + BigEndian(body.size(), 4) +
         body;
}

// JNI's FromReflectedMethod would be shorter, but it initialises the class.
std::string DescriptorOf(const Vm& vm, Java& java, jobject method, bool is_constructor) {
  const auto signature = [&vm](jobject type) -> std::string {
    return vm.Signature(static_cast<jclass>(type)).get();
  };
  jobject types = java.ObjectField(method, "parameterTypes", "[Ljava/lang/Class;");
  std::string descriptor = "(";
  for (jsize i = 0; i < java.Length(types); ++i) descriptor += signature(java.Element(types, i));
  if (is_constructor) return descriptor + ")V";
  return descriptor + ")" + signature(java.ObjectField(method, "returnType", "Ljava/lang/Class;"));
}

// This calls the native methods behind reflection, which fill no cache and ask no security manager.
void AddAttributes(const Vm& vm, JNIEnv* env, jclass loaded, const ClassFile& file,
                   bool of_constructors, Attributes& attributes) {
  Java java(vm, env);
  jobject methods = of_constructors ? java.Call(loaded, "getDeclaredConstructors0",
                                                "(Z)[Ljava/lang/reflect/Constructor;", JNI_FALSE)
                                    : java.Call(loaded, "getDeclaredMethods0",
                                                "(Z)[Ljava/lang/reflect/Method;", JNI_FALSE);
  for (jsize i = 0; i < java.Length(methods); ++i) {
    Java frame(vm, env);
    jobject method = frame.Element(methods, i);
    jobject parameters = frame.Call(method, "getParameters0", "()[Ljava/lang/reflect/Parameter;");
    if (parameters == nullptr) continue;
    attributes[{of_constructors ? "<init>" : NameOf(frame, method),
                DescriptorOf(vm, frame, method, of_constructors)}] =
        AttributeOf(vm, frame, parameters, file);
  }
}

}  // namespace

void PrepareParameterNames(Java& java) { java.Class("java/lang/reflect/Parameter"); }

std::optional<std::string> WithParameterNames(const Vm& vm, JNIEnv* env, jclass loaded,
                                              std::string_view class_file) {
  const ClassFile file(class_file);
  if (file.constants().IndexOf(kMethodParameters) == 0 ||
      std::ranges::any_of(file.methods(), &Method::has_parameters)) {
    return std::nullopt;
  }
  Attributes attributes;
  AddAttributes(vm, env, loaded, file, true, attributes);
  AddAttributes(vm, env, loaded, file, false, attributes);

  std::string result;
  size_t copied = 0;
  for (const Method& method : file.methods()) {
    const auto found = attributes.find({std::string(method.name), std::string(method.descriptor)});
    if (found == attributes.end()) continue;
    const size_t count = ByteReader(class_file.substr(method.attributes_offset)).U2();
    result.append(class_file.substr(copied, method.attributes_offset - copied));
    result.append(BigEndian(count + 1, 2)).append(found->second);
    copied = method.attributes_offset + 2;
  }
  return result.append(class_file.substr(copied));
}

}  // namespace vmpulse::jvm::bytecode
