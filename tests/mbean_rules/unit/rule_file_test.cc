// What each key of a rule file means, and what is refused.
#include "mbean_rules/rule_file.h"

#include <gmock/gmock.h>
#include <pthread.h>
#include <sys/stat.h>

#include "support/scratch.h"

namespace vmpulse::mbean_rules {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;
using testing::StartsWith;
using testing::ThrowsMessage;

RuleFile Parse(const std::string& text) { return ParseRuleFile("r.yml", text); }

Rule RuleWith(const std::string& keys) {
  return Parse("rules:\n- pattern: a\n  name: n\n  " + keys).rules.at(0);
}

std::string ErrorOf(const std::string& text) {
  try {
    Parse(text);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "accepted";
}

std::string Repeat(const std::string& text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

auto Bean(const std::string& text) { return Field(&BeanName::text, text); }

TEST(RuleFile, AnEmptyFileExportsEverythingAndAnEmptyListNothing) {
  for (const char* text : {"", "---\n", "# comment\n", "{}"}) {
    const RuleFile file = Parse(text);
    ASSERT_EQ(file.rules.size(), 1) << text;
    EXPECT_FALSE(file.rules[0].pattern || file.included) << text;
  }
  EXPECT_THAT(Parse("rules: []").rules, IsEmpty());
  EXPECT_THAT(Parse("includeObjectNames: []").included, testing::Optional(IsEmpty()));
}

TEST(RuleFile, EveryKeyOfARuleIsRead) {
  const RuleFile file = Parse(R"(rules:
  - name: n_$1
    pattern: 'a<type=(\w+)><>B: (.*)'
    help: About $1
    value: $2
    valueFactor: 0.001
    type: COUNTER
    attrNameSnakeCase: yes
    cache: On
    labels: {b: $1, 𝒜: x, ａ: y, B: "1", $1: z})");
  const Rule& rule = file.rules.at(0);
  EXPECT_EQ(rule.line, 3);
  EXPECT_EQ(rule.pattern, R"(a<type=(\w+)><>B: (.*))");
  EXPECT_EQ(rule.name, "n_$1");
  EXPECT_EQ(rule.help, "About $1");
  EXPECT_EQ(rule.value, "$2");
  EXPECT_EQ(rule.value_factor, 0.001);
  EXPECT_EQ(rule.kind, segment::ReadingKind::kCounter);
  EXPECT_TRUE(rule.snake_case && rule.cache);
  EXPECT_THAT(rule.facts.name_literals, ElementsAre("a<type=", "><>B"));
  EXPECT_EQ(rule.labels,
            (TextPairs{{"$1", "z"}, {"B", "1"}, {"b", "$1"}, {"𝒜", "x"}, {"ａ", "y"}}));
  EXPECT_THAT(file.warnings, IsEmpty());
}

TEST(RuleFile, EveryOtherKeyIsRead) {
  const RuleFile file = Parse(R"(lowercaseOutputName: true
lowercaseOutputLabelNames: TRUE
inferCounterTypeFromName: true
autoExcludeObjectNameAttributes: off
startDelaySeconds: 1:30
scrapeTimeoutSeconds: 5
whitelistObjectNames: ["a:*"]
blacklistObjectNames: ["a:b=c"]
includeObjectNameAttributes: {"a:b=d": [X, Y]}
excludeObjectNameAttributes: {"a:b=e": [Z]}
metricCustomizers:
  - mbeanFilter: {domain: a, properties: {b: d}}
    attributesAsLabels: [X]
    extraMetrics:
      - {name: i, value: 1, description: One}
      - {name: d, value: 1.0}
      - {name: b, value: no}
      - {name: s, value: "1"})");
  EXPECT_TRUE(file.lowercase_names && file.lowercase_label_names && file.infers_counters);
  EXPECT_FALSE(file.excludes_unsupported_attributes);
  EXPECT_EQ(file.start_delay, 90s);
  EXPECT_EQ(file.scrape_timeout, 5s);
  EXPECT_THAT(file.included, testing::Optional(ElementsAre(Bean("a:*"))));
  EXPECT_THAT(file.excluded, ElementsAre(AllOf(Bean("a:b=c"), Field(&BeanName::line, 8))));
  EXPECT_THAT(file.included_attributes.at(0).attributes, ElementsAre("X", "Y"));
  EXPECT_THAT(file.excluded_attributes.at(0).bean, Bean("a:b=e"));
  const Customizer& customizer = file.customizers.at(0);
  EXPECT_EQ(customizer.domain, "a");
  EXPECT_THAT(customizer.properties, ElementsAre(Pair("b", "d")));
  EXPECT_THAT(customizer.attributes_as_labels, ElementsAre("X"));
  const auto value = [](const decltype(ExtraMetric::value)& v) {
    return Field(&ExtraMetric::value, v);
  };
  EXPECT_THAT(customizer.extra_metrics,
              ElementsAre(value(int64_t{1}), value(1.0), value(false), value(std::string("1"))));
  EXPECT_EQ(customizer.extra_metrics.at(0).description, "One");
  EXPECT_THAT(file.warnings, IsEmpty());
}

TEST(RuleFile, AValueIsWhatJavaPrintsForItsYamlType) {
  const TextPairs cases = {{"1", "1"},
                           {"010", "8"},
                           {"'010'", "010"},
                           {"!!str 010", "010"},
                           {"09", "09"},
                           {"-0x1F", "-31"},
                           {"0b11", "3"},
                           {"1_000", "1000"},
                           {"1:00:01", "3601"},
                           {"1:30.5", "90.5"},
                           {"1:60", "1:60"},
                           {"1.50", "1.5"},
                           {"+.5", "0.5"},
                           {"1e3", "1000.0"},
                           {"1e10", "1.0E10"},
                           {"1.5e-4", "1.5E-4"},
                           {"-.inf", "-Infinity"},
                           {".NaN", "NaN"},
                           {"1e999", "Infinity"},
                           {"Yes", "true"},
                           {"y", "y"},
                           {"~", "null"},
                           {"1.2.3", "1.2.3"},
                           {"e", "e"}};
  for (const auto& [written, printed] : cases) {
    EXPECT_EQ(RuleWith("value: " + written).value, printed) << written;
  }
  EXPECT_EQ(RuleWith("value: ''").value, std::nullopt);
}

TEST(RuleFile, AFactorIsAnyDoubleOfJavaAndOtherwise1) {
  for (const auto& [written, factor] : {std::pair("1e-3", 1e-3),
                                        {"' 2.5f'", 2.5},
                                        {"'0x1p3'", 8},
                                        {"010", 8},
                                        {"'010'", 10},
                                        {"1/1000", 1},
                                        {"0,001", 1},
                                        {"inf", 1},
                                        {"--2", 1},
                                        {"", 1}}) {
    EXPECT_EQ(RuleWith(std::string("valueFactor: ") + written).value_factor, factor) << written;
  }
}

TEST(RuleFile, AnchorsMergesAndRepeatedKeysWorkAsInSnakeYaml) {
  const RuleFile file = Parse(R"(rules:
  - &first {pattern: a, name: one, type: GAUGE, labels: &labels {x: $1}}
  - &second {name: lost, pattern: b, help: two, name: two}
  - {type: COUNTER, <<: [*first, *second], labels: {<<: *labels, y: $2}})");
  EXPECT_EQ(file.rules.at(1).name, "two");
  const Rule& merged = file.rules.at(2);
  EXPECT_EQ(merged.name, "one");
  EXPECT_EQ(merged.help, "two");
  EXPECT_EQ(merged.kind, segment::ReadingKind::kCounter);
  EXPECT_EQ(merged.labels, (TextPairs{{"x", "$1"}, {"y", "$2"}}));
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("r.yml:3: rules.name: has no effect")));
}

TEST(RuleFile, ExcludingJvmMetricsHidesTheJdksDomainsUnlessTheyAreIncludedByName) {
  const RuleFile file = Parse("excludeJvmMetrics: true\nincludeObjectNames: ['java.nio:type=A']");
  EXPECT_TRUE(file.excludes_jvm_metrics);
  EXPECT_THAT(file.excluded, AllOf(testing::SizeIs(10), Contains(Bean("java.lang:*")),
                                   Not(Contains(Bean("java.nio:*")))));
  EXPECT_THAT(Parse("excludeJvmMetrics:").excluded, IsEmpty());
}

TEST(RuleFile, AKeyWithoutEffectIsNamedOnce) {
  const RuleFile file = Parse(R"(whitelist: [x]
excludeObjectNames: []
blacklistObjectNames: ["a:*"]
httpServer: {authentication: {basic: {password: x}}}
rules:
  - {pattern: a, type: gauge, lables: {}}
  - {pattern: b, type: gauge, lables: {}})");
  EXPECT_THAT(file.excluded, IsEmpty());
  EXPECT_EQ(file.rules.at(0).kind, segment::ReadingKind::kUntyped);
  EXPECT_THAT(
      file.warnings,
      ElementsAre(AllOf(StartsWith("r.yml:1: whitelist: "), HasSubstr("whitelistObjectNames?")),
                  StartsWith("r.yml:3: blacklistObjectNames: has no effect"),
                  AllOf(StartsWith("r.yml:4: httpServer: "), HasSubstr("--web.config.file")),
                  AllOf(StartsWith("r.yml:6: rules.type: "), HasSubstr("capitals")),
                  StartsWith("r.yml:6: rules.lables: has no effect")));
}

TEST(RuleFile, NoMessageQuotesASecret) {
  for (const char* text : {"password: hunter2", "{password:hunter2}", "ssl: {password: hunter2}"}) {
    EXPECT_THAT(Parse(text).warnings, ElementsAre(Not(HasSubstr("hunter2")))) << text;
  }
  for (const char* text : {"password: hunter2: x", "password: *hunter2", "password:hunter2",
                           "password: \"hunter2\\q\"", "jmxUrl: rmi://me:hunter2@host"}) {
    EXPECT_THAT(ErrorOf(text), AllOf(StartsWith("r.yml:1: "), Not(HasSubstr("hunter2"))));
  }
}

TEST(RuleFile, AMistakeIsRefusedWithItsLineAndCause) {
  const TextPairs cases = {
      {"\nhostPort: localhost:1234", "2: hostPort: the agent reads only the JVM that it runs in"},
      {"apiVersion: v1\nkind: ConfigMap\ndata: {}", "1: this is a Kubernetes manifest"},
      {"- pattern: a", "1: expected lines of the form"},
      {"rules:\n", "1: rules: the list is missing"},
      {"rules:\n  pattern: a", "1: rules: expected a list"},
      {"rules:\n- name: a", "2: rules: a rule with a name or a value needs a pattern"},
      {"rules:\n- value: 1", "2: rules: a rule with a name or a value needs a pattern"},
      {"rules:\n- {pattern: a, labels: {}}", "2: rules: a rule with labels or help needs a name"},
      {"rules:\n- labels:\n    quantile: 0.5", "3: rules.labels.quantile: expected text"},
      {"rules:\n- pattern: [a-z]", "2: rules.pattern: expected one value"},
      {"rules:\n- pattern: caf\xe9", "2: rules.pattern: not valid UTF-8"},
      {"rules:\n- pattern: \"\\w\"", "2: not valid YAML: unknown escape character. A value that"},
      {"lowercaseOutputName: 'true'", "1: lowercaseOutputName: expected true or false"},
      {"startDelaySeconds: 30s", "1: startDelaySeconds: expected a whole number"},
      {"metricCustomizers:\n- attributesAsLabels: [a]",
       "2: metricCustomizers: each needs mbeanFilter"}};
  for (const auto& [text, error] : cases) EXPECT_THAT(ErrorOf(text), StartsWith("r.yml:" + error));
  EXPECT_EQ(ErrorOf("jmxUrl: ''\nstartDelaySeconds: -1"), "accepted");
}

TEST(RuleFile, TheWayThatAFileIsSavedChangesNothing) {
  const std::string text = "# x\r\nrules:\r\n- pattern: a\r\n";
  std::string utf16 = "\xff\xfe";
  for (const char c : text) utf16 += {c, '\0'};
  for (const std::string& saved : {text, "\xef\xbb\xbf" + text, "# caf\xe9" + text, utf16}) {
    const Rule rule = Parse(saved).rules.at(0);
    EXPECT_EQ(rule.pattern, "a");
    EXPECT_EQ(rule.line, 3);
  }
}

TEST(RuleFile, AFilePastALimitIsRefused) {
  EXPECT_EQ(Parse("rules:\n" + Repeat("- {}\n", 2000)).rules.size(), 2000);
  EXPECT_EQ(ErrorOf("rules:\n" + Repeat("- {}\n", 2001)),
            "r.yml:2002: rules: more than 2000 rules");
  EXPECT_EQ(ErrorOf(Repeat("#", (256 << 10) + 1)), "r.yml: larger than 256 KiB");
  EXPECT_THAT(ErrorOf("a: &a " + Repeat("x", 50'000) + "\nb: [" + Repeat("*a,", 100) + "]"),
              HasSubstr("r.yml:2: aliases expand the file"));
  const auto nested = [](const std::string& core) {
    return Repeat("[", 20) + core + Repeat("]", 20);
  };
  EXPECT_THAT(ErrorOf("a: &a " + nested("") + "\nb: " + nested("*a")),
              HasSubstr(":2: nested more"));
  std::string keys;
  for (int i = 0; i < 100; ++i) keys += "k" + std::to_string(i) + ":\n";
  EXPECT_THAT(Parse(keys).warnings,
              AllOf(testing::SizeIs(51), Contains(HasSubstr("further warnings are left out"))));
}

// The agent parses on a thread of the JVM, whose stack is small if -Xss is.
TEST(RuleFile, TheDeepestFilesFitInASmallStack) {
  const auto parse = [](void*) -> void* {
    EXPECT_THAT(ErrorOf(Repeat("{a: ", 1000) + Repeat("}", 1000)),
                HasSubstr("nested more than 32 levels"));
    EXPECT_EQ(ErrorOf(Repeat("{<<: ", 30) + "{}" + Repeat("}", 30)), "accepted");
    for (const int depth : {16, 1000}) {
      const std::string pattern = Repeat("(a|", depth) + Repeat("[", depth) + "b" +
                                  Repeat("]", depth) + Repeat(")*+", depth);
      EXPECT_EQ(ErrorOf("rules:\n- pattern: " + pattern), "accepted");
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  pthread_attr_setstacksize(&attributes,
                            static_cast<size_t>(std::max<int64_t>(64 << 10, PTHREAD_STACK_MIN)));
#endif
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, parse, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(RuleFile, OnlyARegularFileIsRead) {
  const test::Scratch folder;
  EXPECT_EQ(ReadRuleText(folder.Write("r.yml", "rules: []")), "rules: []");
  ASSERT_EQ(mkfifo((folder / "fifo").c_str(), 0600), 0);
  for (const std::string& path : {folder / "fifo", folder.path()}) {
    EXPECT_THAT([&] { ReadRuleText(path); },
                ThrowsMessage<std::runtime_error>(path + ": not a regular file"));
  }
  EXPECT_THAT([&] { ReadRuleText(folder / "absent"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("absent: No such file")));
}

}  // namespace
}  // namespace vmpulse::mbean_rules
