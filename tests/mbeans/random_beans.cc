#include "mbeans/random_beans.h"

#include <fmt/format.h>

#include <algorithm>

namespace vmpulse::test {
namespace {

constexpr size_t kBeanCount = 16;

Command RandomProperties(Dice& dice) {
  Command properties = dice.Some({"name", "name", "topic", "client-id", "hostName", "2nd", "key",
                                  "quantile", "le", "vm", "pid", "container_id"},
                                 0, 3);
  if (std::ranges::count(properties, "name") > 1) properties = {"name"};
  for (std::string& property : properties) {
    property += "=" + dice.OneOf({"a", "b", "Main", "7", "x.y", "BytesPerSec", "", "日本",
                                  R"("x, y=z")", R"("say \"hi\"\\")", R"("db:80")"});
  }
  const std::string type = "type=" + dice.OneOf({"Pool", "Queue", "Log_total"});
  if (properties.empty() || dice.Percent(75)) return Command{type} + properties;
  return dice.Percent(50) ? properties + Command{type} : properties;
}

}  // namespace

// An attribute that the bean already has gets another kind of value.
void RandomBeans::AddAttribute(Bean& bean) {
  const std::string name = dice_.Among(kAttributeNames);
  const std::string description =
      dice_.Percent(4) ? "unreadable" : dice_.OneOf({"", name, "For management", R"(A \ and "é")"});
  bean.attributes.try_emplace(name, Attribute{description, {}}).first->second.maker =
      RandomMaker(dice_, has_nulls_);
}

void RandomBeans::AddBean(std::map<std::string, Bean>& beans) {
  const std::string domain = dice_.Among(kBeanDomains);
  Command properties = RandomProperties(dice_);
  Bean bean{fmt::format("{}:{}", domain, fmt::join(properties, ",")), dice_.Percent(50), false, {}};
  for (int count = dice_.Between(1, 5); count > 0; --count) AddAttribute(bean);
  if (dice_.Percent(40)) bean.attributes[kTextAttribute] = {"Who owns it", TextMaker(dice_)};
  std::ranges::sort(properties);
  const std::string key = fmt::format("{}:{}", domain, fmt::join(properties, ","));
  if (!beans_.contains(key)) beans.emplace(key, bean);
}

Command RandomBeans::Put(Bean& bean) {
  Command words = {"MadeUpBean", "put", bean.name, bean.fails_as_whole ? "true" : "false"};
  for (const auto& [name, attribute] : bean.attributes) {
    words = words + Command{name, attribute.description} + attribute.maker();
  }
  for (const char* kind : {"char", "list", "WITH_BODY"}) {
    if (std::ranges::count(words, kind) > 0) bean.was_unsupported = true;
  }
  return words;
}

std::vector<Command> RandomBeans::Change() {
  std::map<std::string, Bean> added;
  while (added.empty() || beans_.size() + added.size() < kBeanCount) AddBean(added);

  std::vector<Command> commands;
  std::map<std::string, Bean> next;
  for (auto& [key, bean] : beans_) {
    const Command remove = {"MadeUpBean", "remove", bean.name};
    if (dice_.Percent(12)) {
      commands.push_back(remove);
      continue;
    }
    if (dice_.Percent(20)) {
      AddAttribute(bean);
      // Kafka registers a bean anew when it gains an attribute, and other programs do not.
      // jmx_exporter does not notice the former, and would go on skipping what it skipped.
      if (!bean.was_unsupported && dice_.Percent(50)) commands.push_back(remove);
      commands.push_back(Put(bean));
    } else if (dice_.Percent(80)) {
      commands.push_back(Put(bean));
    }
    next.emplace(key, bean);
  }
  // These come last. An attribute that no rule could export is read again only after a
  // registration or after 20 polls, so the agent would be late to see it become a table.
  for (auto& [key, bean] : added) commands.push_back(Put(bean));
  next.merge(added);
  beans_ = next;
  return commands;
}

}  // namespace vmpulse::test
