#include "jvm/options/class_filter.h"

#include <algorithm>

#include "common/text.h"
#include "jvm/labels/names.h"

namespace vmpulse::jvm {

std::optional<ClassFilter> ClassFilter::Parse(std::string_view list) {
  ClassFilter filter;
  while (!list.empty()) {
    std::string name(Trim(TakeUntil(list, ':')));
    if (name.empty()) continue;
    std::ranges::replace(name, '/', '.');
    if (const size_t stars = name.find_last_not_of('*'); stars != name.npos && name[stars] == '.') {
      name.resize(stars);
    }
    if (name.empty() || name.front() == '.' || name.back() == '.' || name.find("..") != name.npos ||
        name.find_first_of("*?;[=\"' \t") != name.npos) {
      return std::nullopt;
    }
    filter.names_.push_back(std::move(name));
  }
  if (filter.names_.empty()) return std::nullopt;
  return filter;
}

ClassFilter ClassFilter::OfPackage(std::string name) {
  ClassFilter filter;
  filter.names_.push_back(std::move(name));
  return filter;
}

const std::string* ClassFilter::Find(std::string_view name_in_jvm) const {
  // The two encodings differ only in characters that start with this byte.
  const bool differs = name_in_jvm.find('\xed') != std::string_view::npos;
  const std::string converted = differs ? FromModifiedUtf8(name_in_jvm) : "";
  const std::string_view class_name = differs ? converted : name_in_jvm;
  const std::string* longest = nullptr;
  for (const std::string& name : names_) {
    if (name.empty() && class_name.find('/') == std::string_view::npos) return &name;
    const std::string_view rest = class_name.substr(std::min(name.size(), class_name.size()));
    if (std::ranges::equal(name, class_name.substr(0, name.size()),
                           [](char a, char b) { return a == (b == '/' ? '.' : b); }) &&
        (rest.empty() || rest.front() == '/' || rest.front() == '$') &&
        (longest == nullptr || name.size() > longest->size())) {
      longest = &name;
    }
  }
  return longest;
}

}  // namespace vmpulse::jvm
