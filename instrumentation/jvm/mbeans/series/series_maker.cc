#include "jvm/mbeans/series/series_maker.h"

#include <optional>
#include <utility>

#include "jvm/mbeans/series/naming.h"

namespace vmpulse::jvm::mbeans {
namespace {

struct AdmittedSeries : Series {
  AdmittedSeries(Series series, std::shared_ptr<Quota> of_file, uint32_t of_rule)
      : Series(std::move(series)), quota(std::move(of_file)), rule(of_rule) {
    quota->Take(rule, Bytes());
  }
  ~AdmittedSeries() { quota->GiveBack(rule, Bytes()); }
  AdmittedSeries(const AdmittedSeries&) = delete;
  AdmittedSeries& operator=(const AdmittedSeries&) = delete;

  [[nodiscard]] size_t Bytes() const {
    return heading->stem.size() + heading->help.size() + labels.size() + subject.size();
  }

  std::shared_ptr<Quota> quota;
  uint32_t rule;
};

}  // namespace

Drop SeriesMaker::Describe(uint32_t rule, std::span<std::string> texts, Series& series) {
  if (texts.empty()) return Drop::kBadTemplate;
  std::optional<Heading> heading =
      HeadingOf(texts[1], std::move(texts[2]), file_.rules.at(rule), file_);
  if (!heading) return Drop::kBadName;
  Labels labels;
  for (size_t i = 3; i + 1 < texts.size(); i += 2) {
    labels.emplace_back(std::move(texts[i]), std::move(texts[i + 1]));
  }
  if (!CleanLabels(labels, file_)) return Drop::kBadLabel;
  series = {Share(*std::move(heading)), EncodeLabels(labels), std::move(texts[0])};
  return Drop::kNone;
}

std::shared_ptr<const Series> SeriesMaker::Admit(uint32_t rule, Series series) {
  if (!HasRoom(rule)) return nullptr;
  return std::make_shared<AdmittedSeries>(std::move(series), quota_, rule);
}

std::shared_ptr<const Heading> SeriesMaker::Share(Heading heading) {
  const std::lock_guard lock(mutex_);
  if (headings_.size() >= next_sweep_) {
    std::erase_if(headings_, [](const auto& shared) { return shared.use_count() == 1; });
    next_sweep_ = 2 * headings_.size() + 64;
  }
  return *headings_.insert(std::make_shared<const Heading>(std::move(heading))).first;
}

}  // namespace vmpulse::jvm::mbeans
