#include "jvm/report.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "format/vocabulary.h"

namespace vmpulse::jvm {
namespace {

void Count(const char* probe, Reason reason) {
  const std::array labels = {probe, kReasonNames.at(static_cast<size_t>(reason))};
  vmpulse_family* family = vmpulse_declare(&vocabulary::vmpulse_agent_errors_total);
  vmpulse_add(vmpulse_counter_get(family, labels.data()), 1);
}

// An option or a path may hold anything, and must neither break the line nor steer a terminal.
std::string Line(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text + "\n";
}

void Write(int fd, const std::string& text) {
  [[maybe_unused]] const ssize_t size = write(fd, text.data(), text.size());
}

}  // namespace

void Report::Problem(Reason reason, const std::string& message) {
  Count("agent", reason);
  problems_.push_back({"", message});
}

void Report::Problem(ProbeId probe, const std::string& outcome, const std::exception& error) {
  const auto* failure = dynamic_cast<const Failure*>(&error);
  const char* name = NameOf(probe);
  Count(name, failure != nullptr ? failure->reason() : Reason::kJvmError);
  const std::string message = " " + outcome + ": " + error.what();
  const auto same = std::ranges::find(problems_, message, &Entry::message);
  if (same == problems_.end()) {
    problems_.push_back({name, message});
  } else {
    same->probes.append(", ").append(name);
  }
}

void Report::Print() const {
  std::string text;
  for (const Entry& problem : problems_)
    text += (text.empty() ? "vmpulse: " : "; ") + problem.Text();
  if (!text.empty()) Write(STDERR_FILENO, Line(text));
}

void Report::Reply(const std::string& path) const {
  std::string text;
  for (const std::string& note : notes_) text += Line("note " + note);
  for (const Entry& problem : problems_) text += Line("problem " + problem.Text());
  text += "end\n";
  const int fd = open(path.c_str(), O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0) return;
  Write(fd, text);
  close(fd);
}

}  // namespace vmpulse::jvm
