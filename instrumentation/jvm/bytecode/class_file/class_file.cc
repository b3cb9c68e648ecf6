#include "jvm/bytecode/class_file/class_file.h"

namespace vmpulse::jvm::bytecode {
namespace {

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
  constants_ = ConstantPool(reader, reader.U2());
  reader.U2();  // access flags
  name_ = constants_.ClassName(reader.U2());
  if (const uint16_t super = reader.U2()) super_name_ = constants_.ClassName(super);
  reader.Take(size_t{2} * reader.U2());  // interfaces
  for (int left = reader.U2(); left > 0; --left) {
    const Method field = ReadMethodOrField(reader);
    fields_[{field.name, field.descriptor}] = field.access;
  }
  for (int left = reader.U2(); left > 0; --left) methods_.push_back(ReadMethodOrField(reader));
}

Method ClassFile::ReadMethodOrField(ByteReader& reader) const {
  Method method{reader.U2(), constants_.Text(reader.U2()), constants_.Text(reader.U2())};
  method.attributes_offset = reader.offset();
  for (int left = reader.U2(); left > 0; --left) {
    const std::string_view attribute = constants_.Text(reader.U2());
    const ByteReader body(reader.Take(reader.U4()));
    if (attribute == "Code") ReadCode(body, method);
    if (attribute == kMethodParameters) method.has_parameters = true;
  }
  return method;
}

std::optional<uint16_t> ClassFile::OwnField(uint16_t index) const {
  const Member member = constants_.MemberAt(index);
  const auto field = fields_.find({member.name, member.descriptor});
  if (member.owner != name_ || field == fields_.end()) return std::nullopt;
  return field->second;
}

}  // namespace vmpulse::jvm::bytecode
