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

const std::string* ClassFilter::Find(std::string_view name_in_jvm) const {
  const std::string text = FromModifiedUtf8(name_in_jvm);
  const std::string_view class_name = text;
  const std::string* longest = nullptr;
  for (const std::string& name : names_) {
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
