#include "jvm/probes/base/limitation.h"

#include "format/vocabulary.h"

namespace vmpulse::jvm {

void LimitationFlag::Set(bool is_in_force) {
  if (is_in_force) {
    if (gauge_.cell_ == 0) {
      gauge_ = vmpulse_gauge_get(vmpulse_declare(&vocabulary::vmpulse_agent_limitation), &name_);
    }
    vmpulse_gauge_set(gauge_, 1);
  } else if (gauge_.cell_ != 0) {
    vmpulse_gauge_clear(gauge_);
  }
}

}  // namespace vmpulse::jvm
