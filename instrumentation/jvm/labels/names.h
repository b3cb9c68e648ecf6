// Label values that stay the same from one run to the next, however the JVM generated the names.
#ifndef VMPULSE_JVM_LABELS_NAMES_H_
#define VMPULSE_JVM_LABELS_NAMES_H_

#include <string>
#include <string_view>

namespace vmpulse::jvm {

// The JVM's names are in "modified UTF-8", which spells a character above U+FFFF differently.
std::string FromModifiedUtf8(std::string_view text);

// Takes a signature ("Ljava/util/Map;", "[I") or what Class.getName returns. Gives Java's dotted
// form ("java.util.Map", "int[]"), without the parts that number a generated class.
std::string ClassLabel(std::string_view name);

// Returns the file's name, with "*" in place of the random part that it got when it was unpacked
// from a jar.
std::string LibraryLabel(std::string_view path);

// Returns a thread's name with "*" in place of its numbers, such as "http-nio-*-exec-*".
std::string PoolLabel(std::string_view thread_name);

// Returns a label such as "pkg.Class.method".
std::string SiteLabel(std::string_view class_name, std::string_view method);

// Returns a label such as "pkg.Class.method(I)V".
std::string MethodLabel(std::string_view class_name, std::string_view method,
                        std::string_view descriptor);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_NAMES_H_
