// Tells whether a dead JVM removed its own file.
#ifndef VMPULSE_FORMATS_HOTSPOT_REMOVAL_WATCH_H_
#define VMPULSE_FORMATS_HOTSPOT_REMOVAL_WATCH_H_

namespace vmpulse::hotspot {

// A killed JVM leaves its file behind, but the next JVM to start removes it. Under a supervisor
// that happens long before the next scrape. inotify queues both events, so the scrape can still see
// whether the file was removed before or after its writer ended.
//
// All watches share one queue in the kernel, under a mutex, so this is thread-safe.
class RemovalWatch {
 public:
  explicit RemovalWatch(int fd);
  ~RemovalWatch();
  RemovalWatch(const RemovalWatch&) = delete;
  RemovalWatch& operator=(const RemovalWatch&) = delete;

  // True if the file was removed after its last writer had gone. False if not, or not known.
  [[nodiscard]] bool OutlivedItsWriter() const;

 private:
  int watch_;
};

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_FORMATS_HOTSPOT_REMOVAL_WATCH_H_
