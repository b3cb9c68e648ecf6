// Which JDKs the exporter and the agent have been checked on.
#ifndef VMPULSE_FORMAT_KNOWN_JDKS_H_
#define VMPULSE_FORMAT_KNOWN_JDKS_H_

namespace vmpulse {

// Some numbers come from a formula, and some probes rely on how the JDK works inside. On a JDK that
// is newer than this one, those numbers are absent and those probes stay off.
inline constexpr int kNewestKnownJdk = 27;

}  // namespace vmpulse

#endif  // VMPULSE_FORMAT_KNOWN_JDKS_H_
