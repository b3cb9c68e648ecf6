#include "jvm/mbeans/polling/stuck_reads.h"

#include "common/text.h"

namespace vmpulse::jvm::mbeans {
namespace {

std::string DomainOf(std::string_view bean) { return std::string(TakeUntil(bean, ':')); }

std::string DomainAndType(std::string_view bean) {
  for (const std::string_view property : Split(After(bean, ":"), ",")) {
    if (property.starts_with("type=")) return DomainOf(bean) + ":" + std::string(property);
  }
  return DomainOf(bean);
}

}  // namespace

void StuckReads::Add(std::string_view bean) {
  domains_.insert(DomainOf(bean));
  types_.insert(DomainAndType(bean));
}

void StuckReads::Remove(std::string_view bean) {
  domains_.extract(DomainOf(bean));
  types_.extract(DomainAndType(bean));
}

bool StuckReads::Allows(std::string_view bean) const {
  if (domains_.size() < kMaxOfType) return true;
  return !IsFull() && domains_.count(DomainOf(bean)) < kMaxOfDomain &&
         types_.count(DomainAndType(bean)) < kMaxOfType;
}

}  // namespace vmpulse::jvm::mbeans
