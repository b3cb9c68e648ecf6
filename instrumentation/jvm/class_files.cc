#include "jvm/class_files.h"

// The build tells the assembler where to look.
#define VMPULSE_CLASS_FILE(name)                                                            \
  asm(".pushsection .rodata\n" #name "_begin:\n.incbin \"vmpulse/" #name ".class\"\n" #name \
      "_end:\n.popsection");                                                                \
  extern "C" [[gnu::visibility("hidden")]] const char name##_begin[], name##_end[];         \
  std::string_view vmpulse::jvm::class_files::name() { return {name##_begin, name##_end}; }

VMPULSE_CLASS_FILE(Binder)
VMPULSE_CLASS_FILE(RevocationRecorder)
