#include "jvm/bytecode/class_file/class_file.h"

#include <algorithm>
#include <array>

namespace vmpulse::jvm::bytecode {
namespace {

enum Tag : uint8_t { kUtf8 = 1, kInteger = 3, kLong = 5, kDouble = 6, kString = 8 };

// The size of the constant that follows each tag. It is 0 for invalid tags, and for text, which
// starts with its own length.
constexpr std::array<uint8_t, 21> kConstantSizes = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                                    4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

void ReadCode(ByteReader reader, Method& method) {
  method.max_stack = reader.U2();
  method.max_locals = reader.U2();
  method.code = reader.Take(reader.U4());
  Require(method.code.size() <= UINT16_MAX);
  for (int left = reader.U2(); left > 0; --left) {
    method.handlers.push_back({reader.U2(), reader.U2(), reader.U2(), reader.U2() == 0});
  }
}

}  // namespace

ClassFile::ClassFile(std::string_view bytes) {
  ByteReader reader(bytes);
  Require(reader.U4() == 0xCAFEBABE);
  reader.U2();  // the minor version
  version_ = reader.U2();
  ReadConstants(reader);
  reader.U2();  // access flags
  name_ = ClassName(reader.U2());
  if (const uint16_t super = reader.U2()) super_name_ = ClassName(super);
  reader.Take(size_t{2} * reader.U2());  // interfaces
  for (int left = reader.U2(); left > 0; --left) {
    const Method field = ReadMethodOrField(reader);
    fields_[{field.name, field.descriptor}] = field.access;
  }
  for (int left = reader.U2(); left > 0; --left) methods_.push_back(ReadMethodOrField(reader));
}

void ClassFile::ReadConstants(ByteReader& reader) {
  const size_t count = reader.U2();
  constants_.emplace_back();
  while (constants_.size() < count) {
    const uint8_t tag = reader.U1();
    Require(tag == kUtf8 || (tag < kConstantSizes.size() && kConstantSizes[tag] != 0));
    constants_.push_back({tag, reader.Take(tag == kUtf8 ? reader.U2() : kConstantSizes[tag])});
    if (tag == kLong || tag == kDouble) constants_.emplace_back();
  }
}

Method ClassFile::ReadMethodOrField(ByteReader& reader) const {
  Method method{reader.U2(), Text(reader.U2()), Text(reader.U2())};
  method.attributes_offset = reader.offset();
  for (int left = reader.U2(); left > 0; --left) {
    const std::string_view attribute = Text(reader.U2());
    const ByteReader body(reader.Take(reader.U4()));
    if (attribute == "Code") ReadCode(body, method);
    if (attribute == kMethodParameters) method.has_parameters = true;
  }
  return method;
}

const ClassFile::Constant& ClassFile::At(uint16_t index) const {
  Require(index < constants_.size());
  return constants_[index];
}

std::string_view ClassFile::Text(uint16_t index) const {
  Require(At(index).tag == kUtf8);
  return At(index).body;
}

std::string_view ClassFile::ClassName(uint16_t index) const {
  return Text(ByteReader(At(index).body).U2());
}

uint16_t ClassFile::IndexOf(std::string_view text) const {
  const auto found = std::ranges::find_if(constants_, [text](const Constant& constant) {
    return constant.tag == kUtf8 && constant.body == text;
  });
  return found == constants_.end() ? 0 : static_cast<uint16_t>(found - constants_.begin());
}

Member ClassFile::MemberAt(uint16_t index) const {
  ByteReader reference(At(index).body);
  const std::string_view owner = ClassName(reference.U2());
  ByteReader name_and_type(At(reference.U2()).body);
  return {owner, Text(name_and_type.U2()), Text(name_and_type.U2())};
}

bool ClassFile::IsNumberOrString(uint16_t index) const {
  const uint8_t tag = At(index).tag;
  return (tag >= kInteger && tag <= kDouble) || tag == kString;
}

std::optional<uint16_t> ClassFile::OwnField(uint16_t index) const {
  const Member member = MemberAt(index);
  const auto field = fields_.find({member.name, member.descriptor});
  if (member.owner != name_ || field == fields_.end()) return std::nullopt;
  return field->second;
}

}  // namespace vmpulse::jvm::bytecode
