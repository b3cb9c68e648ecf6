// The library's only lock, and how it behaves across fork.
#ifndef VMPULSE_WRITER_BASE_WRITER_MUTEX_H_
#define VMPULSE_WRITER_BASE_WRITER_MUTEX_H_

#include <pthread.h>
#include <sys/types.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

namespace vmpulse::segment {

// The usual approach, holding the lock across fork, deadlocks if the VM's own fork handler waits
// for a thread that wants the lock. So a fork only sets a flag, and other threads wait for a
// limited time while it is set. If a thread did hold the lock at the moment of the fork, the child
// can detect that.
class WriterMutex {
 public:
  void Lock();
  bool TryLock();
  void Unlock();

  // Sets the flag, waits a limited time for the lock, and returns whether it got the lock.
  bool LockToBeginFork();
  void EndForkInParent() { forks_.fetch_sub(1); }
  // Returns false if a thread held the lock during the fork, so that the data may be inconsistent.
  bool EndForkInChild();

  [[nodiscard]] bool IsForking() const { return forks_.load(std::memory_order_acquire) != 0; }
  // True in a child until EndForkInChild.
  [[nodiscard]] bool IsInNewChild() const { return IsForking() && getpid() != forking_process_; }

 private:
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  std::atomic<bool> is_held_ = false;
  std::atomic<int> forks_ = 0;
  std::atomic<pid_t> forking_process_ = 0;
  std::atomic<pthread_t> forking_thread_{};
};

// Holds the lock for a scope. The thread cannot be cancelled inside the scope, and errno is
// restored at its end.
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

#endif  // VMPULSE_WRITER_BASE_WRITER_MUTEX_H_
