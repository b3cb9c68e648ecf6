// The estimates of samplers that keep only a part of their events.
#include <gtest/gtest.h>

#include <memory>

#include "jvm/probes/leaks/block_table.h"
#include "jvm/stacks/thinning.h"

namespace vmpulse::jvm {
namespace {

// The bounds are over six standard errors wide.
TEST(Thinning, KeepsAllOfAFewEventsAndEstimatesAFloodFromFew) {
  Thinning thinning(std::chrono::hours(1));
  for (int i = 0; i < 1000; ++i) ASSERT_EQ(thinning.Choose(1, 1000), 1);
  double estimate = 0;
  int kept = 0;
  for (int i = 0; i < 200'000; ++i) {
    const double factor = thinning.Choose(1, 1000);
    estimate += factor;
    kept += factor > 0 ? 1 : 0;
  }
  EXPECT_NEAR(estimate, 200'000, 30'000);
  EXPECT_LT(kept, 6000);
}

TEST(BlockTable, KeepsItsSumsAndALargeBlockWhenItHasFarTooManyBlocks) {
  const auto table = std::make_unique<BlockTable>();
  constexpr uint64_t kBlocks = 20 * BlockTable::kMaxBlocks;
  table->Add(8, 1e4, "large");
  for (uint64_t i = 1; i <= kBlocks; ++i) table->Add(16 * i, 1, "small");
  EXPECT_EQ(table->Sums().at("large"), 1e4);
  EXPECT_NEAR(table->Sums().at("small") / kBlocks, 1, 0.25);
  for (uint64_t i = 1; i <= kBlocks; ++i) table->Remove(16 * i);
  EXPECT_EQ(table->Sums().size(), 1);
}

}  // namespace
}  // namespace vmpulse::jvm
