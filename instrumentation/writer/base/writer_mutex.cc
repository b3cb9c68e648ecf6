#include "writer/base/writer_mutex.h"

#include <ctime>

namespace vmpulse::segment {
namespace {

constexpr timespec kForkPollInterval = {0, 200'000};
constexpr int kMaxForkPolls = 500;  // a tenth of a second, and more on a busy machine
constexpr time_t kForkLockTimeoutSeconds = 2;

}  // namespace

void WriterMutex::Lock() {
  pthread_mutex_lock(&mutex_);
  // Wait until a fork in another thread is over. The forking thread itself gets here from the VM's
  // fork handlers, and need not wait.
  for (int polls = 0; IsForking() && polls < kMaxForkPolls; ++polls) {
    if (pthread_equal(forking_thread_, pthread_self()) != 0) break;
    pthread_mutex_unlock(&mutex_);
    nanosleep(&kForkPollInterval, nullptr);
    pthread_mutex_lock(&mutex_);
  }
  is_held_ = true;
}

bool WriterMutex::TryLock() {
  if (pthread_mutex_trylock(&mutex_) != 0) return false;
  if (IsForking()) {
    pthread_mutex_unlock(&mutex_);
    return false;
  }
  is_held_ = true;
  return true;
}

void WriterMutex::Unlock() {
  is_held_ = false;
  pthread_mutex_unlock(&mutex_);
}

bool WriterMutex::LockToBeginFork() {
  forking_process_ = getpid();
  forking_thread_ = pthread_self();
  forks_.fetch_add(1);
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += kForkLockTimeoutSeconds;
  return pthread_mutex_timedlock(&mutex_, &deadline) == 0;
}

bool WriterMutex::EndForkInChild() {
  pthread_mutex_init(&mutex_, nullptr);  // its holder, if it had one, is not in this process
  forks_ = 0;
  return !is_held_.exchange(false);
}

}  // namespace vmpulse::segment
