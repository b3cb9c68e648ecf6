#include "jvm/bytecode/class_file/constant_pool.h"

#include <algorithm>
#include <array>

namespace vmpulse::jvm::bytecode {
namespace {

enum Tag : uint8_t { kUtf8 = 1, kInteger = 3, kLong = 5, kDouble = 6, kString = 8 };

// The size of the constant that follows each tag. It is 0 for invalid tags, and for text, which
// starts with its own length.
constexpr std::array<uint8_t, 21> kConstantSizes = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                                    4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

}  // namespace

ConstantPool::ConstantPool(ByteReader& reader, size_t count) : constants_(1) {
  while (constants_.size() < count) {
    const uint8_t tag = reader.U1();
    Require(tag == kUtf8 || (tag < kConstantSizes.size() && kConstantSizes[tag] != 0));
    constants_.push_back({tag, reader.Take(tag == kUtf8 ? reader.U2() : kConstantSizes[tag])});
    if (tag == kLong || tag == kDouble) constants_.emplace_back();
  }
}

const ConstantPool::Constant& ConstantPool::At(uint16_t index) const {
  Require(index < constants_.size());
  return constants_[index];
}

std::string_view ConstantPool::Text(uint16_t index) const {
  Require(At(index).tag == kUtf8);
  return At(index).body;
}

std::string_view ConstantPool::ClassName(uint16_t index) const {
  return Text(ByteReader(At(index).body).U2());
}

uint16_t ConstantPool::IndexOf(std::string_view text) const {
  const auto found = std::ranges::find_if(constants_, [text](const Constant& constant) {
    return constant.tag == kUtf8 && constant.body == text;
  });
  return found == constants_.end() ? 0 : static_cast<uint16_t>(found - constants_.begin());
}

Member ConstantPool::MemberAt(uint16_t index) const {
  ByteReader reference(At(index).body);
  const std::string_view owner = ClassName(reference.U2());
  ByteReader name_and_type(At(reference.U2()).body);
  return {owner, Text(name_and_type.U2()), Text(name_and_type.U2())};
}

bool ConstantPool::IsNumberOrString(uint16_t index) const {
  const uint8_t tag = At(index).tag;
  return (tag >= kInteger && tag <= kDouble) || tag == kString;
}

}  // namespace vmpulse::jvm::bytecode
