#include "exporter/faults/fuse_mount.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <linux/fuse.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "common/files.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

constexpr uint64_t kFirstFileNode = FUSE_ROOT_ID + 1;

struct FuseReply {
  std::string body;
  int error = 0;
};

template <typename T>
T FuseArgument(const char* bytes) {
  T value{};
  memcpy(&value, bytes, sizeof value);
  return value;
}

fuse_attr FuseAttributes(const FuseMount::Files& files, uint64_t node) {
  if (node == FUSE_ROOT_ID) return {.ino = node, .mode = S_IFDIR | 0755, .nlink = 2};
  const size_t size = files.at(node - kFirstFileNode).second.size();
  return {.ino = node, .size = size, .blocks = size / 512 + 1, .mode = S_IFREG | 0644, .nlink = 1};
}

FuseReply FuseLookUp(const FuseMount::Files& files, const std::string& name) {
  if (name.starts_with("slow")) std::this_thread::sleep_for(std::chrono::milliseconds(80));
  const auto file = std::ranges::find(files, name, &FuseMount::Files::value_type::first);
  if (file == files.end()) return {.error = ENOENT};
  const uint64_t node = kFirstFileNode + static_cast<uint64_t>(file - files.begin());
  return {BytesOf(fuse_entry_out{.nodeid = node, .attr = FuseAttributes(files, node)})};
}

// Returns one entry at a time. An offset is the index of a file.
FuseReply FuseList(const FuseMount::Files& files, uint64_t offset) {
  if (offset >= files.size()) return {};
  const std::string& name = files[offset].first;
  std::string entry = BytesOf(kFirstFileNode + offset) + BytesOf(offset + 1) +
                      BytesOf(static_cast<uint32_t>(name.size())) + BytesOf<uint32_t>(DT_REG) +
                      name;
  entry.resize(FUSE_DIRENT_ALIGN(entry.size()));
  return {entry};
}

FuseReply FuseAnswer(const FuseMount::Files& files, const fuse_in_header& request,
                     const char* argument) {
  switch (request.opcode) {
    case FUSE_INIT:
      return {BytesOf(fuse_init_out{
          .major = FUSE_KERNEL_VERSION, .minor = FUSE_KERNEL_MINOR_VERSION, .max_write = 4096})};
    case FUSE_LOOKUP:
      return FuseLookUp(files, argument);
    case FUSE_GETATTR:
      return {BytesOf(fuse_attr_out{.attr = FuseAttributes(files, request.nodeid)})};
    case FUSE_OPEN:
    case FUSE_OPENDIR:
      return {BytesOf(fuse_open_out{})};
    case FUSE_READDIR:
      return FuseList(files, FuseArgument<fuse_read_in>(argument).offset);
    case FUSE_READ: {
      const auto range = FuseArgument<fuse_read_in>(argument);
      return {files.at(request.nodeid - kFirstFileNode).second.substr(range.offset, range.size)};
    }
    default:
      return {.error = ENOSYS};
  }
}

int ServeFuse(const std::string& folder, const FuseMount::Files& files) {
  const UniqueFd device(open("/dev/fuse", O_RDWR));
  const std::string options =
      fmt::format("fd={},rootmode=40000,user_id=0,group_id=0,allow_other", device.get());
  if (mount("test", folder.c_str(), "fuse", 0, options.c_str()) != 0) {
    perror("cannot mount FUSE");
    return 1;
  }
  WriteTo(STDOUT_FILENO, "mounted\n");
  std::vector<char> buffer(size_t{1} << 16);
  while (read(device.get(), buffer.data(), buffer.size()) > 0) {
    const auto request = FuseArgument<fuse_in_header>(buffer.data());
    if (request.opcode == FUSE_FORGET || request.opcode == FUSE_BATCH_FORGET) continue;
    const FuseReply reply = FuseAnswer(files, request, &buffer[sizeof request]);
    const auto size = static_cast<uint32_t>(sizeof(fuse_out_header) + reply.body.size());
    WriteTo(device.get(),
            BytesOf(fuse_out_header{size, -reply.error, request.unique}) + reply.body);
  }
  return 0;
}

}  // namespace

void EnterMountNamespace() {
  if (unshare(CLONE_NEWNS) != 0 || mount("none", "/", "none", MS_REC | MS_PRIVATE, nullptr) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a mount namespace");
  }
}

FuseMount::FuseMount(const Files& files) : server_([&] { return ServeFuse(path(), files); }) {
  server_.ReadUntil("mounted\n");
}

FuseMount::~FuseMount() { umount2(path().c_str(), MNT_DETACH); }

void FuseMount::Hang() const {
  server_.Signal(SIGSTOP);
  waitpid(server_.pid(), nullptr, WUNTRACED);
}

void FuseMount::Resume() const { server_.Signal(SIGCONT); }

}  // namespace vmpulse::test
