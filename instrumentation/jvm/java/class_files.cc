#include "jvm/java/class_files.h"

// Classes.cmake puts the folder of these files on the assembler's include path.
#define VMPULSE_FILE(name, path)                                                    \
  asm(".pushsection .rodata\n" #name "_begin:\n.incbin \"" path "\"\n" #name        \
      "_end:\n.popsection");                                                        \
  extern "C" [[gnu::visibility("hidden")]] const char name##_begin[], name##_end[]; \
  std::string_view vmpulse::jvm::class_files::name() { return {name##_begin, name##_end}; }

VMPULSE_FILE(Binder, "vmpulse/Binder.class")
VMPULSE_FILE(Counters, "vmpulse/Counters.class")
VMPULSE_FILE(Loader, "vmpulse/Loader.class")
VMPULSE_FILE(RevocationRecorder, "vmpulse/RevocationRecorder.class")
VMPULSE_FILE(Jar, "rewriter.jar")
