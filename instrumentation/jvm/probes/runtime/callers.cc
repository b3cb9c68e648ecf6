// Decides which packages are the application's own, and so gives other probes the label `caller`.
#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "common/text.h"
#include "format/jvm_name.h"
#include "jvm/jvmti/error.h"
#include "jvm/probes/base/probe.h"

namespace vmpulse::jvm {
namespace {

// Takes a jar, or the folder into which one was unpacked. Returns null if it has no manifest.
jobject ReadManifest(Java& java, const std::string& path) {
  constexpr const char* kTakesText = "(Ljava/lang/String;)V";
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
    jobject jar = java.New(java.Class("java/util/jar/JarFile"), "(Ljava/lang/String;Z)V",
                           java.String(path.c_str()), JNI_FALSE);
    jobject manifest = java.Call(jar, "getManifest", "()Ljava/util/jar/Manifest;");
    java.Call<void>(jar, "close", "()V");
    return manifest;
  }
  const std::string file = path + "/META-INF/MANIFEST.MF";
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
  jobject input =
      java.New(java.Class("java/io/FileInputStream"), kTakesText, java.String(file.c_str()));
  jobject manifest =
      java.New(java.Class("java/util/jar/Manifest"), "(Ljava/io/InputStream;)V", input);
  java.Call<void>(input, "close", "()V");
  return manifest;
}

// A fat jar's Main-Class is only a launcher, and its Start-Class is the application's.
std::string MainClassOfJar(Java& java, const std::string& path) {
  jobject manifest = ReadManifest(java, path);
  if (manifest == nullptr) return {};
  jobject attributes = java.Call(manifest, "getMainAttributes", "()Ljava/util/jar/Attributes;");
  const auto value = [&](const char* name) {
    return std::string(Trim(java.Text(java.Call(
        attributes, "getValue", "(Ljava/lang/String;)Ljava/lang/String;", java.String(name)))));
  };
  const std::string start_class = value("Start-Class");
  return start_class.empty() ? value("Main-Class") : start_class;
}

// Returns an empty string if the JVM has no main class.
std::string MainClass(const Vm& vm, Java& java) {
  const std::string command = vm.Property("sun.java.command");
  const std::string class_path = vm.Property("java.class.path");
  const std::string first_path = class_path.substr(0, class_path.find(':'));
  std::string_view name = std::string_view(command).substr(0, command.find(' '));
  if (segment::RunsJar(command, first_path) ||
      name.starts_with("org.springframework.boot.loader.")) {
    return MainClassOfJar(java, first_path.empty() ? "." : first_path);
  }
  // The option -m gives MODULE/CLASS, or only a module, which is usually named after its package.
  if (const std::string module = vm.Property("jdk.module.main"); !module.empty()) {
    if (name == module) return module + ".";
    name = After(name, "/");
  }
  // A program that is run from its source file is usually in the unnamed package.
  return std::string(segment::IsSourceLauncher(name) ? "Main" : name);
}

ClassFilter PackageOf(std::string main_class) {
  if (main_class.empty()) return {};
  std::ranges::replace(main_class, '/', '.');
  const size_t dot = main_class.rfind('.');
  return ClassFilter::OfPackage(main_class.substr(0, dot == std::string::npos ? 0 : dot));
}

class CallersProbe : public Probe {
 public:
  explicit CallersProbe(Context& context) : context_(context) {}

  bool Start(Java& java) override {
    const ClassFilter& given = context_.options.app;
    if (given.names().empty() && !default_) default_ = FindDefault(java);
    in_use_ = given.names().empty() ? default_.value_or(ClassFilter()) : given;
    context_.places.set_app(in_use_);
    return true;
  }

  void Stop(Java& /*java*/) override { context_.places.set_app({}); }

  void Describe(Messages& messages) const override {
    std::string names;
    for (const std::string& name : in_use_.names()) {
      names.append(names.empty() ? "" : ", ").append(name.empty() ? "the unnamed package" : name);
    }
    messages.AddNote("app: " + (names.empty() ? "unknown, so give app=PACKAGE" : names));
  }

 private:
  // A jar that cannot be read is no error of the agent. At start-up, the launcher will report it.
  ClassFilter FindDefault(Java& java) const {
    try {
      return PackageOf(MainClass(context_.vm, java));
    } catch (const OutOfMemory&) {
      throw;
    } catch (const Error&) {
      return {};
    }
  }

  Context& context_;
  std::optional<ClassFilter> default_;
  ClassFilter in_use_;
};

}  // namespace

std::unique_ptr<Probe> MakeCallersProbe(Context& context) {
  return std::make_unique<CallersProbe>(context);
}

}  // namespace vmpulse::jvm
