// The one lock of the library.
#ifndef VMPULSE_SEGMENT_WRITER_LOCK_H_
#define VMPULSE_SEGMENT_WRITER_LOCK_H_

#include <pthread.h>

#include <cerrno>

namespace vmpulse::segment {

// Holds a mutex for a scope. Inside, the thread cannot be cancelled; afterwards, errno is as it
// was.
class WriterLock {
 public:
  enum Mode { kWait, kTry };

  explicit WriterLock(pthread_mutex_t& mutex, Mode mode = kWait)
      : mutex_(mutex),
        held_((mode == kWait ? pthread_mutex_lock(&mutex) : pthread_mutex_trylock(&mutex)) == 0) {
    if (held_) pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
  }

  ~WriterLock() {
    if (held_) {
      pthread_mutex_unlock(&mutex_);
      pthread_setcancelstate(cancel_state_, nullptr);
    }
    errno = saved_errno_;
  }

  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;

  [[nodiscard]] bool held() const { return held_; }

 private:
  int saved_errno_ = errno;
  int cancel_state_ = 0;
  pthread_mutex_t& mutex_;
  bool held_;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_SEGMENT_WRITER_LOCK_H_
