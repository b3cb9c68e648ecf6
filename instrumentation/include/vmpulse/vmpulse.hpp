// A typed C++17 interface to <vmpulse/vmpulse.h>, whose rules on errors, ownership and threads
// apply here too.
//
//   auto calls = vmpulse::DeclareCounter("myvm_calls_total", "Calls made.", "kind");
//   vmpulse::Counter static_calls = calls.With("static");
//   static_calls.Add();
//
// The compiler checks the number of label values, and that an update suits its type. Every class
// is a small value that any number of threads may use at once. Nothing throws.
#ifndef VMPULSE_VMPULSE_HPP_
#define VMPULSE_VMPULSE_HPP_

#include <vmpulse/vmpulse.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string>
#include <type_traits>

// A process may hold several static copies of the library. Hidden visibility keeps the dynamic
// linker from passing one copy's handles to another copy's code.
#ifdef VMPULSE_DISABLE
#define VMPULSE_LOCAL
#else
#define VMPULSE_LOCAL __attribute__((visibility("hidden")))
#endif

namespace vmpulse {

// NOLINTBEGIN(google-explicit-constructor): the catalog's functions return C handles.

class Counter {
 public:
  Counter(vmpulse_counter handle = {}) : handle_(handle) {}
  // A negative amount is ignored, and counted in vmpulse_library_ignored_amounts_total.
  template <typename Integer = unsigned>
  VMPULSE_LOCAL void Add(Integer amount = 1) const {
    static_assert(std::is_integral_v<Integer>, "fractions need a FractionalCounter");
    if constexpr (std::is_signed_v<Integer>) {
      if (amount < 0) return vmpulse_add_fractional({}, -1);  // Counts it as ignored.
    }
    vmpulse_add(handle_, static_cast<std::uint64_t>(amount));
  }
  [[nodiscard]] VMPULSE_LOCAL std::uint64_t Value() const { return vmpulse_counter_value(handle_); }

 private:
  vmpulse_counter handle_;
};

class FractionalCounter {
 public:
  FractionalCounter(vmpulse_fractional_counter handle = {}) : handle_(handle) {}
  VMPULSE_LOCAL void Add(double amount) const { vmpulse_add_fractional(handle_, amount); }
  [[nodiscard]] VMPULSE_LOCAL double Value() const {
    return vmpulse_fractional_counter_value(handle_);
  }

 private:
  vmpulse_fractional_counter handle_;
};

class Gauge {
 public:
  Gauge(vmpulse_gauge handle = {}) : handle_(handle) {}
  VMPULSE_LOCAL void Set(double value) const { vmpulse_gauge_set(handle_, value); }
  VMPULSE_LOCAL void Add(double amount) const { vmpulse_gauge_add(handle_, amount); }
  VMPULSE_LOCAL void Clear() const { vmpulse_gauge_clear(handle_); }

 private:
  vmpulse_gauge handle_;
};

class Maximum {
 public:
  Maximum(vmpulse_maximum handle = {}) : handle_(handle) {}
  VMPULSE_LOCAL void Observe(double value) const { vmpulse_maximum_observe(handle_, value); }

 private:
  vmpulse_maximum handle_;
};

class Histogram {
 public:
  Histogram(vmpulse_histogram handle = {}) : handle_(handle) {}
  VMPULSE_LOCAL void Observe(double value) const { vmpulse_histogram_observe(handle_, value); }

 private:
  vmpulse_histogram handle_;
};

class Summary {
 public:
  Summary(vmpulse_summary handle = {}) : handle_(handle) {}
  VMPULSE_LOCAL void Observe(double value) const { vmpulse_summary_observe(handle_, value); }
  VMPULSE_LOCAL void Add(std::uint64_t count, double sum) const {
    vmpulse_summary_add(handle_, count, sum);
  }

 private:
  vmpulse_summary handle_;
};

class Info {
 public:
  Info(vmpulse_info handle = {}) : handle_(handle) {}
  VMPULSE_LOCAL void Set() const { vmpulse_info_set(handle_); }
  VMPULSE_LOCAL void Clear() const { vmpulse_info_clear(handle_); }

 private:
  vmpulse_info handle_;
};

// NOLINTEND(google-explicit-constructor)

// A label with a fixed list of values, as made by Enumerated("kind", {"static", "virtual"}). An
// array may stand in place of the list. It copies the list, but not the strings in it.
template <std::size_t kCount>
struct EnumeratedLabel {
  const char* name;
  std::array<const char*, kCount> values;
};

template <std::size_t kCount>
constexpr EnumeratedLabel<kCount> Enumerated(const char* name,
                                             const std::array<const char*, kCount>& values) {
  return {name, values};
}

template <std::size_t kCount>
constexpr EnumeratedLabel<kCount> Enumerated(const char* name,
                                             const char* const (&values)[kCount]) {
  EnumeratedLabel<kCount> label{name, {}};
  for (std::size_t i = 0; i < kCount; ++i) label.values[i] = values[i];
  return label;
}

namespace internal {

inline const char* Text(const char* text) { return text; }
inline const char* Text(const std::string& text) { return text.c_str(); }

inline vmpulse_label Label(const char* name) { return {name, nullptr, 0}; }
template <std::size_t kCount>
vmpulse_label Label(const EnumeratedLabel<kCount>& label) {
  return {label.name, label.values.data(), kCount};
}

// Overloaded on the type of series that is wanted.
static inline Counter Get(Counter*, vmpulse_family* family, const char* const* values) {
  return vmpulse_counter_get(family, values);
}
static inline FractionalCounter Get(FractionalCounter*, vmpulse_family* family,
                                    const char* const* values) {
  return vmpulse_fractional_counter_get(family, values);
}
static inline Gauge Get(Gauge*, vmpulse_family* family, const char* const* values) {
  return vmpulse_gauge_get(family, values);
}
static inline Maximum Get(Maximum*, vmpulse_family* family, const char* const* values) {
  return vmpulse_maximum_get(family, values);
}
static inline Histogram Get(Histogram*, vmpulse_family* family, const char* const* values) {
  return vmpulse_histogram_get(family, values);
}
static inline Summary Get(Summary*, vmpulse_family* family, const char* const* values) {
  return vmpulse_summary_get(family, values);
}
static inline Info Get(Info*, vmpulse_family* family, const char* const* values) {
  return vmpulse_info_get(family, values);
}

}  // namespace internal

template <typename Series, std::size_t kLabelCount>
class Family {
 public:
  explicit Family(vmpulse_family* family = nullptr) : family_(family) {}

  // False if the declaration was refused. Updates to the family's series are then discarded.
  explicit operator bool() const { return family_ != nullptr; }

  // Takes one C string or std::string per label.
  template <typename... Values>
  [[nodiscard]] VMPULSE_LOCAL Series With(const Values&... values) const {
    static_assert(sizeof...(Values) == kLabelCount, "give one value per label");
    const std::array<const char*, kLabelCount> texts{internal::Text(values)...};
    return internal::Get(static_cast<Series*>(nullptr), family_, texts.data());
  }

  VMPULSE_LOCAL void SetLimit(std::size_t series_limit) const {
    vmpulse_family_set_limit(family_, series_limit);
  }

 private:
  vmpulse_family* family_;
};

namespace internal {

using NoBounds = std::array<double, 0>;

template <typename Series, typename Bounds = NoBounds, typename... Labels>
static auto Declare(vmpulse_type type, const char* name, const char* help, const Bounds& bounds,
                    const Labels&... labels) {
  const std::array<vmpulse_label, sizeof...(Labels)> list{Label(labels)...};
  const vmpulse_family_spec spec{
      type, name, help, list.data(), list.size(), std::data(bounds), std::size(bounds)};
  return Family<Series, sizeof...(Labels)>(vmpulse_declare(&spec));
}

}  // namespace internal

// These declare a family. Each label is either a name, which makes it open-ended, or the result of
// Enumerated.
template <typename... Labels>
static auto DeclareCounter(const char* name, const char* help, const Labels&... labels) {
  return internal::Declare<Counter>(VMPULSE_COUNTER, name, help, {}, labels...);
}
template <typename... Labels>
static auto DeclareFractionalCounter(const char* name, const char* help, const Labels&... labels) {
  return internal::Declare<FractionalCounter>(VMPULSE_FRACTIONAL_COUNTER, name, help, {},
                                              labels...);
}
template <typename... Labels>
static auto DeclareGauge(const char* name, const char* help, const Labels&... labels) {
  return internal::Declare<Gauge>(VMPULSE_GAUGE, name, help, {}, labels...);
}
template <typename... Labels>
static auto DeclareMaximum(const char* name, const char* help, const Labels&... labels) {
  return internal::Declare<Maximum>(VMPULSE_MAXIMUM, name, help, {}, labels...);
}
// The bounds are a list in braces, an array or a vector.
template <typename Bounds = std::initializer_list<double>, typename... Labels>
static auto DeclareHistogram(const char* name, const char* help, const Bounds& bounds,
                             const Labels&... labels) {
  return internal::Declare<Histogram>(VMPULSE_HISTOGRAM, name, help, bounds, labels...);
}
template <typename... Labels>
static auto DeclareSummary(const char* name, const char* help, const Labels&... labels) {
  return internal::Declare<Summary>(VMPULSE_SUMMARY, name, help, {}, labels...);
}
template <typename... Labels>
static auto DeclareInfo(const char* name, const char* help, const Labels&... labels) {
  return internal::Declare<Info>(VMPULSE_INFO, name, help, {}, labels...);
}

}  // namespace vmpulse

#undef VMPULSE_LOCAL

#endif  // VMPULSE_VMPULSE_HPP_
