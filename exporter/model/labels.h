// The labels of a series, as names and values and as the text that a scrape copies.
#ifndef VMPULSE_MODEL_LABELS_H_
#define VMPULSE_MODEL_LABELS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vmpulse {

struct Label {
  std::string_view name;
  std::string_view value;
};

// Labels that own their text, by name.
using Labels = std::map<std::string, std::string>;

// Appends `name="value",` in the exposition formats' syntax. The value may hold any bytes. It
// appends nothing for an empty value, since Prometheus takes that for no label at all.
void AppendLabel(std::string& out, std::string_view name, std::string_view value);

// The labels of one series, borrowed from a LabelStore. No value is empty. Every value is valid
// UTF-8, and may hold newlines and tabs but no other control character.
class LabelsView {
 public:
  LabelsView() = default;

  [[nodiscard]] std::vector<Label> Items() const;
  [[nodiscard]] Labels ToMap() const;

  // What AppendLabel gives for each label in turn. It was made when the labels were stored.
  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  friend class LabelStore;
  explicit LabelsView(std::string_view text) : text_(text) {}

  // Calls `visit` with each label, and returns the end of the index.
  template <typename Visit>
  const char* Walk(Visit visit) const;

  std::string_view text_ = "";  // NOLINT(readability-redundant-string-init): memcpy takes no null
};

// Holds the labels of many series in one block of memory.
//
// Labels take most of the exporter's memory, so the names and values share their bytes with the
// text. Each series' text is followed by an index, which gives the size of each name and value, and
// holds a separate copy only of a value that the text has escaped.
class LabelStore {
 public:
  struct Position {
    uint32_t begin;
    uint32_t text_size;
  };

  // Keeps the order of the labels, and leaves out those with an empty value. The names must be
  // valid. The values may hold any bytes.
  Position Add(std::span<const Label> labels);

  // Copies labels from another store.
  Position Add(LabelsView labels);

  // The view is valid until the next Add.
  [[nodiscard]] LabelsView At(Position position) const {
    return LabelsView({bytes_.data() + position.begin, position.text_size});
  }

  [[nodiscard]] size_t bytes() const { return bytes_.size(); }

 private:
  std::string bytes_;
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_LABELS_H_
