// The counts of locks, handles and collections equal what can be calculated from the programs'
// text.
#include <csignal>

#include "library/example/fixture.h"

namespace vmpulse::test {
namespace {

constexpr int kNurseryBytes = 256 << 10;
constexpr int kHeaderBytes = 32;

double LockOperations(const Samples& samples, const std::string& op, const std::string& path) {
  return samples.Number("vmpulse_lock_reservation_operations_total", {{"op", op}, {"path", path}});
}

double Event(const Samples& samples, const std::string& event) {
  return samples.Number("vmpulse_events_total", {{"event", event}});
}

TEST_F(ExampleVm, CountsEachPathOfAReservableLock) {
  const Samples samples = Counts({Shipped("locks"), "1000"}, "2000\n");
  EXPECT_EQ(LockOperations(samples, "enter", "anonymous"), 1);
  EXPECT_EQ(LockOperations(samples, "enter", "fastest"), 999);
  EXPECT_EQ(LockOperations(samples, "enter", "slow_reserved"), 1);
  EXPECT_EQ(LockOperations(samples, "enter", "unreserved"), 999);
  EXPECT_EQ(LockOperations(samples, "exit", "fastest"), 1000);
  EXPECT_EQ(LockOperations(samples, "exit", "unreserved"), 1000);
  EXPECT_EQ(samples.Number("vmpulse_monitor_enters_total", {{"path", "fastest"}}), 999);
  EXPECT_EQ(samples.Number("vmpulse_monitor_enters_total", {{"path", "fast"}}), 1001);
  EXPECT_EQ(samples.Sum("vmpulse_monitor_exits_total"), 2000);
  EXPECT_EQ(samples.Number("vmpulse_lock_reservation_revocations_total", {{"class", "Account"}}),
            1);
  EXPECT_EQ(samples.Number("vmpulse_safepoints_total"), 1);
  EXPECT_EQ(Event(samples, "spawned"), 1);
}

TEST_F(ExampleVm, ALockThatIsHeldTwiceOutlastsItsRevocationAndAMove) {
  Child vm(Awake() + Command{Written(R"(
.class Door
.function main
  new Door
  dup
  dup
  dup
  dup
  lock
  lock
  spawn knock
  say holding
  read
  unlock
  collect
  say leaving
  unlock
  push 0
  return
.function knock door
  load door
  lock
  say inside
  push 0
  return)")});
  vm.ReadUntil("holding\n");
  ASSERT_TRUE(
      Eventually([&] { return ReadFolder(segments_).Number("vmpulse_monitor_parks_total") == 1; }));
  ASSERT_EQ(vm.Wait(), 0);
  EXPECT_EQ(vm.Output(), "holding\nleaving\ninside\n");

  const Samples samples = ReadFolder(segments_);
  EXPECT_EQ(LockOperations(samples, "exit", "unreserved"), 2);
  EXPECT_EQ(samples.Number("vmpulse_monitor_enters_total", {{"path", "slow"}}), 1);
  EXPECT_EQ(samples.Number("vmpulse_monitor_contended_enters_total", {{"class", "Door"}}), 1);
  EXPECT_EQ(samples.Number("vmpulse_monitor_contention_duration_seconds_count"), 1);
  EXPECT_GT(samples.Number("vmpulse_monitor_contended_seconds_total"), 0);
}

TEST_F(ExampleVm, ThreadsThatRaceThroughCollectionsLoseNoDepositAndNoCount) {
  constexpr int kRounds = 2 * 50000;
  const Samples samples = Counts({Shipped("leak"), "50000", "0"}, "100000\ndone\n");
  EXPECT_EQ(samples.Sum("vmpulse_monitor_enters_total"), 2 * kRounds);
  EXPECT_EQ(LockOperations(samples, "enter", "anonymous"), 3);
  EXPECT_EQ(samples.Number("vmpulse_lock_reservation_revocations_total"), 1);

  const Labels library = {{"kind", "global"}, {"library", "libleak.so"}};
  EXPECT_EQ(samples.Number("vmpulse_jni_handle_creations_total", library), 2 * kRounds);
  EXPECT_EQ(samples.Number("vmpulse_jni_handle_deletions_total", library), kRounds);
  EXPECT_EQ(samples.Number("vmpulse_jni_live_handles", library), kRounds);

  constexpr int kObjects = 3 + 2 * kRounds;
  constexpr int kSize = kHeaderBytes + 8;
  EXPECT_EQ(samples.Sum("vmpulse_allocated_bytes_total"), kObjects * kSize);
  EXPECT_EQ(samples.Sum("vmpulse_gc_collections_total"), (kObjects - 1) / (kNurseryBytes / kSize));
}

TEST_F(ExampleVm, RecordsMinorCollectionsOfAListThatIsHalfOfTheNursery) {
  // Nodes and garbage alternate. An odd number fit, so the nursery fills at each of them in turn.
  constexpr int kSize = kHeaderBytes + 16;
  constexpr int kFit = kNurseryBytes / kSize;
  static_assert(kFit % 2 == 1);
  constexpr int kLength = 2 * kFit + 1;  // four collections
  const Samples samples = Counts({Shipped("list"), "1", std::to_string(kLength)},
                                 std::to_string(kLength * (kLength + 1) / 2) + "\n");

  const Labels nursery = {{"kind", "minor"}, {"space", "nursery"}};
  EXPECT_EQ(samples.Number("vmpulse_gc_collections_total", {{"kind", "minor"}}), 4);
  EXPECT_EQ(samples.Sum("vmpulse_gc_collections_total", {{"kind", "major"}}), 0);
  EXPECT_EQ(samples.Number("vmpulse_gc_pause_duration_seconds_count"), 4);
  EXPECT_EQ(samples.Number("vmpulse_gc_marked_objects_total", nursery), 2 * kFit);
  EXPECT_EQ(samples.Number("vmpulse_gc_moved_bytes_total", nursery), 2 * kFit * kSize);
  EXPECT_EQ(samples.Number("vmpulse_gc_surviving_objects", nursery), kFit / 2);
  EXPECT_DOUBLE_EQ(samples.Number("vmpulse_gc_survival_ratio", nursery), (kFit - 1.0) / 2 / kFit);
  EXPECT_EQ(samples.Number("vmpulse_gc_root_references_total"), 4 * 3);  // first, last and node
  EXPECT_EQ(Event(samples, "remembered"), 4);  // each time, the last node that was promoted
  EXPECT_GT(samples.Number("vmpulse_mutator_seconds_total"), 0);
}

TEST_F(ExampleVm, ListsSurviveMajorCollections) {
  const Samples samples =
      Counts({Shipped("list"), "10", "30000"}, std::to_string(10 * 15000LL * 30001) + "\n");
  EXPECT_GT(samples.Number("vmpulse_gc_collections_total", {{"kind", "major"}}), 1);
  EXPECT_EQ(samples.Sum("vmpulse_gc_collections_total"),
            (10 * 2 * 30000 - 1) / (kNurseryBytes / (kHeaderBytes + 16)));
}

TEST_F(ExampleVm, AMajorCollectionKeepsWhatHandlesGlobalsAndStacksHold) {
  const Samples samples = Counts({Written(R"(
.class Box value
.global kept
.function main
  new Box
  dup
  push 42
  set Box.value
  new_handle liba.so
  new Box
  store_global kept
  new Box
  new_handle libb.so
  new Box
  collect             # keeps all four
  pop
  delete_handle
  new Box
  pop
  new Box
  collect             # keeps two of the four old boxes, and one of the two new ones
  pop
  resolve
  get Box.value
  print
  push 0
  return)")},
                                 "42\n");
  const Labels mature = {{"kind", "major"}, {"space", "mature"}};
  const Labels nursery = {{"kind", "major"}, {"space", "nursery"}};
  EXPECT_EQ(samples.Number("vmpulse_gc_collections_total", {{"kind", "major"}}), 2);
  EXPECT_EQ(samples.Number("vmpulse_gc_root_references_total"), 4 + 3);
  EXPECT_EQ(samples.Number("vmpulse_gc_moved_objects_total", nursery), 4 + 1);
  EXPECT_EQ(samples.Number("vmpulse_gc_surviving_bytes", mature), 2 * (kHeaderBytes + 8));
  EXPECT_EQ(samples.Number("vmpulse_gc_survival_ratio", mature), 0.5);
  EXPECT_EQ(samples.Number("vmpulse_gc_surviving_objects", nursery), 1);
  EXPECT_EQ(samples.Number("vmpulse_jni_live_handles", {{"library", "liba.so"}}), 1);
  EXPECT_EQ(samples.Number("vmpulse_jni_live_handles", {{"library", "libb.so"}}), 0);
}

TEST_F(ExampleVm, BeingStoppedIsACleanExit) {
  Child vm(Awake() + Command{Shipped("leak"), "1", "0"});
  vm.ReadUntil("done\n");
  vm.Signal(SIGTERM);
  ASSERT_TRUE(Eventually([&] { return ReadFolder(segments_).Text("vmpulse_vm_up") == "0"; }));
  EXPECT_EQ(vm.Wait(), 128 + SIGTERM);
  EXPECT_EQ(ReadFolder(segments_).Text("vmpulse_vm_clean_exit"), "1");
}

}  // namespace
}  // namespace vmpulse::test
