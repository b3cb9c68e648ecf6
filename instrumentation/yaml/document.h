// Parsing YAML into a tree, with limits on the memory, the time and the stack that a file can take.
#ifndef VMPULSE_YAML_DOCUMENT_H_
#define VMPULSE_YAML_DOCUMENT_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace vmpulse::yaml {

inline constexpr size_t kMaxBytes = size_t{256} << 10;

// These two count an alias as a copy of what it stands for, so a reader can walk the whole tree.
inline constexpr size_t kMaxDepth = 32;
inline constexpr size_t kMaxExpandedBytes = size_t{4} << 20;

// No error about a secret file quotes one of its values or lines.
enum class Secrecy { kNone, kSecret };

struct Node;
using NodePointer = std::shared_ptr<const Node>;

struct Node {
  enum class Kind { kNull, kScalar, kList, kMap };

  // Whether it is a scalar with neither quotes nor a tag, whose type depends on its text.
  [[nodiscard]] bool IsPlain() const { return kind == Kind::kScalar && tag == "?"; }

  Kind kind = Kind::kNull;
  int line = 1;      // An empty value is placed where the next token starts.
  std::string tag;   // Unless the file gives one, it is "!" for a quoted scalar, and otherwise "?".
  std::string text;  // It need not be valid UTF-8.
  std::vector<NodePointer>
      children;  // The keys and values of a map alternate, and keys may repeat.
};

// Parses `text`, which is the contents of the file `path`, as exactly one document of at most
// `max_values` keys and values. Throws std::runtime_error, whose message starts with the path.
NodePointer ParseDocument(const std::string& path, std::string text, size_t max_values,
                          Secrecy secrecy);

}  // namespace vmpulse::yaml

#endif  // VMPULSE_YAML_DOCUMENT_H_
