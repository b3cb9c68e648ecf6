// The C API's functions for the process, families and series.
#include <vmpulse/vmpulse.h>

#include <algorithm>
#include <array>

#include "writer/writer.h"

namespace {

using vmpulse::segment::kMaxLabels;
using vmpulse::segment::Unwrap;
using vmpulse::segment::Writer;

vmpulse_family* DeclareOpenEnded(vmpulse_type type, const char* name, const char* help,
                                 const char* const* label_names, size_t label_count,
                                 const double* bounds = nullptr, size_t bound_count = 0) {
  // Null names and too large a count are passed on, so that vmpulse_declare refuses and counts
  // them.
  std::array<vmpulse_label, kMaxLabels> labels{};
  for (size_t i = 0; label_names != nullptr && i < std::min(label_count, kMaxLabels); ++i) {
    labels[i].name = label_names[i];
  }
  const vmpulse_family_spec spec{type, name, help, labels.data(), label_count, bounds, bound_count};
  return vmpulse_declare(&spec);
}

uint32_t Get(vmpulse_family* family, vmpulse_type type, const char* const* values) {
  return Writer::Instance().Get(Unwrap(family), type, values);
}

}  // namespace

int vmpulse_init(const char* vm_name) { return Writer::Instance().Init(vm_name, true); }

int vmpulse_init_if_enabled(const char* vm_name) { return Writer::Instance().Init(vm_name, false); }

int vmpulse_set_max_bytes(size_t bytes) { return Writer::Instance().SetBudget(bytes); }

int vmpulse_after_fork() { return Writer::Instance().AfterFork(); }

void vmpulse_mark_clean_exit() { Writer::Instance().MarkCleanExit(); }

const char* vmpulse_segment_path() { return Writer::Instance().Path(); }

const void* vmpulse_segment_memory() { return Writer::Instance().Memory(); }

vmpulse_family* vmpulse_declare(const vmpulse_family_spec* spec) {
  return reinterpret_cast<vmpulse_family*>(
      Writer::Instance().Declare(spec != nullptr ? *spec : vmpulse_family_spec{}));
}

vmpulse_family* vmpulse_counter_family(const char* name, const char* help,
                                       const char* const* label_names, size_t label_count) {
  return DeclareOpenEnded(VMPULSE_COUNTER, name, help, label_names, label_count);
}

vmpulse_family* vmpulse_fractional_counter_family(const char* name, const char* help,
                                                  const char* const* label_names,
                                                  size_t label_count) {
  return DeclareOpenEnded(VMPULSE_FRACTIONAL_COUNTER, name, help, label_names, label_count);
}

vmpulse_family* vmpulse_gauge_family(const char* name, const char* help,
                                     const char* const* label_names, size_t label_count) {
  return DeclareOpenEnded(VMPULSE_GAUGE, name, help, label_names, label_count);
}

vmpulse_family* vmpulse_maximum_family(const char* name, const char* help,
                                       const char* const* label_names, size_t label_count) {
  return DeclareOpenEnded(VMPULSE_MAXIMUM, name, help, label_names, label_count);
}

vmpulse_family* vmpulse_histogram_family(const char* name, const char* help,
                                         const char* const* label_names, size_t label_count,
                                         const double* bounds, size_t bound_count) {
  return DeclareOpenEnded(VMPULSE_HISTOGRAM, name, help, label_names, label_count, bounds,
                          bound_count);
}

vmpulse_family* vmpulse_summary_family(const char* name, const char* help,
                                       const char* const* label_names, size_t label_count) {
  return DeclareOpenEnded(VMPULSE_SUMMARY, name, help, label_names, label_count);
}

vmpulse_family* vmpulse_info_family(const char* name, const char* help,
                                    const char* const* label_names, size_t label_count) {
  return DeclareOpenEnded(VMPULSE_INFO, name, help, label_names, label_count);
}

void vmpulse_family_set_limit(vmpulse_family* family, size_t series_limit) {
  if (family != nullptr) Unwrap(family)->set_limit(series_limit);
}

vmpulse_counter vmpulse_counter_get(vmpulse_family* family, const char* const* label_values) {
  return {Get(family, VMPULSE_COUNTER, label_values)};
}

vmpulse_fractional_counter vmpulse_fractional_counter_get(vmpulse_family* family,
                                                          const char* const* label_values) {
  return {Get(family, VMPULSE_FRACTIONAL_COUNTER, label_values)};
}

vmpulse_gauge vmpulse_gauge_get(vmpulse_family* family, const char* const* label_values) {
  return {Get(family, VMPULSE_GAUGE, label_values)};
}

vmpulse_maximum vmpulse_maximum_get(vmpulse_family* family, const char* const* label_values) {
  return {Get(family, VMPULSE_MAXIMUM, label_values)};
}

vmpulse_histogram vmpulse_histogram_get(vmpulse_family* family, const char* const* label_values) {
  const uint32_t cell = Get(family, VMPULSE_HISTOGRAM, label_values);
  return {cell, cell == 0 ? nullptr : Unwrap(family)->buckets()};
}

vmpulse_summary vmpulse_summary_get(vmpulse_family* family, const char* const* label_values) {
  return {Get(family, VMPULSE_SUMMARY, label_values)};
}

vmpulse_info vmpulse_info_get(vmpulse_family* family, const char* const* label_values) {
  return {Get(family, VMPULSE_INFO, label_values)};
}

uint64_t vmpulse_counter_value(vmpulse_counter counter) {
  return Writer::Instance().Total<uint64_t>(counter.cell_);
}

double vmpulse_fractional_counter_value(vmpulse_fractional_counter counter) {
  return Writer::Instance().Total<double>(counter.cell_);
}
