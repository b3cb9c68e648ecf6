#include "jvm/probes/base/messages.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "common/files.h"
#include "common/unique_fd.h"
#include "format/vocabulary.h"

namespace vmpulse::jvm {
namespace {

void CountError(const char* probe, Reason reason) {
  const std::array labels = {probe, kReasonNames.at(static_cast<size_t>(reason))};
  vmpulse_family* family = vmpulse_declare(&vocabulary::vmpulse_agent_errors_total);
  vmpulse_add(vmpulse_counter_get(family, labels.data()), 1);
}

// Replaces all but printable ASCII. An option or a path may hold any bytes, which must not break
// the line or act as terminal escapes.
std::string Line(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text + "\n";
}

}  // namespace

void Messages::AddError(Reason reason, const std::string& message) {
  CountError("agent", reason);
  errors_.push_back({"", message});
}

void Messages::AddError(const ProbeSpec& spec, const std::string& outcome,
                        const std::exception& error) {
  const auto* own = dynamic_cast<const Error*>(&error);
  const char* name = spec.name;
  CountError(name, own != nullptr ? own->reason() : Reason::kJvmError);
  const std::string message = " " + outcome + ": " + error.what();
  const auto same = std::ranges::find(errors_, message, &Entry::message);
  if (same == errors_.end()) {
    errors_.push_back({name, message});
  } else {
    same->probes.append(", ").append(name);
  }
}

void Messages::Print() const {
  std::string text;
  for (const Entry& error : errors_) text += (text.empty() ? "vmpulse: " : "; ") + error.Text();
  if (!text.empty()) WriteTo(STDERR_FILENO, Line(text));
  for (const std::string& warning : warnings_) WriteTo(STDERR_FILENO, Line("vmpulse: " + warning));
}

void Messages::Reply(const std::string& path) const {
  std::string text;
  for (const std::string& note : notes_) text += Line("note " + note);
  for (const std::string& warning : warnings_) text += Line("note " + warning);
  for (const Entry& error : errors_) text += Line("problem " + error.Text());
  text += "end\n";
  const UniqueFd fd(open(path.c_str(), O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (fd) WriteTo(fd.get(), text);
}

}  // namespace vmpulse::jvm
