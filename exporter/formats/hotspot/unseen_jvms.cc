#include "formats/hotspot/unseen_jvms.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cerrno>

#include "common/files.h"
#include "common/text.h"
#include "formats/hotspot/jvm_process.h"
#include "formats/hotspot/perf_counters.h"
#include "procfs/process_root.h"

namespace vmpulse::hotspot {
namespace {

using Explanation = std::optional<std::string>;

Explanation ExplainMappedFile(const Process& process, const std::string& path) {
  if (path.ends_with(" (deleted)")) {
    return "its hsperfdata file was deleted, by a cleaner of /tmp or by a JVM in another container "
           "that shares it. Give each container its own /tmp, and restart the JVM.";
  }
  if (process.FileSystem() != Process::Self().FileSystem()) {
    return "its hsperfdata file is in a container or a private /tmp. Run vmpulse as root or with "
           "--path.containers, or share that /tmp and give it as --path.perfdata.";
  }
  return fmt::format(
      "{} is not in a folder that is searched, or cannot be read. Check "
      "--path.perfdata, or list again if the JVM has only just started.",
      path);
}

Explanation ExplainOptions(const Process& process) {
  const JvmOptions options(process);
  for (const std::string_view flag : {"-XX:-UsePerfData", "-XX:+PerfDisableSharedMem"}) {
    if (options.Has(flag)) return fmt::format("it runs with {}. Remove that option.", flag);
  }
  return std::nullopt;
}

// Returns "" if the process's own /etc/passwd has no such user, and nothing if it cannot be read.
std::optional<std::string> UserName(const Process& process, uid_t uid) {
  const UniqueFd file = OpenFileInRoot(process, "/etc/passwd");
  if (!file && errno == ENOENT) return "";
  const auto text = ReadFrom(file.get(), size_t{4} << 20);
  if (!text) return std::nullopt;
  for (const std::string_view line : Split(*text, "\n")) {
    const size_t name_end = line.find(':');
    const std::string_view rest = line.substr(line.find(':', name_end + 1) + 1);
    if (ParseNumber<uid_t>(rest.substr(0, rest.find(':'))) == uid) {
      return std::string(line.substr(0, name_end));
    }
  }
  return "";
}

// The user id as the process sees it, which in a user namespace is not the exporter's number.
uid_t InnerUid(const Process& process, uid_t uid) {
  if (process.Namespace("user") == Process::Self().Namespace("user")) return uid;
  const std::string map = process.Read("uid_map").value_or("");
  const auto words = Split(map, " \n");
  for (size_t i = 0; i + 2 < words.size(); i += 3) {
    const auto number = [&](size_t k) { return ParseNumber<uid_t>(words[i + k]).value_or(0); };
    if (uid >= number(1) && uid - number(1) < number(2)) return number(0) + (uid - number(1));
  }
  return uid;
}

Explanation ExplainSurroundings(const Process& process, const Process::Status& status) {
  const uid_t uid = status.uid;
  const UniqueFd tmp = OpenFolderInRoot(process, "/tmp");
  struct statvfs system{};
  if (fstatvfs(tmp.get(), &system) != 0 || (system.f_flag & ST_RDONLY) != 0) {
    return "its /tmp is read-only or missing. Mount a writable volume there.";
  }
  const uid_t inner_uid = InnerUid(process, uid);
  const auto user = UserName(process, inner_uid);
  if (user == "") {
    return fmt::format(
        "its user id {} is not in its /etc/passwd, so HotSpot cannot name the "
        "folder. Add the user there.",
        inner_uid);
  }
  const std::string name = fmt::format("{}{}", kFolderPrefix, user.value_or(""));
  struct stat folder{};
  const bool exists = user && user->find('/') == std::string::npos &&
                      fstatat(tmp.get(), name.c_str(), &folder, AT_SYMLINK_NOFOLLOW) == 0;
  const bool is_folder = exists && S_ISDIR(folder.st_mode);
  if (exists && (!is_folder || (folder.st_mode & (S_IWGRP | S_IWOTH)) != 0 ||
                 (inner_uid != 0 && folder.st_uid != uid))) {
    return fmt::format(
        "HotSpot distrusts /tmp/{}, which must be a folder that only its user owns "
        "and can write to. Correct that, and restart the JVM.",
        name);
  }
  const std::string file = fmt::format("{}/{}", name, status.inner_pid);
  if (is_folder && fstatat(tmp.get(), file.c_str(), &folder, AT_SYMLINK_NOFOLLOW) == 0) {
    return fmt::format(
        "/tmp/{} was held by a JVM with the same process id in another container. Give each "
        "container its own /tmp.",
        file);
  }
  if (system.f_bavail == 0) return "its /tmp is full. Make room, and restart the JVM.";
  return std::nullopt;
}

}  // namespace

Explanation ExplainUnseenJvm(const Process& process) {
  const auto files = process.MappedFiles();
  const auto status = process.ReadStatus();
  if (!status) return std::nullopt;
  if (!files) {
    if (process.Read("comm") != "java\n") return std::nullopt;
    if (const auto cause = WhyHiddenFromItsUser(process, *status)) {
      return fmt::format(
          "it {}. Run vmpulse as root with CAP_SYS_PTRACE to see why it has no file.", *cause);
    }
    return fmt::format(
        "it runs as user id {}, and /proc hides why it has no file. Run vmpulse with its user and "
        "group, or as root with CAP_SYS_PTRACE.",
        status->uid);
  }
  if (FindMapping(*files, "/libj9vm") != nullptr) {
    return "it is OpenJ9, which keeps no hsperfdata. Only HotSpot JVMs can be read this way.";
  }
  if (FindMapping(*files, "/libjvm.so") == nullptr) return std::nullopt;

  if (const Process::Mapping* file = FindOwnPerfData(*files, status->inner_pid)) {
    return ExplainMappedFile(process, file->path);
  }
  if (auto explanation = ExplainOptions(process)) return explanation;
  if (auto explanation = ExplainSurroundings(process, *status)) return explanation;
  return "it has no hsperfdata file. Look for -XX:-UsePerfData or -XX:+PerfDisableSharedMem in its "
         "option files, and check that it can write to /tmp.";
}

}  // namespace vmpulse::hotspot
