// The one lock of the library, and how it gets through fork.
#ifndef VMPULSE_WRITER_WRITER_MUTEX_H_
#define VMPULSE_WRITER_WRITER_MUTEX_H_

#include <pthread.h>
#include <sys/types.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

namespace vmpulse::segment {

// Holding a lock across fork, as is usual, deadlocks with a VM whose own fork handler waits for a
// thread that wants the lock. So a fork only asks other threads to keep out, and they do so for a
// limited time. A child that was made in the middle of a change all the same can tell.
class WriterMutex {
 public:
  void Lock();
  bool TryLock();
  void Unlock();

  // Waits a limited time for the lock, and says whether it got it. Either way a fork has begun.
  bool LockToBeginFork();
  void EndForkInParent() { forks_.fetch_sub(1); }
  // False if what the lock guards may be half changed.
  bool EndForkInChild();

  [[nodiscard]] bool IsForking() const { return forks_.load(std::memory_order_acquire) != 0; }
  // True in a child until EndForkInChild.
  [[nodiscard]] bool IsInNewChild() const { return IsForking() && getpid() != forking_process_; }

 private:
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  std::atomic<bool> is_changing_ = false;
  std::atomic<int> forks_ = 0;
  std::atomic<pid_t> forking_process_ = 0;
  std::atomic<pthread_t> forking_thread_{};
};

// Holds the lock for a scope. Inside, the thread cannot be cancelled. Afterwards, errno is as it
// was.
class WriterLock {
 public:
  enum Mode { kWait, kTry };

  explicit WriterLock(WriterMutex& mutex, Mode mode = kWait) : mutex_(mutex) {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
    if (mode == kWait) mutex.Lock();
    held_ = mode == kWait || mutex.TryLock();
  }

  ~WriterLock() {
    if (held_) mutex_.Unlock();
    pthread_setcancelstate(cancel_state_, nullptr);
    errno = saved_errno_;
  }

  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;

  [[nodiscard]] bool held() const { return held_; }

 private:
  int saved_errno_ = errno;
  int cancel_state_ = 0;
  WriterMutex& mutex_;
  bool held_;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_WRITER_MUTEX_H_
