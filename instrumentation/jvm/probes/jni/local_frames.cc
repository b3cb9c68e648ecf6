#include "jvm/probes/jni/local_frames.h"

#include <unordered_set>
#include <utility>
#include <vector>

namespace vmpulse::jvm::local_frames {
namespace {

// Native code may return without popping its frames, so the oldest are forgotten.
constexpr size_t kMaxFrames = 256;

struct Frame {
  jmethodID method;
  std::unordered_set<jobject> handles;
};

// It is null while no frame is open. It has no destructor, because JNI is also used while a thread
// ends.
constinit thread_local std::vector<Frame>* frames = nullptr;

}  // namespace

void Push(jmethodID method) {
  if (frames == nullptr) frames = new std::vector<Frame>(0);
  if (frames->size() == kMaxFrames) frames->erase(frames->begin());
  frames->push_back({method, {}});
}

bool IsAnyOpen() { return frames != nullptr && !frames->empty(); }

void Add(jobject handle, jmethodID method) {
  if (IsAnyOpen() && frames->back().method == method) frames->back().handles.insert(handle);
}

void Remove(jobject handle) {
  if (frames == nullptr) return;
  for (auto frame = frames->rbegin(); frame != frames->rend(); ++frame) {
    if (frame->handles.erase(handle) != 0) return;
  }
}

std::optional<bool> Pop() {
  if (!IsAnyOpen()) return std::nullopt;
  const bool held_any = !frames->back().handles.empty();
  frames->pop_back();
  if (frames->empty()) delete std::exchange(frames, nullptr);
  return held_any;
}

}  // namespace vmpulse::jvm::local_frames
