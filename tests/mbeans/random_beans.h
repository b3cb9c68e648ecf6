// MBeans with random names and attributes, which change, come and go.
#ifndef VMPULSE_TESTS_MBEANS_RANDOM_BEANS_H_
#define VMPULSE_TESTS_MBEANS_RANDOM_BEANS_H_

#include <map>
#include <string>
#include <vector>

#include "mbeans/random_values.h"

namespace vmpulse::test {

inline const std::vector<std::string> kBeanDomains = {"shop", "shop.db", "Cache-2", "9größe"};
inline const std::vector<std::string> kAttributeNames = {
    "Count",      "Value",       "MeanRate",      "99thPercentile", "bytes-in-total", "HTTPErrors",
    "queue_Size", "job_created", "x_bucket_info", "latency_sum",    "Usage"};
// An attribute that always has text, if a bean has it.
inline constexpr const char* kTextAttribute = "Owner-Id";

class RandomBeans {
 public:
  RandomBeans(Dice& dice, bool has_nulls) : dice_(dice), has_nulls_(has_nulls) {}

  // Returns the commands of java/MadeUpBean.java for the next state. They change each bean at most
  // once, since a reader that polls would see a state in between that a scrape does not.
  std::vector<Command> Change();

  // The name of a bean that exists.
  std::string AnyName() { return dice_.Among(beans_).second.name; }

 private:
  struct Attribute {
    std::string description;
    ValueMaker maker;
  };
  struct Bean {
    std::string name;
    bool fails_as_whole = false;
    bool was_unsupported = false;  // it has had a value that makes jmx_exporter skip the attribute
    std::map<std::string, Attribute> attributes;
  };

  void AddAttribute(Bean& bean);
  void AddBean(std::map<std::string, Bean>& beans);
  static Command Put(Bean& bean);

  Dice& dice_;
  bool has_nulls_;
  std::map<std::string, Bean> beans_;  // by the name with its properties sorted
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_MBEANS_RANDOM_BEANS_H_
