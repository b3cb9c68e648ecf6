// Tells who removed a dead JVM's file.
#ifndef VMPULSE_SOURCES_HOTSPOT_REMOVAL_WATCH_H_
#define VMPULSE_SOURCES_HOTSPOT_REMOVAL_WATCH_H_

namespace vmpulse::hotspot {

// A killed JVM leaves its file behind, but the next JVM to start removes it: under a supervisor,
// long before the next scrape. inotify keeps the order of the two events until then, at no cost.
//
// Thread-safe, as the kernel's queue is shared by all watches.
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

#endif  // VMPULSE_SOURCES_HOTSPOT_REMOVAL_WATCH_H_
