// Keeps two families from using the same name in one scrape, as a summary x and a gauge x_sum
// would.
#ifndef VMPULSE_MODEL_SNAPSHOT_NAME_CLAIMS_H_
#define VMPULSE_MODEL_SNAPSHOT_NAME_CLAIMS_H_

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/metric_set.h"

namespace vmpulse {

// Returns every name that a family of this name and type takes, in either exposition format.
std::vector<std::string> ClaimedNames(std::string_view name, Type type);

class NameClaims {
 public:
  // Returns true if the family may be served: its names are free, or held by a family of the same
  // name and TypeName. The families in docs/metrics.md always hold theirs. `name` must outlive this
  // object.
  bool Claim(std::string_view name, Type type);

 private:
  struct Holder {
    std::string_view name;
    std::string_view type_name;
    bool operator==(const Holder&) const = default;
  };

  static const NameClaims& Documented();
  [[nodiscard]] bool Allows(const std::vector<std::string>& names, const Holder& holder) const;
  void Take(std::vector<std::string> names, const Holder& holder);

  std::unordered_map<std::string, Holder> holders_;
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_NAME_CLAIMS_H_
