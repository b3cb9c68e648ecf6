// The dispatcher of JVMTI events, against a JVMTI that records what it is told.
#include "jvm/jvmti/event_dispatcher.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <new>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr auto kPauseEnd = &jvmtiEventCallbacks::GarbageCollectionFinish;

struct FakeJvmti : jvmtiEnv {
  FakeJvmti() : jvmtiEnv{&table} {
    table.SetEventCallbacks = [](jvmtiEnv* self, const jvmtiEventCallbacks* given, jint) {
      static_cast<FakeJvmti*>(self)->callbacks = *given;
      return JVMTI_ERROR_NONE;
    };
    table.SetEventNotificationMode = SetMode;
  }

  static jvmtiError SetMode(jvmtiEnv* self, jvmtiEventMode mode, jvmtiEvent event,
                            jthread /*thread*/, ...) {
    auto* fake = static_cast<FakeJvmti*>(self);
    if (fake->refuses) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    if (mode == JVMTI_ENABLE) fake->enabled.insert(event);
    if (mode == JVMTI_DISABLE) fake->enabled.erase(event);
    return JVMTI_ERROR_NONE;
  }

  jvmtiInterface_1_ table{};
  jvmtiEventCallbacks callbacks{};
  std::set<jvmtiEvent> enabled;
  bool refuses = false;
};

class Dispatcher : public testing::Test {
 protected:
  void EndPause() { jvmti_.callbacks.GarbageCollectionFinish(&jvmti_); }

  FakeJvmti jvmti_;
  EventDispatcher events_{&jvmti_};
};

TEST_F(Dispatcher, CallsAnyNumberOfListenersInOrderAndOnlyThoseThatAreEnabled) {
  std::vector<int> called;
  std::vector<int> expected;
  for (int i = 0; i < 100; ++i) {
    events_.AddListener<kPauseEnd>([&called, i] { called.push_back(i); }).SetEnabled(i % 3 != 0);
    if (i % 3 != 0) expected.push_back(i);
  }
  events_.Install();
  EndPause();
  EXPECT_EQ(called, expected);
}

TEST_F(Dispatcher, TheJvmSendsAnEventExactlyWhileOneOfItsListenersIsEnabled) {
  Listener& first = events_.AddListener<kPauseEnd>([] {});
  Listener& second = events_.AddListener<kPauseEnd>([] {});
  events_.Install();
  EXPECT_THAT(jvmti_.enabled, IsEmpty());
  first.SetEnabled(true);
  first.SetEnabled(true);
  second.SetEnabled(true);
  second.SetEnabled(false);
  second.SetEnabled(false);
  EXPECT_THAT(jvmti_.enabled, ElementsAre(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH));
  first.SetEnabled(false);
  EXPECT_THAT(jvmti_.enabled, IsEmpty());
}

TEST_F(Dispatcher, EachCallbackHasItsOwnEventNumberAndItsOwnListeners) {
  std::string called;
  const auto record = [&called](char letter) {
    return [&called, letter](auto...) { called += letter; };
  };
  events_.AddListener<&jvmtiEventCallbacks::VMInit>(record('i')).SetEnabled(true);
  events_.AddListener<&jvmtiEventCallbacks::ThreadEnd>(record('e')).SetEnabled(true);
  events_.AddListener<&jvmtiEventCallbacks::MonitorWait>(record('w')).SetEnabled(true);
  events_.AddListener<&jvmtiEventCallbacks::SampledObjectAlloc>(record('s')).SetEnabled(true);
  events_.Install();
  EXPECT_THAT(jvmti_.enabled,
              ElementsAre(JVMTI_EVENT_VM_INIT, JVMTI_EVENT_THREAD_END, JVMTI_EVENT_MONITOR_WAIT,
                          JVMTI_EVENT_SAMPLED_OBJECT_ALLOC));
  // These two callbacks have the same type.
  jvmti_.callbacks.ThreadEnd(&jvmti_, nullptr, nullptr);
  jvmti_.callbacks.VMInit(&jvmti_, nullptr, nullptr);
  EXPECT_EQ(called, "ei");
  EXPECT_EQ(jvmti_.callbacks.ThreadStart, nullptr);
}

TEST_F(Dispatcher, ListenersGetTheArgumentsAndShareTheOutputs) {
  const auto advance = [](JNIEnv*, jthread, jmethodID, void* code, void** new_code) {
    *new_code = static_cast<char*>(*new_code != nullptr ? *new_code : code) + 1;
  };
  for (int i = 0; i < 3; ++i) {
    events_.AddListener<&jvmtiEventCallbacks::NativeMethodBind>(advance).SetEnabled(true);
  }
  events_.Install();
  std::string code = "0123";
  void* new_code = nullptr;
  jvmti_.callbacks.NativeMethodBind(&jvmti_, nullptr, nullptr, nullptr, code.data(), &new_code);
  EXPECT_EQ(new_code, &code[3]);
}

TEST_F(Dispatcher, AnErrorInAListenerReachesNeitherTheJvmNorTheNextListener) {
  int calls = 0;
  events_.AddListener<kPauseEnd>([] { throw std::bad_alloc(); }).SetEnabled(true);
  events_.AddListener<kPauseEnd>([&calls] { ++calls; }).SetEnabled(true);
  events_.Install();
  EXPECT_NO_THROW(EndPause());
  EXPECT_EQ(calls, 1);
}

TEST_F(Dispatcher, AListenerThatTheJvmRefusesStaysDisabledAndCanTryAgain) {
  Listener& listener = events_.AddListener<kPauseEnd>([] {});
  jvmti_.refuses = true;
  EXPECT_THROW(listener.SetEnabled(true), Error);
  EXPECT_FALSE(listener.is_enabled());
  jvmti_.refuses = false;
  listener.SetEnabled(true);
  EXPECT_THAT(jvmti_.enabled, ElementsAre(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH));
}

TEST_F(Dispatcher, AnEventThatHasNoInstalledCallbackIsRefused) {
  events_.Install();
  EXPECT_THROW(events_.AddListener<kPauseEnd>([] {}), Error);
}

// A thread that enables a listener may be stopped inside the JVM for a collection, whose events
// must not wait for it.
TEST(Event, IsDispatchedWhileAnotherThreadIsInsideTheSourceSwitch) {
  int calls = 0;
  Event<> event([&event](bool) { std::thread([&event] { event.Dispatch(); }).join(); });
  event.AddListener([&calls] { ++calls; }).SetEnabled(true);
  EXPECT_EQ(calls, 1);
}

TEST_F(Dispatcher, AListenerMissesNoEventWhileOthersAreAddedAndSwitched) {
  std::atomic<int> sent = 0;
  std::atomic<int> received = 0;
  events_.AddListener<kPauseEnd>([&received] { ++received; }).SetEnabled(true);
  events_.Install();
  {
    const std::jthread sender([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++sent) EndPause();
    });
    for (int i = 0; i < 200; ++i) {
      Listener& other = events_.AddListener<kPauseEnd>([] {});
      other.SetEnabled(true);
      while (sent <= i) std::this_thread::yield();
      other.SetEnabled(i % 2 == 0);
    }
  }
  EXPECT_EQ(received, sent);
}

}  // namespace
}  // namespace vmpulse::jvm
