// The agent's table of JNI handles.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <map>

#include "jvm/probes/jni/handle_table.h"

namespace vmpulse::jvm {
namespace {

RC_GTEST_PROP(HandleTable, BehavesAsAMapFromWordsToOwners, ()) {
  const auto table = std::make_unique<HandleTable>();
  std::map<uintptr_t, HandleTable::Owner> model;
  for (int step = 0; step < 300; ++step) {
    // A few words in each of several pages, some of which share a stripe.
    const auto word =
        *rc::gen::element<uintptr_t>(1, 2, 62, 123) * 64 + *rc::gen::element<uintptr_t>(0, 1, 63);
    const auto tag = *rc::gen::element<uintptr_t>(0, 1, 2);
    const auto owner = *rc::gen::element<HandleTable::Owner>(0, 0, 1, 4003);
    const auto previous =
        table->Exchange(std::bit_cast<const void*>(word * sizeof(void*) + tag), owner);
    RC_ASSERT(previous == std::exchange(model[word], owner));
  }
}

}  // namespace
}  // namespace vmpulse::jvm
