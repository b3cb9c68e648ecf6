#include "jvm/mbeans/polling/stuck_reads.h"

#include "common/text.h"

namespace vmpulse::jvm::mbeans {
namespace {

std::string DomainOf(std::string_view bean) { return std::string(TakeUntil(bean, ':')); }

}  // namespace

std::string DomainAndType(std::string_view bean) {
  for (const std::string_view property : Split(After(bean, ":"), ",")) {
    if (property.starts_with("type=")) return DomainOf(bean) + ":" + std::string(property);
  }
  return DomainOf(bean);
}

void StuckReads::AddListed(std::string_view bean) {
  domains_.insert(DomainOf(bean));
  types_.insert(DomainAndType(bean));
}

void StuckReads::RemoveListed(std::string_view bean) {
  domains_.extract(DomainOf(bean));
  types_.extract(DomainAndType(bean));
}

void StuckReads::ClearListed() {
  domains_.clear();
  types_.clear();
}

bool StuckReads::Allows(std::string_view bean) const {
  if (AllowsNone()) return false;
  return listed() < kMaxOfType || (domains_.count(DomainOf(bean)) < kMaxOfDomain &&
                                   types_.count(DomainAndType(bean)) < kMaxOfType);
}

}  // namespace vmpulse::jvm::mbeans
