#include "jvm/bytecode/counting/publisher.h"

#include <vmpulse/catalog.h>

#include <memory>
#include <numeric>
#include <string>

#include "format/catalog.h"

namespace vmpulse::jvm::bytecode {
namespace {

// The element types for the operands 4 to 11 of `newarray`.
constexpr std::array kNewArrayElements = {
    VMPULSE_ELEMENT_BOOLEAN, VMPULSE_ELEMENT_CHAR,  VMPULSE_ELEMENT_FLOAT, VMPULSE_ELEMENT_DOUBLE,
    VMPULSE_ELEMENT_BYTE,    VMPULSE_ELEMENT_SHORT, VMPULSE_ELEMENT_INT,   VMPULSE_ELEMENT_LONG};

// A series is created only when its count is above 0.
template <typename Family, typename... Labels>
void Add(uint64_t amount, Family family, Labels... labels) {
  if (amount != 0) vmpulse_add(family(labels...), amount);
}

void PublishInstructions(const Totals& totals, const Totals::ByOpcode& executions) {
  for (const vmpulse_family_spec* pairs :
       {&catalog::vmpulse_opcode_pairs_total, &catalog::vmpulse_opcode_adjacent_pairs_total}) {
    vmpulse_family_set_limit(vmpulse_declare(pairs), size_t{kEntry} * kEntry);
  }
  for (uint8_t first = 0; first < kEntry; ++first) {
    Add(executions[first], vmpulse_opcode_executions_total, kMnemonics[first]);
    for (uint8_t second = 0; second < kEntry; ++second) {
      const uint64_t all = totals.pairs[first][second];
      if (all == 0) continue;
      Add(all, vmpulse_opcode_pairs_total, kMnemonics[first], kMnemonics[second]);
      Add(all - totals.jumps[first][second], vmpulse_opcode_adjacent_pairs_total, kMnemonics[first],
          kMnemonics[second]);
    }
  }
  for (uint8_t slot = 0; slot <= kSlotCap; ++slot) {
    const std::string label = std::to_string(slot) + (slot == kSlotCap ? "+" : "");
    const auto family = vmpulse_local_variable_accesses_total;
    const uint64_t increments = totals.effects[kIncrement + slot];
    Add(totals.effects[kLoad + slot] + increments, family, VMPULSE_LOCAL_LOAD, "0", label.c_str());
    Add(totals.effects[kStore + slot] + increments, family, VMPULSE_LOCAL_STORE, "0",
        label.c_str());
  }
}

void PublishOperations(const Totals& totals, const Totals::ByOpcode& executions) {
  Add(totals.effects["monitorenter"_op] + totals.synchronized.entries, vmpulse_monitor_enters_total,
      VMPULSE_ENTER_UNSPECIFIED);
  Add(totals.effects["monitorexit"_op] + totals.synchronized.exits, vmpulse_monitor_exits_total,
      VMPULSE_EXIT_UNSPECIFIED);

  const auto check = [&executions](uint8_t opcode, vmpulse_check_op op) {
    Add(executions[opcode], vmpulse_type_checks_total, op, VMPULSE_CHECK_PATH_UNSPECIFIED);
  };
  check("instanceof"_op, VMPULSE_CHECK_INSTANCEOF);
  check("checkcast"_op, VMPULSE_CHECK_CHECKCAST);
  check("aastore"_op, VMPULSE_CHECK_ARRAY_STORE);
  Add(executions["invokeinterface"_op], vmpulse_interface_calls_total);

  Add(executions["f2i"_op], vmpulse_numeric_conversions_total, VMPULSE_CONVERSION_F2I);
  Add(executions["f2l"_op], vmpulse_numeric_conversions_total, VMPULSE_CONVERSION_F2L);
  Add(executions["d2i"_op], vmpulse_numeric_conversions_total, VMPULSE_CONVERSION_D2I);
  Add(executions["d2l"_op], vmpulse_numeric_conversions_total, VMPULSE_CONVERSION_D2L);
}

void PublishAllocations(const Totals& totals) {
  Add(totals.effects["new"_op], vmpulse_object_allocations_total, VMPULSE_PATH_UNSPECIFIED);
  const auto arrays = [](uint64_t amount, vmpulse_element element) {
    Add(amount, vmpulse_array_allocations_total, element, VMPULSE_PATH_UNSPECIFIED);
  };
  for (size_t i = 0; i < kNewArrayElements.size(); ++i) {
    arrays(totals.effects[kNewArray + 4 + i], kNewArrayElements[i]);
  }
  arrays(totals.effects["anewarray"_op], VMPULSE_ELEMENT_OBJECT);
  arrays(totals.effects["multianewarray"_op], VMPULSE_ELEMENT_MULTI);
}

// Counters.java has the element types in the catalog's order. The histogram's bounds are 0 and the
// powers of two, so each cell maps to one bucket, and the cells above the last bound to +Inf.
void PublishCopies(std::span<const uint64_t> cells) {
  for (uint32_t i = 0; i < kCopyElements; ++i) {
    const auto element = static_cast<vmpulse_copy_element>(VMPULSE_COPY_BOOLEAN + i);
    const auto lengths = cells.subspan(i * kCellsPerElement, kCellsPerElement - 1);
    const uint64_t sum = cells[(i + 1) * kCellsPerElement - 1];
    const uint64_t copies = std::reduce(lengths.begin(), lengths.end());
    if (copies == 0 && sum == 0) continue;
    Add(copies, vmpulse_array_copies_total, element);
    const uint32_t first = vmpulse_array_copy_length(element).cell_;
    const auto last_bucket = static_cast<uint32_t>(catalog::vmpulse_array_copy_length.bound_count);
    for (uint32_t bucket = 0; first != 0 && bucket < lengths.size(); ++bucket) {
      vmpulse_add_integer_(first + 1 + std::min(bucket, last_bucket), lengths[bucket]);
    }
    vmpulse_add_real_(first, static_cast<double>(sum));
  }
}

}  // namespace

CellOffsets Publisher::AdoptNewMethods() {
  auto [methods, used] = planner_.TakeNewMethods();
  for (CountedMethod& method : methods) {
    methods_.push_back({std::move(method.layout), method.first, &series_.Find(method.label)});
  }
  return used;
}

void Publisher::Publish(size_t max_methods, Seconds interval, bool is_last) {
  const auto decoder = std::make_unique<CounterDecoder>();
  const CellValues& increments = slabs_.TakeIncrements([this] { return AdoptNewMethods(); });
  for (const auto& [layout, first, series] : methods_) {
    series_.Add(
        *series,
        decoder->Add(layout,
                     std::span(increments.common).subspan(first.common, layout.common.size()),
                     std::span(increments.rare).subspan(first.rare, layout.rare.size())));
  }
  const Totals::ByOpcode executions = decoder->totals().Executions();
  PublishInstructions(decoder->totals(), executions);
  PublishOperations(decoder->totals(), executions);
  PublishAllocations(decoder->totals());
  PublishCopies(increments.common);
  series_.Publish(max_methods, interval, is_last);
}

}  // namespace vmpulse::jvm::bytecode
