// How the agent names classes, methods and libraries.
#include "jvm/labels/names.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "jvm/options/class_filter.h"

namespace vmpulse::jvm {
namespace {

using Cases = std::map<std::string, std::string>;

TEST(ClassLabel, IsJavasDottedForm) {
  for (const auto& [name, label] : Cases{{"Ljava/util/Map$Entry;", "java.util.Map$Entry"},
                                         {"java.util.Map$Entry", "java.util.Map$Entry"},
                                         {"[B", "byte[]"},
                                         {"[[Ljava.lang.String;", "java.lang.String[][]"},
                                         {"LI;", "I"},
                                         {"Lock", "Lock"}}) {
    EXPECT_EQ(ClassLabel(name), label);
  }
}

TEST(ClassLabel, DropsTheSerialNumberOfAGeneratedClass) {
  for (const auto& [name, label] : Cases{
           {"La/B$$Lambda$12/1867750575;", "a.B$$Lambda"},
           {"La/B$$Lambda$12.0x0000000800c01234;", "a.B$$Lambda"},
           {"[La/B$$Lambda.0x00007f0001000a00;", "a.B$$Lambda[]"},
           {"java.lang.invoke.LambdaForm$MH/0x00007f0001000a00", "java.lang.invoke.LambdaForm$MH"},
           {"Ljdk/proxy2/$Proxy17;", "jdk.proxy.$Proxy"},
           {"Lsun/reflect/GeneratedMethodAccessor7;", "sun.reflect.GeneratedMethodAccessor"},
           {"La/B$$EnhancerBySpringCGLIB$$1f2e3d4c;", "a.B$$EnhancerBySpringCGLIB"},
           {"La/B$$SpringCGLIB$$0;", "a.B$$SpringCGLIB"},
           {"La/B$$EnhancerByGuice$$1a2b;", "a.B$$EnhancerByGuice"},
           {"La/B$HibernateProxy$Zk3mQ9xA;", "a.B$HibernateProxy"},
           {"La/B$ByteBuddy$Zk3mQ9xA;", "a.B$ByteBuddy"},
           {"La/B_$$_jvst5e1_3;", "a.B_$$_jvst"},
           {"LScript42$_run_closure1;", "Script$_run_closure1"},
           {"Lscript1698765432101;", "script"},
           {"LScript_d41d8cd98f00b204e9800998ecf8427e$_run_closure1;", "Script_$_run_closure1"},
           {"Lorg/mozilla/javascript/gen/rule_7;", "org.mozilla.javascript.gen"},
           {"Lorg/htmlunit/corejs/javascript/gen/c_12;", "org.htmlunit.corejs.javascript.gen"},
           {"LScript_1706700000000_58;", "Script__"},
           {"Lspel/Ex12;", "spel.Ex"},
           {"La/User_Accessor_vxlq8s;", "a.User_Accessor_"},
           {"LStreamExecCalc$45;", "StreamExecCalc$"},
           {"La/B$$EnhancerByModelMapper$$1a2;", "a.B$$EnhancerByModelMapper$$"},
           {"La/Rule_0b9e1c52_7d3a_4f10_9c1e_123456789012;", "a.Rule_"}}) {
    EXPECT_EQ(ClassLabel(name), label);
  }
}

TEST(ClassLabel, KeepsNamesThatWereNotGenerated) {
  for (const char* name : {"a.B$1",
                           "a.B$ProxyHandler",
                           "org.h2.Http11Processor",
                           "a.v2.ISO20022",
                           "Größe",
                           "",
                           "a.Utf8Error",
                           "a.Base64Decoder",
                           "a.Sha3_256",
                           "a.ed25519.Ed25519Facade",
                           "a.Key$ED25519",
                           "a.Aes256Cbc",
                           "a.PostScript3",
                           "a.Pain00100103",
                           "db.V20240131__AddTable",
                           "db.Migration202401311200",
                           "a.B$$anon$1",
                           "a.B$$anonfun$add$1",
                           "a.B$Facade",
                           "a.X509_3",
                           "a.Error404001Exception",
                           "a.v202402.Order",
                           "V2024013112__X",
                           "a.Aes_128cbc",
                           "a.Ts$E1000E"}) {
    EXPECT_EQ(ClassLabel(name), name);
  }
}

TEST(ClassLabel, HasCharactersAboveFfffInUtf8) {
  const std::string in_jvm = "\xed\xa1\x82\xed\xbe\xb7";
  EXPECT_EQ(ClassLabel("La/" + in_jvm + "x" + in_jvm + ";"), "a.𠮷x𠮷");
  EXPECT_EQ(MethodLabel("A", in_jvm, "(L" + in_jvm + ";)V"), "A.𠮷(L𠮷;)V");
  EXPECT_EQ(ClassLabel("한\xed\xa1\x82"), "한\xed\xa1\x82");
  EXPECT_NE(ClassFilter::Parse("a.𠮷").value_or(ClassFilter()).Find("a/" + in_jvm), nullptr);
}

TEST(ClassLabel, IsCutBetweenCharacters) {
  std::string name = "x";
  for (int i = 0; i < 30'000; ++i) name += "ö";
  EXPECT_EQ(ClassLabel(name), name.substr(0, 255));
}

TEST(LibraryLabel, IsTheSameEachTimeALibraryIsUnpacked) {
  for (const auto& [path, label] :
       Cases{{"/usr/lib/libz.so.1.2.13", "libz.so.1.2.13"},
             {"/tmp/sqlite-3.50.3.0-0b9e1c52-7d3a-4f10-9c1e-123456789012-libsqlitejdbc.so",
              "sqlite-3.50.3.0-*-libsqlitejdbc.so"},
             {"/tmp/librocksdbjni8214772935114502211.so", "librocksdbjni*.so"},
             {"/tmp/jna1234567890123456789.tmp", "jna*.tmp"},
             {"/tmp/jansi-2.4.1-1077c309ba947123-libjansi.so", "jansi-2.4.1-*-libjansi.so"},
             {"libnetty_transport_native_epoll_x86_64.so",
              "libnetty_transport_native_epoll_x86_64.so"},
             {"libfoo-20240131.so", "libfoo-20240131.so"}}) {
    EXPECT_EQ(LibraryLabel(path), label);
  }
}

// Each pattern spells a random number as a generator or an unpacker does.
TEST(GeneratedNames, GiveOneLabelWhateverTheRandomPartIs) {
  std::mt19937_64 random(1);
  const auto labels = [&random](const char* pattern, std::string (*label_of)(std::string_view)) {
    std::set<std::string> all;
    for (int i = 0; i < 2000; ++i) {
      const uint64_t a = random();
      all.insert(
          label_of(fmt::format(fmt::runtime(pattern), a, random(), a >> 32, a & 0xffff, a >> 16)));
    }
    return all;
  };
  constexpr const char* kUuid = "lib-{2:08X}-{3:04X}-{3:04X}-{3:04X}-{4:012X}.so";
  for (const char* pattern :
       {"jansi-2.4.1-{0:x}-libjansi.so", "lib_{0:X}.so", "libx{0:016x}{1:016x}.so",
        "librocksdbjni{0}.so", "jna{0}.tmp", "libepoll_x86_64{0}.so", kUuid}) {
    EXPECT_THAT(labels(pattern, LibraryLabel), testing::SizeIs(1)) << pattern;
  }
  for (const char* pattern : {"Script_{0:016x}{1:016x}", "a.Rule_{0:X}$1", "a.Code{0:016x}{1:016x}",
                              "a.Impl_{0}", "a.B$$FastByX$${2:x}"}) {
    EXPECT_THAT(labels(pattern, ClassLabel), testing::SizeIs(1)) << pattern;
  }
}

TEST(PoolLabel, HasAStarForEachNumberAndId) {
  for (const auto& [name, label] : std::initializer_list<std::pair<const char*, const char*>>{
           {"http-nio-8080-exec-17", "http-nio-*-exec-*"},
           {"GC Thread#3", "GC Thread#*"},
           {"G1 Conc#0", "G1 Conc#*"},
           {"C2 CompilerThread12", "C2 CompilerThread*"},
           {"T1", "T*"},
           {"qtp1846274136-25", "qtp*-*"},
           {"worker--1846274136", "worker-*"},
           {"Session-HouseKeeper-6d06d69c-1", "Session-HouseKeeper-*-*"},
           {"Timer@1b6d", "Timer@*"},
           {"job-f81d4fae-7dec-11d0-a765-00a0c91e6bf6-StreamThread-1", "job-*-StreamThread-*"},
           {"session 0x7fAb", "session *"},
           {"task-x7Kq2Lm9Zp", "task-*"},
           {"cache-feed-facade", "cache-feed-facade"},
       }) {
    EXPECT_EQ(PoolLabel(name), label);
  }
}

}  // namespace
}  // namespace vmpulse::jvm
