// For each family in vocabulary.def, a constant `vocabulary::<name>` with its declaration.
#ifndef VMPULSE_FORMAT_VOCABULARY_H_
#define VMPULSE_FORMAT_VOCABULARY_H_

#include <vmpulse/vmpulse.h>

#include <array>

#include "format/catalog.h"

namespace vmpulse::vocabulary {

// Takes a family's help text, followed by its label names.
template <typename... Names>
constexpr auto Describe(const char* help, Names... names) {
  struct Description {
    const char* help;
    std::array<vmpulse_label, sizeof...(Names)> labels;
  };
  return Description{help, {vmpulse_label{names, nullptr, 0}...}};
}

#define AREA(title)
#define FAMILY(kind, name, ...)                                     \
  inline constexpr auto name##_description = Describe(__VA_ARGS__); \
  inline constexpr vmpulse_family_spec name = catalog::Spec(        \
      catalog::kinds::kind, #name, name##_description.help, name##_description.labels, {});
#include "format/vocabulary.def"

inline constexpr std::array kLines{
#define AREA(title) catalog::Line{title, nullptr},
#define FAMILY(kind, name, ...) catalog::Line{nullptr, &(name)},
#include "format/vocabulary.def"
};

}  // namespace vmpulse::vocabulary

#endif  // VMPULSE_FORMAT_VOCABULARY_H_
