#include "jvm/jvmti/libraries.h"

#include <dlfcn.h>
#include <link.h>
#include <vmpulse/vmpulse.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <utility>

#include "jvm/labels/names.h"

namespace vmpulse::jvm {
namespace {

constexpr size_t kMaxLabels = 4096;

struct Loaded {
  std::string path;  // It is empty for the main program.
  uintptr_t begin = UINTPTR_MAX;
  uintptr_t end = 0;
};

uint64_t LoadsAndUnloads() {
  uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* result) {
        *static_cast<uint64_t*>(result) = info->dlpi_adds + info->dlpi_subs;
        return 1;
      },
      &count);
  return count;
}

// No exception may pass through the dynamic linker, which holds its lock meanwhile.
int Collect(dl_phdr_info* info, size_t /*size*/, void* list) try {
  Loaded loaded{info->dlpi_name};
  for (const auto& part : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    if (part.p_type != PT_LOAD) continue;
    loaded.begin = std::min(loaded.begin, info->dlpi_addr + part.p_vaddr);
    loaded.end = std::max(loaded.end, info->dlpi_addr + part.p_vaddr + part.p_memsz);
  }
  static_cast<std::vector<Loaded>*>(list)->push_back(std::move(loaded));
  return 0;
} catch (const std::bad_alloc&) {
  return 1;
}

std::vector<Loaded> ListLoaded() {
  std::vector<Loaded> list;
  if (dl_iterate_phdr(Collect, &list) != 0) throw std::bad_alloc();
  return list;
}

}  // namespace

std::vector<void*> FindSymbols(const std::string& name) {
  std::vector<void*> symbols;
  for (const Loaded& loaded : ListLoaded()) {
    // The JVM loads libraries locally, so a search of the global scope would miss them.
    void* library =
        dlopen(loaded.path.empty() ? nullptr : loaded.path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* symbol = dlsym(library, name.c_str());
    dlclose(library);
    const auto address = reinterpret_cast<uintptr_t>(symbol);
    if (address >= loaded.begin && address < loaded.end) symbols.push_back(symbol);
  }
  dlerror();  // Clears the error, which the application's next call of dlerror would otherwise see.
  return symbols;
}

void Libraries::Refresh() {
  const uint64_t generation = LoadsAndUnloads();
  if (generation == generation_) return;
  const std::vector<Loaded> list = ListLoaded();
  const std::lock_guard lock(mutex_);
  if (generation <= generation_) return;
  std::vector<Range> ranges;
  for (const Loaded& loaded : list) {
    const char* path = loaded.path.empty() ? program_invocation_name : loaded.path.c_str();
    ranges.push_back({loaded.begin, loaded.end, Intern(LibraryLabel(path))});
  }
  std::ranges::sort(ranges, {}, &Range::begin);
  ranges_ = std::move(ranges);
  generation_ = generation;
}

const std::string* Libraries::Find(const void* code) {
  struct LastFind {
    const Libraries* in;
    uint64_t generation;
    Range range;
  };
  static constinit thread_local LastFind last{};
  const auto address = reinterpret_cast<uintptr_t>(code);
  if (last.in != this || last.generation != generation_ || address < last.range.begin ||
      address >= last.range.end) {
    const std::lock_guard lock(mutex_);
    const auto after = std::ranges::upper_bound(ranges_, address, {}, &Range::begin);
    if (after == ranges_.begin() || address >= after[-1].end) return nullptr;
    last = {this, generation_, after[-1]};
  }
  return last.range.label;
}

const std::string* Libraries::Intern(std::string label) {
  if (labels_.size() >= kMaxLabels && !labels_.contains(label)) label = VMPULSE_OVERFLOW;
  return &*labels_.insert(std::move(label)).first;
}

}  // namespace vmpulse::jvm
