#include "jvm/labels/names.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "jvm/labels/generated_names.h"

namespace vmpulse::jvm {
namespace {

constexpr size_t kMaxLabelBytes = 256;

constexpr std::array<std::pair<char, std::string_view>, 8> kPrimitives = {{{'Z', "boolean"},
                                                                           {'B', "byte"},
                                                                           {'C', "char"},
                                                                           {'S', "short"},
                                                                           {'I', "int"},
                                                                           {'J', "long"},
                                                                           {'F', "float"},
                                                                           {'D', "double"}}};

// Turns the JVM's text into UTF-8, and cuts it to the maximum size between two characters.
std::string ToLabel(std::string_view text) {
  std::string label = FromModifiedUtf8(text);
  if (label.size() <= kMaxLabelBytes) return label;
  size_t size = kMaxLabelBytes;
  while (size > 0 && (label[size] & 0xc0) == 0x80) --size;
  label.resize(size);
  return label;
}

}  // namespace

// Such a character is two halves of three bytes each: ED A0-AF xx, and then ED B0-BF xx.
std::string FromModifiedUtf8(std::string_view text) {
  std::string result(text);
  for (size_t i = result.find('\xed'); i < result.size(); i = result.find('\xed', i + 1)) {
    const auto byte = [&](size_t k) -> unsigned { return static_cast<uint8_t>(result[i + k]); };
    if (result.size() - i < 6 || byte(1) >> 4 != 0xa || byte(3) != 0xed || byte(4) >> 4 != 0xb)
      continue;
    const auto half = [&](size_t k) { return (byte(k) & 0x0f) << 6 | (byte(k + 1) & 0x3f); };
    const unsigned code = 0x10000 + (half(1) << 10 | half(4));
    const auto part = [code](unsigned shift) {
      return static_cast<char>(0x80 | (code >> shift & 0x3f));
    };
    result.replace(i, 6, {static_cast<char>(0xf0 | code >> 18), part(12), part(6), part(0)});
  }
  return result;
}

std::string ClassLabel(std::string_view name) {
  const size_t dimensions = std::min(name.find_first_not_of('['), name.size());
  name.remove_prefix(dimensions);
  if (name.starts_with('L') && name.ends_with(';')) {
    name = name.substr(1, name.size() - 2);
  } else if (dimensions > 0 && name.size() == 1) {
    const auto* primitive =
        std::ranges::find_if(kPrimitives, [name](const auto& p) { return p.first == name[0]; });
    if (primitive != kPrimitives.end()) name = primitive->second;
  }
  std::string label(name);
  std::ranges::replace(label, '/', '.');
  DropGeneratedParts(label);
  for (size_t i = 0; i < dimensions; ++i) label += "[]";
  return ToLabel(label);
}

std::string LibraryLabel(std::string_view path) {
  std::string label(path.substr(path.rfind('/') + 1));
  ReplaceRandomParts(label);
  return ToLabel(label);
}

std::string PoolLabel(std::string_view thread_name) {
  std::string label(thread_name.substr(0, 2 * kMaxLabelBytes));
  ReplaceNumbers(label);
  return ToLabel(label);
}

std::string SiteLabel(std::string_view class_name, std::string_view method) {
  return ToLabel(ClassLabel(class_name).append(".").append(method));
}

std::string MethodLabel(std::string_view class_name, std::string_view method,
                        std::string_view descriptor) {
  return ToLabel(SiteLabel(class_name, method).append(descriptor));
}

}  // namespace vmpulse::jvm
