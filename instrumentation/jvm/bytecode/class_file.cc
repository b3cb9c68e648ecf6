#include "jvm/bytecode/class_file.h"

#include <array>

namespace vmpulse::jvm::bytecode {
namespace {

enum Tag : uint8_t { kUtf8 = 1, kInteger = 3, kLong = 5, kDouble = 6, kString = 8 };

// Of what follows each tag. 0 where there is no such tag, and for text, which says its own.
constexpr std::array<uint8_t, 21> kConstantSizes = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                                    4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

void ReadCode(Input input, Method& method) {
  method.max_stack = input.U2();
  method.max_locals = input.U2();
  method.code = input.Take(input.U4());
  Require(method.code.size() <= UINT16_MAX);
  for (int left = input.U2(); left > 0; --left) {
    method.handlers.push_back({input.U2(), input.U2(), input.U2(), input.U2() == 0});
  }
}

}  // namespace

ClassFile::ClassFile(std::string_view bytes) {
  Input input(bytes);
  Require(input.U4() == 0xCAFEBABE);
  input.U2();  // the minor version
  version_ = input.U2();
  ReadConstants(input);
  input.U2();  // access flags
  name_ = ClassName(input.U2());
  if (const uint16_t super = input.U2()) super_name_ = ClassName(super);
  input.Take(size_t{2} * input.U2());  // interfaces
  for (int left = input.U2(); left > 0; --left) {
    const Method field = ReadMethodOrField(input);
    fields_[{field.name, field.descriptor}] = field.access;
  }
  for (int left = input.U2(); left > 0; --left) methods_.push_back(ReadMethodOrField(input));
}

void ClassFile::ReadConstants(Input& input) {
  const size_t count = input.U2();
  constants_.emplace_back();
  while (constants_.size() < count) {
    const uint8_t tag = input.U1();
    Require(tag == kUtf8 || (tag < kConstantSizes.size() && kConstantSizes[tag] != 0));
    constants_.push_back({tag, input.Take(tag == kUtf8 ? input.U2() : kConstantSizes[tag])});
    if (tag == kLong || tag == kDouble) constants_.emplace_back();
  }
}

Method ClassFile::ReadMethodOrField(Input& input) const {
  Method method{input.U2(), Text(input.U2()), Text(input.U2())};
  for (int left = input.U2(); left > 0; --left) {
    const std::string_view attribute = Text(input.U2());
    const Input body(input.Take(input.U4()));
    if (attribute == "Code") ReadCode(body, method);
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
  return Text(Input(At(index).body).U2());
}

Member ClassFile::MemberAt(uint16_t index) const {
  Input reference(At(index).body);
  const std::string_view owner = ClassName(reference.U2());
  Input name_and_type(At(reference.U2()).body);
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
