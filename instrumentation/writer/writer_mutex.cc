#include "writer/writer_mutex.h"

#include <ctime>

namespace vmpulse::segment {
namespace {

constexpr timespec kNap = {0, 200'000};
constexpr int kMostNaps = 500;  // a tenth of a second, and more on a busy machine
constexpr time_t kSecondsThatAForkWaits = 2;

}  // namespace

void WriterMutex::Lock() {
  pthread_mutex_lock(&mutex_);
  // The forking thread itself gets here from the VM's fork handlers, and cannot be forking
  // meanwhile.
  for (int naps = 0; IsForking() && naps < kMostNaps; ++naps) {
    if (pthread_equal(forking_thread_, pthread_self()) != 0) break;
    pthread_mutex_unlock(&mutex_);
    nanosleep(&kNap, nullptr);
    pthread_mutex_lock(&mutex_);
  }
  is_changing_ = true;
}

bool WriterMutex::TryLock() {
  if (pthread_mutex_trylock(&mutex_) != 0) return false;
  if (IsForking()) {
    pthread_mutex_unlock(&mutex_);
    return false;
  }
  is_changing_ = true;
  return true;
}

void WriterMutex::Unlock() {
  is_changing_ = false;
  pthread_mutex_unlock(&mutex_);
}

bool WriterMutex::LockToBeginFork() {
  forking_process_ = getpid();
  forking_thread_ = pthread_self();
  forks_.fetch_add(1);
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += kSecondsThatAForkWaits;
  return pthread_mutex_timedlock(&mutex_, &deadline) == 0;
}

bool WriterMutex::EndForkInChild() {
  pthread_mutex_init(&mutex_, nullptr);  // its holder, if it had one, is not in this process
  forks_ = 0;
  return !is_changing_.exchange(false);
}

}  // namespace vmpulse::segment
