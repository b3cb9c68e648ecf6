// What the collector helpers record and derive.
#include <gmock/gmock.h>
#include <vmpulse/collector.h>

#include <chrono>

#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr vmpulse_space kNursery = VMPULSE_SPACE_NURSERY;
constexpr vmpulse_space kMature = VMPULSE_SPACE_MATURE;

void Collect(vmpulse_collection_kind kind, const std::function<void(vmpulse_collection*)>& work) {
  vmpulse_collection collection = vmpulse_collection_begin(vmpulse_collector_get(kind));
  work(&collection);
  vmpulse_collection_end(&collection);
}

void Work(double seconds) {
  for (const auto start = Clock::now(); Seconds(Clock::now() - start).count() < seconds;) {
  }
}

TEST(Collector, WorkersAddUpAcrossCollections) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    for (const auto kind :
         {VMPULSE_COLLECTION_MINOR, VMPULSE_COLLECTION_MINOR, VMPULSE_COLLECTION_MAJOR}) {
      Collect(kind, [](vmpulse_collection* collection) {
        InThreads(3, [&](int thread) {
          const unsigned worker = thread == 0 ? 1 : 63U + static_cast<unsigned>(thread);
          vmpulse_collection_roots(collection, worker, 1);
          vmpulse_collection_marked(collection, worker, kMature, 10);
          vmpulse_collection_moved(collection, worker, kNursery, 100, 1000);
        });
      });
    }
  });
  EXPECT_EQ(samples.Text("vmpulse_gc_collections_total", {{"kind", "minor"}}), "2");
  EXPECT_EQ(samples.Text("vmpulse_gc_pauses_total", {{"kind", "major"}}), "1");
  EXPECT_EQ(samples.Text("vmpulse_gc_root_references_total", {{"worker", "1"}}), "3");
  EXPECT_EQ(samples.Text("vmpulse_gc_root_references_total", {{"worker", "64+"}}), "6");
  EXPECT_EQ(samples.Text("vmpulse_gc_marked_objects_total",
                         {{"worker", "1"}, {"kind", "minor"}, {"space", "mature"}}),
            "20");
  const Labels moved = {{"worker", "64+"}, {"kind", "major"}, {"space", "nursery"}};
  EXPECT_EQ(samples.Text("vmpulse_gc_moved_objects_total", moved), "200");
  EXPECT_EQ(samples.Text("vmpulse_gc_moved_bytes_total", moved), "2000");
  EXPECT_EQ(samples.Select("vmpulse_gc_moved_bytes_total").size(), 4);
  EXPECT_EQ(samples.Text("vmpulse_gc_surviving_bytes"), "absent");
}

TEST(Collector, StepsArePausesOfOneCollectionWithTheMutatorBetweenThem) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    vmpulse_collector* major = vmpulse_collector_get(VMPULSE_COLLECTION_MAJOR);
    Collect(VMPULSE_COLLECTION_MAJOR, [](vmpulse_collection* collection) {
      vmpulse_collection_survivors(collection, kMature, 100, 1, 50);
    });
    for (int i = 0; i < 200; ++i) {
      Work(0.0001);
      vmpulse_collection step = vmpulse_collection_begin(major);
      if (i % 2 == 1) Work(0.00003);
      vmpulse_collection_end_step(&step);
      vmpulse_collection_end(&step);
    }
  });
  EXPECT_EQ(samples.Text("vmpulse_gc_collections_total"), "1");
  EXPECT_EQ(samples.Text("vmpulse_gc_pauses_total"), "201");
  EXPECT_GE(samples.Number("vmpulse_mutator_seconds_total"), 0.02);
  EXPECT_EQ(samples.Text("vmpulse_gc_surviving_bytes"), "50");
  const double quick =
      samples.Number("vmpulse_gc_fine_pause_duration_seconds_bucket", {{"le", "2.5e-05"}});
  EXPECT_THAT(quick, testing::AllOf(testing::Gt(0), testing::Le(101)));
}

TEST(Collector, WhatIsUnknownIsAbsent) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    Collect(VMPULSE_COLLECTION_MAJOR, [](vmpulse_collection* collection) {
      vmpulse_collection_moved(collection, 0, kMature, VMPULSE_UNKNOWN, 7);
      vmpulse_collection_survivors(collection, kMature, 100, VMPULSE_UNKNOWN, 25);
      vmpulse_collection_survivors(collection, kNursery, 100, 3, VMPULSE_UNKNOWN);
    });
  });
  EXPECT_EQ(samples.Text("vmpulse_gc_moved_objects_total"), "absent");
  EXPECT_EQ(samples.Text("vmpulse_gc_moved_bytes_total"), "7");
  EXPECT_EQ(samples.Text("vmpulse_gc_surviving_objects"), "3");
  EXPECT_EQ(samples.Text("vmpulse_gc_surviving_bytes"), "25");
  EXPECT_EQ(samples.Text("vmpulse_gc_survival_ratio"), "0.25");
}

TEST(Collector, SurvivorsAreThoseOfTheLastCollectionOfEachKind) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    Collect(VMPULSE_COLLECTION_MAJOR, [](vmpulse_collection* collection) {
      vmpulse_collection_survivors(collection, kNursery, 100, 1, 50);
      vmpulse_collection_survivors(collection, kMature, 100, 1, 50);
      vmpulse_collection_survivors(collection, VMPULSE_SPACE_LARGE, 100, 1, 50);
    });
    Collect(VMPULSE_COLLECTION_MAJOR, [](vmpulse_collection* collection) {
      vmpulse_collection_survivors(collection, kNursery, 0, 0, 0);
      vmpulse_collection_survivors(collection, kMature, 800, 7, 600);
    });
    Collect(VMPULSE_COLLECTION_MINOR, [](vmpulse_collection* collection) {
      vmpulse_collection_survivors(collection, kNursery, 1000, 2, 125);
    });
  });
  const auto figures = [&](const char* kind, const char* space) {
    const Labels labels = {{"kind", kind}, {"space", space}};
    return samples.Text("vmpulse_gc_surviving_objects", labels) + " " +
           samples.Text("vmpulse_gc_surviving_bytes", labels) + " " +
           samples.Text("vmpulse_gc_survival_ratio", labels);
  };
  EXPECT_EQ(figures("minor", "nursery"), "2 125 0.125");
  EXPECT_EQ(figures("major", "mature"), "7 600 0.75");
  EXPECT_EQ(figures("major", "nursery"), "0 0 absent");
  EXPECT_EQ(figures("major", "large"), "absent absent absent");
  EXPECT_EQ(samples.Text("vmpulse_gc_space_collections_total", {{"space", "nursery"}}), "3");
  EXPECT_EQ(samples.Text("vmpulse_gc_space_collections_total", {{"space", "large"}}), "1");
}

TEST(Collector, ACollectionCountsAsTheKindThatItEndsAs) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    vmpulse_collector* fallback = vmpulse_collector_get(VMPULSE_COLLECTION_FALLBACK);
    Collect(VMPULSE_COLLECTION_MINOR, [](vmpulse_collection* collection) {
      vmpulse_collection_change_kind(collection, nullptr);
      vmpulse_collection_survivors(collection, kNursery, 100, 1, 10);
    });
    Collect(VMPULSE_COLLECTION_MINOR, [&](vmpulse_collection* collection) {
      Work(0.01);
      vmpulse_collection_marked(collection, 0, kNursery, 2);
      vmpulse_collection_survivors(collection, kNursery, 100, 9, 90);
      vmpulse_collection_change_kind(collection, fallback);
      vmpulse_collection_marked(collection, 0, kMature, 3);
    });
  });
  const auto both = [&](const std::string& name) {
    return samples.Text("vmpulse_gc_" + name, {{"kind", "minor"}}) + " " +
           samples.Text("vmpulse_gc_" + name, {{"kind", "fallback"}});
  };
  EXPECT_EQ(both("collections_total"), "1 1");
  EXPECT_EQ(both("marked_objects_total"), "2 3");
  EXPECT_EQ(both("surviving_bytes"), "10 90");
  EXPECT_GE(samples.Number("vmpulse_gc_pause_seconds_total", {{"kind", "fallback"}}), 0.01);
}

// Each recorded time is at least as long as the work in it, and their sum is no longer than the
// VM's life.
TEST(Collector, TimeIsCountedAsEitherPauseOrMutator) {
  const auto start = Clock::now();
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    Work(0.02);
    Collect(VMPULSE_COLLECTION_MINOR, [](vmpulse_collection*) { Work(0.04); });
    Work(0.01);
    Collect(VMPULSE_COLLECTION_MINOR, [](vmpulse_collection*) { Work(0.005); });
  });
  const double life = Seconds(Clock::now() - start).count();
  const double paused = samples.Number("vmpulse_gc_pause_seconds_total", {{"kind", "minor"}});
  const double last = samples.Number("vmpulse_gc_last_pause_seconds");
  const double mutator = samples.Number("vmpulse_mutator_seconds_total");
  EXPECT_GE(last, 0.005);
  EXPECT_GE(paused - last, 0.04);
  EXPECT_GE(mutator, 0.03);
  EXPECT_LE(paused + mutator, life);
  EXPECT_NEAR(samples.Number("vmpulse_gc_max_pause_seconds"), std::max(last, paused - last), 1e-9);
  EXPECT_EQ(samples.Text("vmpulse_gc_pause_duration_seconds_count"), "2");
  EXPECT_EQ(samples.Number("vmpulse_gc_pause_duration_seconds_sum"), paused);
}

TEST(Collector, AForkedChildDoesNotInheritMutatorTime) {
  RunVm([] {
    vmpulse_init("vm");
    Collect(VMPULSE_COLLECTION_MINOR, [](vmpulse_collection*) {});
    Work(0.02);
    const auto forked = Clock::now();
    Child child([&] {
      vmpulse_after_fork();
      Collect(VMPULSE_COLLECTION_MINOR, [](vmpulse_collection*) {});
      const double mutator = vmpulse_fractional_counter_value(vmpulse_mutator_seconds_total());
      return mutator > 0 && mutator <= Seconds(Clock::now() - forked).count() ? 0 : 1;
    });
    EXPECT_EQ(child.Wait(), 0);
  });
}

TEST(Collector, InvalidArgumentsAreIgnored) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    vmpulse_collection none = vmpulse_collection_begin(nullptr);
    vmpulse_collection ended =
        vmpulse_collection_begin(vmpulse_collector_get(VMPULSE_COLLECTION_FALLBACK));
    vmpulse_collection_marked(&ended, 0, static_cast<vmpulse_space>(7), 1);
    vmpulse_collection_end(&ended);
    for (vmpulse_collection* collection :
         {&none, &ended, static_cast<vmpulse_collection*>(nullptr)}) {
      vmpulse_collection_change_kind(collection,
                                     vmpulse_collector_get(VMPULSE_COLLECTION_FALLBACK));
      vmpulse_collection_roots(collection, 0, 1);
      vmpulse_collection_survivors(collection, kNursery, 1, 1, 1);
      vmpulse_collection_end(collection);
    }
  });
  EXPECT_EQ(samples.Text("vmpulse_gc_collections_total"), "1");
  EXPECT_EQ(samples.Text("vmpulse_library_ignored_amounts_total"), "1");
  for (const char* name : {"root_references_total", "marked_objects_total", "surviving_bytes"}) {
    EXPECT_EQ(samples.Text(std::string("vmpulse_gc_") + name), "absent");
  }
}

}  // namespace
}  // namespace vmpulse::test
