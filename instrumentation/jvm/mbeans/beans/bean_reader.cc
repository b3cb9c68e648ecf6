#include "jvm/mbeans/beans/bean_reader.h"

#include <bit>
#include <vector>

#include "jvm/hotspot/class_archive.h"
#include "jvm/java/class_files.h"
#include "jvm/labels/names.h"
#include "jvm/mbeans/beans/shortcut.h"

namespace vmpulse::jvm::mbeans {
namespace {

// The other end of Output.java, which holds its address.
struct Receiver {
  const Vm& vm;
  Reading& reading;
  bool is_whole = true;

  template <typename Work>
  static void Run(jlong address, Work work) {
    Receiver& receiver = *std::bit_cast<Receiver*>(address);
    try {
      work(receiver);
    } catch (const std::exception&) {
      receiver.is_whole = false;
    }
  }
};

jboolean KeepSeries(JNIEnv* /*env*/, jclass /*type*/, jlong address, jint slot, jdouble value) {
  bool is_kept = false;
  Receiver::Run(address, [&](Receiver& receiver) {
    is_kept = receiver.reading.Keep(static_cast<size_t>(slot), value);
  });
  return is_kept ? JNI_TRUE : JNI_FALSE;
}

void AddSeries(JNIEnv* env, jclass /*type*/, jlong address, jint rule, jdouble value,
               jobject array) {
  Receiver::Run(address, [&](Receiver& receiver) {
    Java java(receiver.vm, env);
    std::vector<std::string> texts(static_cast<size_t>(java.Length(array)));
    for (jsize index = 0; std::string & text : texts) {
      jobject bytes = java.Element(array, index++);
      text = java.Bytes(bytes);
      env->DeleteLocalRef(bytes);
    }
    receiver.reading.Add(static_cast<uint32_t>(rule), value, texts);
  });
}

void NoteCutOff(JNIEnv* /*env*/, jclass /*type*/, jlong address, jint rule) {
  Receiver::Run(address, [rule](Receiver& receiver) {
    ++receiver.reading.cutoffs[static_cast<uint32_t>(rule)];
  });
}

void NoteProblem(JNIEnv* env, jclass /*type*/, jlong address, jstring attribute,
                 jboolean is_failure) {
  Receiver::Run(address, [&](Receiver& receiver) {
    Reading& reading = receiver.reading;
    auto& first = is_failure == JNI_TRUE ? reading.failed_attribute : reading.slow_attribute;
    if (!first) first = FromModifiedUtf8(Java(receiver.vm, env).Text(attribute));
  });
}

std::string AwaitedBy(Java& java, jobject bean) {
  return FromModifiedUtf8(java.Text(java.ObjectField(bean, "awaited", "Ljava/lang/String;")));
}

}  // namespace

void DefineClasses(const Vm& vm, Java& java) {
  static size_t defined = 0;  // A class cannot be defined twice, even after an error.
  static bool is_bound = false;
  if (is_bound) return;
  RequireNoClassArchive(vm, java);
  java.LoadClass("javax/management/NotificationListener");  // A runtime may lack its module.
  for (const auto files = class_files::MBeans(); defined < files.size(); ++defined) {
    java.Define(files[defined]);
  }
  jclass output = java.LoadClass("vmpulse/mbeans/Output");
  java.Bind(output, {"keep", "(JID)Z", reinterpret_cast<void*>(&KeepSeries)});
  java.Bind(output, {"add", "(JID[[B)V", reinterpret_cast<void*>(&AddSeries)});
  java.Bind(output, {"noteCutOff", "(JI)V", reinterpret_cast<void*>(&NoteCutOff)});
  java.Bind(output,
            {"noteProblem", "(JLjava/lang/String;Z)V", reinterpret_cast<void*>(&NoteProblem)});
  BindShortcut(java);
  is_bound = true;
}

std::optional<std::string> AwaitedAttribute(Java& java, const Listing& listing, size_t position) {
  jobject bean = java.Element(listing.java_beans.get(), static_cast<jsize>(position));
  jfieldID is_matching = java.Field(java.env()->GetObjectClass(bean), "isMatching", "Z");
  if (java.env()->GetBooleanField(bean, is_matching) == JNI_TRUE) return std::nullopt;
  return AwaitedBy(java, bean);
}

BeanReader::BeanReader(const Vm& vm, JNIEnv* env, const std::shared_ptr<const Listing>& listing)
    : vm_(vm),
      java_(vm, env),
      listing_(listing),
      rules_(listing->rules),
      listing_number_(listing->number),
      server_(env->NewLocalRef(listing->server.get())),
      read_(java_.Method(java_.LoadClass("vmpulse/mbeans/Bean"), "read",
                         "(Ljavax/management/MBeanServer;Lvmpulse/mbeans/RuleSet;IJ)J")) {}

Bean::Duration BeanReader::Read(size_t position, Reading& reading) {
  JNIEnv* env = java_.env();
  jobject bean = nullptr;
  if (const auto listing = listing_.lock()) {
    bean = env->GetObjectArrayElement(static_cast<jobjectArray>(listing->java_beans.get()),
                                      static_cast<jsize>(position));
  }
  if (bean == nullptr) return {};
  Receiver receiver{vm_, reading};
  const jlong nanoseconds = env->CallLongMethod(bean, read_, server_, rules_->compiled.get(),
                                                listing_number_, std::bit_cast<jlong>(&receiver));
  const bool has_thrown = env->ExceptionCheck() == JNI_TRUE;
  if (has_thrown || !receiver.is_whole) {
    env->ExceptionClear();
    reading.entries.clear();
    reading.failed_attribute = "";
    IgnoreErrors([&] {
      Java frame(vm_, env);
      reading.failed_attribute = AwaitedBy(frame, bean);
    });
  }
  env->DeleteLocalRef(bean);
  return std::chrono::nanoseconds(has_thrown ? 0 : nanoseconds);
}

}  // namespace vmpulse::jvm::mbeans
