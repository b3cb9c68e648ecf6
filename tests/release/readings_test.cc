// Release d599334 knows no readings. It skips their record, and takes the file for one more segment
// of the JVM, which has a say in how the JVM ended. This reader does the same for a record of a
// kind that it does not know, so it stands in for that release once the record's kind is changed.
#include <gmock/gmock.h>

#include <filesystem>

#include "support/exporter.h"
#include "support/jvms/observed_jvm.h"
#include "support/segments/hand_made_segment.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

class ReaderWithoutReadings : public testing::TestWithParam<const char*> {
 protected:
  // Reads copies of the JVM's segments. It throws if one is refused.
  static Samples ReadSkippingReadings(const ObservedJvm& jvm) {
    constexpr size_t kFirstKind = HandMadeSegment::kFirstRecord + 4;
    const Scratch copies("/dev/shm");
    int changed = 0;
    for (const auto& file : std::filesystem::directory_iterator(jvm.folder())) {
      std::string bytes = Contents(file.path());
      if (bytes.substr(kFirstKind, 4) == BytesOf(uint32_t{7})) {
        bytes = Patched(bytes, kFirstKind, uint32_t{1000});
        ++changed;
      }
      copies.Write(file.path().filename(), bytes);
    }
    EXPECT_EQ(changed, 1);
    return ReadFolder(copies);
  }
};

TEST_P(ReaderWithoutReadings, SeesOneJvmThatExitedCleanlyAndNothingInvalid) {
  ObservedJvm jvm({}, {.options = "mbeans,mbeans_server=create,mbeans_interval=20ms"});
  ASSERT_TRUE(Eventually([&] { return jvm.Read().Has("java_lang_Threading_ThreadCount"); }));
  ASSERT_EQ(jvm.Attach(GetParam()).status, 0);
  ASSERT_EQ(jvm.Wait(), 0) << jvm.Errors();

  const Samples samples = ReadSkippingReadings(jvm);
  EXPECT_FALSE(samples.Has("java_lang_Threading_ThreadCount"));
  EXPECT_TRUE(samples.Has("jvm_threads_current"));
  EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit"), "1");
  EXPECT_FALSE(samples.Has("vmpulse_vm_dropped_series"));
}

INSTANTIATE_TEST_SUITE_P(, ReaderWithoutReadings, testing::Values("mbeans", "mbeans=off"));

}  // namespace
}  // namespace vmpulse::test
