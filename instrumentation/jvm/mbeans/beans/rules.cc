#include "jvm/mbeans/beans/rules.h"

#include <atomic>
#include <optional>
#include <stdexcept>
#include <utility>
#include <variant>
#include <vector>

namespace vmpulse::jvm::mbeans {
namespace {

using mbean_rules::RuleFile;

constexpr const char* kStringType = "Ljava/lang/String;";
constexpr const char* kStringsType = "[Ljava/lang/String;";

// Makes the Java objects of a rule file. Each object is one frame of local references.
class RuleBuilder {
 public:
  RuleBuilder(const Vm& vm, JNIEnv* env, const std::string& path)
      : vm_(vm), java_(vm, env), env_(env), path_(path) {}

  void FillRuleSet(const RuleFile& file, jobject set) {
    SetFlag(set, "excludesUnsupportedAttributes", file.excludes_unsupported_attributes);
    SetObject(set, "rules", "[Lvmpulse/mbeans/Rule;",
              ArrayOf("vmpulse/mbeans/Rule", file.rules, &RuleBuilder::NewRule));
    SetObject(set, "customizers", "[Lvmpulse/mbeans/Customizer;",
              ArrayOf("vmpulse/mbeans/Customizer", file.customizers, &RuleBuilder::NewCustomizer));
    if (!file.included) Nested().AddFilter(set, true, {0, "*:*"}, nullptr);
    for (const auto& name : file.included.value_or(std::vector<mbean_rules::BeanName>())) {
      Nested().AddFilter(set, true, name, nullptr);
    }
    for (const auto& name : file.excluded) Nested().AddFilter(set, false, name, nullptr);
    for (const auto& [name, list] : file.included_attributes) {
      Nested().AddFilter(set, true, name, &list);
    }
    for (const auto& [name, list] : file.excluded_attributes) {
      Nested().AddFilter(set, false, name, &list);
    }
  }

 private:
  using Texts = std::vector<std::string>;

  RuleBuilder Nested() { return {vm_, env_, path_}; }

  template <typename Item>
  jobjectArray ArrayOf(const char* type, const std::vector<Item>& items,
                       jobject (RuleBuilder::*make)(const Item&, jint)) {
    jobjectArray array = java_.Checked(
        env_->NewObjectArray(static_cast<jsize>(items.size()), java_.LoadClass(type), nullptr),
        type);
    for (jint index = 0; const Item& item : items) {
      RuleBuilder nested = Nested();
      env_->SetObjectArrayElement(array, index, (nested.*make)(item, index));
      java_.Check(type);
      ++index;
    }
    return array;
  }

  jobject NewRule(const mbean_rules::Rule& rule, jint index) {
    jclass type = java_.LoadClass("vmpulse/mbeans/Rule");
    jobject object = java_.New(type);
    env_->SetIntField(object, java_.Field(type, "index", "I"), index);
    env_->SetDoubleField(object, java_.Field(type, "valueFactor", "D"), rule.value_factor);
    SetObject(object, "literals", kStringsType, Strings(rule.facts.literals));
    SetObject(object, "nameLiterals", kStringsType, Strings(rule.facts.name_literals));
    SetObject(object, "labels", kStringsType, Strings(rule.labels));
    SetObject(object, "name", kStringType, StringOrNull(rule.name));
    SetObject(object, "help", kStringType, StringOrNull(rule.help));
    SetObject(object, "value", kStringType, StringOrNull(rule.value));
    SetFlag(object, "readsNumbers", rule.facts.reads_numbers);
    SetFlag(object, "snakeCase", rule.snake_case);
    SetFlag(object, "cache", rule.cache);
    if (rule.pattern) {
      Refuse(rule.line, "pattern",
             java_.Call(object, "compile", "(Ljava/lang/String;)Ljava/lang/String;",
                        String(*rule.pattern)));
    }
    return object;
  }

  jobject NewCustomizer(const mbean_rules::Customizer& customizer, jint /*index*/) {
    jobject object = java_.New(java_.LoadClass("vmpulse/mbeans/Customizer"));
    SetObject(object, "domain", kStringType, String(customizer.domain));
    SetObject(object, "properties", kStringsType, Strings(customizer.properties));
    SetObject(object, "attributesAsLabels", kStringsType, Strings(customizer.attributes_as_labels));
    SetObject(object, "extraMetrics", "[Lvmpulse/mbeans/BeanAttribute;",
              ArrayOf("vmpulse/mbeans/BeanAttribute", customizer.extra_metrics,
                      &RuleBuilder::NewExtraMetric));
    return object;
  }

  jobject NewExtraMetric(const mbean_rules::ExtraMetric& metric, jint /*index*/) {
    return java_.New(java_.LoadClass("vmpulse/mbeans/BeanAttribute"),
                     "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/Object;)V",
                     String(metric.name), StringOrNull(metric.description),
                     std::visit([this](const auto& value) { return Box(value); }, metric.value));
  }

  void AddFilter(jobject set, bool includes, const mbean_rules::BeanName& name,
                 const Texts* attributes) {
    Refuse(name.line, "ObjectName",
           java_.Call(set, "addFilter",
                      "(ZLjava/lang/String;[Ljava/lang/String;)Ljava/lang/String;", includes,
                      String(name.text), attributes != nullptr ? Strings(*attributes) : nullptr));
  }

  // `problem` is a string, or null if there is none.
  void Refuse(int line, const std::string& what, jobject problem) {
    if (problem == nullptr) return;
    throw std::runtime_error(path_ + ":" + std::to_string(line) + ": invalid " + what + ": " +
                             java_.Text(problem));
  }

  jobject Box(const std::string& value) { return String(value); }
  jobject Box(bool value) { return java_.New(java_.LoadClass("java/lang/Boolean"), "(Z)V", value); }
  jobject Box(int64_t value) { return java_.New(java_.LoadClass("java/lang/Long"), "(J)V", value); }
  jobject Box(double value) {
    return java_.New(java_.LoadClass("java/lang/Double"), "(D)V", value);
  }

  jobject String(const std::string& text) {
    return java_.New(java_.LoadClass("java/lang/String"), "([BLjava/lang/String;)V",
                     java_.ByteArray(text), java_.String("UTF-8"));
  }
  jobject StringOrNull(const std::optional<std::string>& text) {
    return text ? String(*text) : nullptr;
  }
  jobject NewString(const std::string& text, jint /*index*/) { return String(text); }

  jobject Strings(const Texts& texts) {
    return ArrayOf("java/lang/String", texts, &RuleBuilder::NewString);
  }
  jobject Strings(const mbean_rules::TextPairs& pairs) {
    Texts texts;
    for (const auto& [key, value] : pairs) texts.insert(texts.end(), {key, value});
    return Strings(texts);
  }

  void SetObject(jobject object, const char* name, const char* type, jobject value) {
    env_->SetObjectField(object, java_.Field(env_->GetObjectClass(object), name, type), value);
  }
  void SetFlag(jobject object, const char* name, bool value) {
    env_->SetBooleanField(object, java_.Field(env_->GetObjectClass(object), name, "Z"),
                          value ? JNI_TRUE : JNI_FALSE);
  }

  const Vm& vm_;
  Java java_;
  JNIEnv* env_;
  const std::string& path_;
};

uint64_t NextSerial() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

}  // namespace

Rules::Rules(const Vm& vm, Java& java, const std::string& path, RuleFile parsed, size_t max_series)
    : serial(NextSerial()),
      file(std::move(parsed)),
      compiled(java, java.New(java.LoadClass("vmpulse/mbeans/RuleSet"))),
      maker(file, max_series) {
  RuleBuilder(vm, java.env(), path).FillRuleSet(file, compiled.get());
}

}  // namespace vmpulse::jvm::mbeans
