#include "yaml/document.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <locale>
#include <map>
#include <sstream>
#include <stdexcept>

#include "common/files.h"
#include "yaml/syntax_error.h"

namespace vmpulse::yaml {
namespace {

// libc++, built for glibc, takes its table of characters from a field that musl's locales lack. So
// on musl the portable agent would crash where yaml-cpp reads a number from a stream, as in
// "%YAML 1.1". The agent's C++ runtime is its own, and a locale without a name leaves the C
// library's alone.
void UsePortableCharacterTable() {
#if defined(_LIBCPP_VERSION) && defined(__GLIBC__)
  [[maybe_unused]] static const auto* const previous = new std::locale(std::locale::global(
      std::locale(std::locale::classic(), new std::ctype<char>(*__ctype_b_loc()))));
#endif
}

// Builds the tree from the parser's events. It throws as soon as a limit is passed, which also
// stops the parser's own recursion.
class TreeBuilder : public YAML::EventHandler {
 public:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

  explicit TreeBuilder(size_t max_values) : max_values_(max_values) {}

  NodePointer Build(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(*this)) {
    }
    return root_;
  }

  // After a stray comma, the parser would report empty documents without end.
  void OnDocumentStart(Mark mark) override {
    if (++documents_ > 2) RefuseStrayText(mark);
  }
  void OnDocumentEnd() override {}

  // A second document is allowed if it is empty, as after a final "---".
  void OnNull(Mark mark, Anchor anchor) override {
    if (documents_ == 1) Finish(Start(Node::Kind::kNull, mark, "?", anchor));
  }
  void OnScalar(Mark mark, Text tag, Anchor anchor, Text text) override {
    Finish(Start(Node::Kind::kScalar, mark, tag, anchor, text));
  }
  void OnSequenceStart(Mark mark, Text tag, Anchor anchor, Style /*style*/) override {
    open_.push_back(Start(Node::Kind::kList, mark, tag, anchor));
  }
  void OnMapStart(Mark mark, Text tag, Anchor anchor, Style /*style*/) override {
    open_.push_back(Start(Node::Kind::kMap, mark, tag, anchor));
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

  void OnAlias(Mark mark, Anchor anchor) override {
    const auto target = anchored_.find(anchor);
    if (target == anchored_.end()) Refuse(mark, "an alias stands inside the value that it names");
    Count(mark, target->second);
    Attach(target->second);
  }

 private:
  struct Subtree {
    std::shared_ptr<Node> node;
    Anchor anchor = YAML::NullAnchor;
    size_t bytes = 0;
    size_t height = 1;
  };

  [[noreturn]] static void Refuse(Mark mark, const std::string& message) {
    throw std::length_error(std::to_string(mark.line + 1) + ": " + message);
  }
  [[noreturn]] static void RefuseStrayText(Mark mark) {
    throw YAML::ParserException(mark, "stray text or a second document");
  }

  Subtree Start(Node::Kind kind, Mark mark, Text tag, Anchor anchor, Text text = "") {
    if (documents_ > 1) RefuseStrayText(mark);
    constexpr size_t kBytesPerValue = 16;  // so that empty values count too
    Subtree tree = {std::make_shared<Node>(Node{kind, std::max(mark.line, 0) + 1, tag, text}),
                    anchor, kBytesPerValue + tag.size() + text.size()};
    Count(mark, tree);
    return tree;
  }

  void Count(Mark mark, const Subtree& tree) {
    if (++values_ > max_values_) {
      Refuse(mark, "more than " + std::to_string(max_values_) + " keys and values");
    }
    if (open_.size() + tree.height > kMaxDepth) {
      Refuse(mark, "nested more than " + std::to_string(kMaxDepth) + " levels deep");
    }
    bytes_ += tree.bytes;
    if (bytes_ > kMaxExpandedBytes) {
      Refuse(mark, "aliases expand the file to more than " +
                       std::to_string(kMaxExpandedBytes >> 20) + " MiB");
    }
  }

  void Close() {
    const Subtree tree = std::move(open_.back());
    open_.pop_back();
    Finish(tree);
  }

  void Finish(const Subtree& tree) {
    if (tree.anchor != YAML::NullAnchor) anchored_[tree.anchor] = tree;
    Attach(tree);
  }

  void Attach(const Subtree& tree) {
    if (open_.empty()) {
      root_ = tree.node;
      return;
    }
    Subtree& parent = open_.back();
    parent.node->children.push_back(tree.node);
    parent.bytes += tree.bytes;
    parent.height = std::max(parent.height, tree.height + 1);
  }

  size_t max_values_;
  size_t values_ = 0;
  size_t bytes_ = 0;
  int documents_ = 0;
  std::vector<Subtree> open_;  // the lists and maps that have begun and not yet ended
  std::map<Anchor, Subtree> anchored_;
  NodePointer root_ = std::make_shared<Node>();
};

}  // namespace

NodePointer ParseDocument(const std::string& path, std::string text, size_t max_values,
                          Secrecy secrecy) {
  if (text.size() > kMaxBytes) {
    throw std::runtime_error(path + ": larger than " + std::to_string(kMaxBytes >> 10) + " KiB");
  }
  // YAML allows lines to end in CR alone, but yaml-cpp would read such a file as one line.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  try {
    UsePortableCharacterTable();
    // yaml-cpp misses a quote that is never closed if the file ends in a newline.
    TreeBuilder(max_values).Build(text.substr(0, text.find_last_not_of(" \t\r\n") + 1));
    return TreeBuilder(max_values).Build(text);
  } catch (const YAML::Exception& error) {
    const int line = std::max(error.mark.line, 0) + 1;
    const std::string message = error.msg == YAML::ErrorMsg::EOF_IN_SCALAR
                                    ? "a quote on this line or an earlier one is never closed"
                                    : DescribeSyntaxError(error.msg, text, line, secrecy);
    throw std::runtime_error(path + ":" + std::to_string(line) + ": not valid YAML: " + message);
  } catch (const std::length_error& error) {
    throw std::runtime_error(path + ":" + error.what());
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(path + ": " + ErrorText(ENOMEM));
  }
}

}  // namespace vmpulse::yaml
