// The C API, and the one server and VM that a process has.
#include <pthread.h>
#include <vmpulse/serve.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <new>
#include <stdexcept>
#include <system_error>

#include "common/enabled.h"
#include "embed/own_server.h"
#include "embed/own_vm.h"
#include "embed/reading.h"
#include "http/server.h"

namespace vmpulse::embed {
namespace {

struct State {
  OwnVm vm;
  std::mutex starting_or_stopping;
  std::optional<OwnServer> server;
  std::atomic<int> port = 0;
};

// It is constructed before any of the VM's code can call this library, and never destroyed.
[[gnu::init_priority(101)]] State state;

// Runs in a forked child. The old state is not destroyed, because its threads are not in this
// process and may have held its locks.
void ForgetParent() {
  const int saved_errno = errno;
  http::CloseListener();
  new (&state) State;
  errno = saved_errno;
}

// It is registered early, so that the VM's own fork handlers run after it and may call this
// library.
[[gnu::init_priority(102)]] const struct ForkHandler {
  int error = pthread_atfork(nullptr, nullptr, ForgetParent);
} kForkHandler;

// Runs a call from the VM, which gets an errno value in place of an exception.
template <typename Body>
int CallFromVm(Body body) {
  int cancel_state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  const int saved_errno = errno;
  int result = 0;
  try {
    result = body();
  } catch (const http::StartError& error) {
    result = error.code();
  } catch (const std::system_error& error) {
    result = error.code().value();
  } catch (const std::invalid_argument&) {
    result = EINVAL;
  } catch (const std::bad_alloc&) {
    result = ENOMEM;
  } catch (const std::exception&) {
    result = EIO;
  }
  errno = saved_errno;
  pthread_setcancelstate(cancel_state, nullptr);
  return result;
}

int AddSegment(const void* segment) {
  if (!segment::IsEnabled(true)) return ECANCELED;
  if (segment == nullptr || kForkHandler.error != 0) return ENOMEM;
  state.vm.Add(segment);
  // The first snapshot initialises static variables, under locks that a forked child would inherit
  // locked. So it is made now, and not on a server thread while the VM may be forking.
  state.vm.WithSnapshot([](const Snapshot& /*snapshot*/) {});
  return 0;
}

ListenAddress ChooseAddress(const char* given) {
  for (const char* text :
       {given, static_cast<const char*>(secure_getenv("VMPULSE_LISTEN_ADDRESS"))}) {
    if (text != nullptr && *text != '\0') return ListenAddress::Parse(text);
  }
  return DefaultListenAddress();
}

int Serve(const void* segment, const char* address) {
  if (const int error = AddSegment(segment)) return error;
  const std::scoped_lock lock(state.starting_or_stopping);
  if (state.server) return EALREADY;
  state.port = state.server.emplace(state.vm, ChooseAddress(address)).port();
  return 0;
}

int Stop() {
  const std::scoped_lock lock(state.starting_or_stopping);
  state.port = 0;
  state.server.reset();
  return 0;
}

}  // namespace
}  // namespace vmpulse::embed

namespace embed = vmpulse::embed;

int vmpulse_serve_v1(const void* segment, const char* address) {
  return embed::CallFromVm([&] { return embed::Serve(segment, address); });
}

int vmpulse_serve_segment_v1(const void* segment) {
  return embed::CallFromVm([&] { return embed::AddSegment(segment); });
}

int vmpulse_serve_port() { return embed::state.port; }

void vmpulse_serve_stop() { embed::CallFromVm(embed::Stop); }

const vmpulse_reading_v1* vmpulse_read_v1(const void* segment) {
  const embed::Reading* reading = nullptr;
  embed::CallFromVm([&] {
    if (segment == nullptr) return ENOMEM;
    embed::state.vm.Add(segment);  // a forked child starts with none
    embed::state.vm.WithSnapshot(
        [&](const vmpulse::Snapshot& snapshot) { reading = new embed::Reading(snapshot); });
    return 0;
  });
  return reading;
}

void vmpulse_free_reading_v1(const vmpulse_reading_v1* reading) {
  delete static_cast<const embed::Reading*>(reading);
}
