// Reading and writing small files, and listing folders. After an error, errno holds the cause.
#ifndef VMPULSE_COMMON_FILES_H_
#define VMPULSE_COMMON_FILES_H_

#include <fcntl.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace vmpulse {

// The flags for opening a folder, to list it or to open files in it.
inline constexpr int kFolderFlags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

// These return at most the first `limit` bytes.
std::optional<std::string> ReadFrom(int fd, size_t limit);
std::optional<std::string> ReadFile(const std::string& path, size_t limit);

// Returns false unless all the bytes were written.
bool WriteTo(int fd, std::string_view bytes);

// Calls `visit` with each name but "." and "..", until it returns false. A descriptor can be listed
// only once.
bool ListFolder(int folder, const std::function<bool(const char* name)>& visit);

// Counts the open descriptors of a process, given its folder /proc/PID/fd or /proc/self/fd.
std::optional<int64_t> CountDescriptors(const std::string& fd_folder);

// Returns the last component of the path, ignoring trailing slashes.
std::string_view BaseName(std::string_view path);

std::string ErrorText(int error);

}  // namespace vmpulse

#endif  // VMPULSE_COMMON_FILES_H_
