#include "jvm/java/class_files.h"

// Classes.cmake puts the folder of these files on the assembler's include path.
#define VMPULSE_EMBED(name, path)                                            \
  asm(".pushsection .rodata\n" #name "_begin:\n.incbin \"" path "\"\n" #name \
      "_end:\n.popsection");                                                 \
  extern "C" [[gnu::visibility("hidden")]] const char name##_begin[], name##_end[];
#define VMPULSE_FILE(name, path) \
  VMPULSE_EMBED(name, path)      \
  std::string_view vmpulse::jvm::class_files::name() { return {name##_begin, name##_end}; }

VMPULSE_FILE(Binder, "vmpulse/Binder.class")
VMPULSE_FILE(Counters, "vmpulse/Counters.class")
VMPULSE_FILE(Loader, "vmpulse/Loader.class")
VMPULSE_FILE(RevocationRecorder, "vmpulse/RevocationRecorder.class")
VMPULSE_FILE(Jar, "rewriter.jar")

#define VMPULSE_MBEAN_CLASSES(row)                                                          \
  row(Bean) row(BeanAttribute) row(BoundedText) row(Customizer) row(Directory) row(Getters) \
      row(Leaf) row(Output) row(Plan) row(Rule) row(RuleSet) row(Shortcut) row(Subject) row(Walk)

#define VMPULSE_ROW(name) VMPULSE_EMBED(MBeans##name, "vmpulse/mbeans/" #name ".class")
VMPULSE_MBEAN_CLASSES(VMPULSE_ROW)
#undef VMPULSE_ROW

std::vector<std::string_view> vmpulse::jvm::class_files::MBeans() {
#define VMPULSE_ROW(name) {MBeans##name##_begin, MBeans##name##_end},
  return {VMPULSE_MBEAN_CLASSES(VMPULSE_ROW)};
#undef VMPULSE_ROW
}
