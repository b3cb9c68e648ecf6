#include "jvm/labels/names.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

namespace vmpulse::jvm {
namespace {

constexpr size_t kMaxLabelBytes = 256;
constexpr size_t kNone = std::string_view::npos;

constexpr std::array<std::pair<char, std::string_view>, 8> kPrimitives = {{{'Z', "boolean"},
                                                                           {'B', "byte"},
                                                                           {'C', "char"},
                                                                           {'S', "short"},
                                                                           {'I', "int"},
                                                                           {'J', "long"},
                                                                           {'F', "float"},
                                                                           {'D', "double"}}};

// Class generators put these marks before a serial number or a random text, which is dropped.
constexpr std::array<std::string_view, 11> kGeneratorMarks = {
    "$$Lambda",       "CGLIB$$",     "Guice$$",       "$$_jvst",          "$$_javassist",
    "$ByteBuddy$",    "$auxiliary$", "$MockitoMock$", "$HibernateProxy$", "$HibernateBasicProxy$",
    "$Recompilation$"};

// The digits that follow one of these are a serial number, however few they are.
constexpr std::array<std::string_view, 7> kNumberedStems = {
    "$Proxy", "jdk.proxy", "MethodAccessor", "ConstructorAccessor", "Script", "$eval", "$fn__"};

// Any run of this many digits is a serial number. The numbers of standards that classes are named
// after, such as ISO20022, are shorter.
constexpr size_t kSerialDigits = 6;
constexpr size_t kRandomDigitsInFile = 9;  // A date, which is kept, has eight digits.

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// Replaces each run of digits for which `is_generated(text before it, its length)` holds.
template <typename Predicate>
void ReplaceNumbers(std::string& text, std::string_view replacement, Predicate is_generated) {
  for (size_t start = 0; start < text.size(); ++start) {
    size_t length = 0;
    while (start + length < text.size() && IsDigit(text[start + length])) ++length;
    if (length > 0 && is_generated(std::string_view(text).substr(0, start), length)) {
      text.replace(start, length, replacement);
    } else {
      start += length;
    }
  }
}

void DropGeneratedParts(std::string& name) {
  // A hidden class ends in its address. No identifier starts with a digit.
  if (const size_t dot = name.rfind('.'); dot != kNone && IsDigit(name[dot + 1])) name.resize(dot);
  if (name.find('$') != kNone) {
    for (const std::string_view mark : kGeneratorMarks) {
      const size_t start = name.find(mark);
      if (start != kNone) name.resize(start + mark.find_last_not_of('$') + 1);
    }
  }
  ReplaceNumbers(name, "", [](std::string_view before, size_t length) {
    return length >= kSerialDigits || std::ranges::any_of(kNumberedStems, [before](auto stem) {
             return before.ends_with(stem);
           });
  });
}

void ReplaceUuid(std::string& text) {
  constexpr std::string_view kShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  const auto found = std::ranges::search(text, kShape, [](char c, char shape) {
    return shape == '-' ? c == '-' : IsDigit(c) || (c >= 'a' && c <= 'f');
  });
  if (!found.empty()) text.replace(found.begin(), found.end(), "*");
}

// Cuts a label to the maximum size, between two UTF-8 characters.
std::string Truncated(std::string label) {
  if (label.size() <= kMaxLabelBytes) return label;
  size_t size = kMaxLabelBytes;
  while (size > 0 && (label[size] & 0xc0) == 0x80) --size;
  label.resize(size);
  return label;
}

}  // namespace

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
  return Truncated(std::move(label));
}

std::string LibraryLabel(std::string_view path) {
  std::string label(path.substr(path.rfind('/') + 1));
  ReplaceUuid(label);
  ReplaceNumbers(label, "*",
                 [](std::string_view, size_t length) { return length >= kRandomDigitsInFile; });
  return Truncated(std::move(label));
}

std::string SiteLabel(std::string_view class_name, std::string_view method) {
  return Truncated(ClassLabel(class_name).append(".").append(method));
}

std::string MethodLabel(std::string_view class_name, std::string_view method,
                        std::string_view descriptor) {
  return Truncated(SiteLabel(class_name, method).append(descriptor));
}

}  // namespace vmpulse::jvm
