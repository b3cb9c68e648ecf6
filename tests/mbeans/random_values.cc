#include "mbeans/random_values.h"

#include <fmt/format.h>

namespace vmpulse::test {
namespace {

// Negative numbers are rare, because a negative counter fails jmx_exporter's whole scrape.
std::string WholeNumber(Dice& dice) {
  if (dice.Percent(3)) return dice.OneOf({"-1", "-42", "-9223372036854775808"});
  if (dice.Percent(50)) return std::to_string(dice.Between(0, 120));
  return dice.OneOf({"0", "1", "5", "1025", "10000000", "9007199254740993"});
}

std::string Fraction(Dice& dice) {
  if (dice.Percent(4)) return dice.OneOf({"-0.0", "-2.5", "-1e-9", "-Infinity"});
  if (dice.Percent(40)) return fmt::format("{}", dice.Between(0, 9999) / 100.0);
  return dice.OneOf({"0", "0.1", "1", "1e7", "9999999", "1.5e-4", "1e300", "NaN", "Infinity"});
}

// The kinds that an item of a CompositeData may have.
ValueMaker SimpleMaker(Dice& dice) {
  if (dice.Percent(20)) return TextMaker(dice);
  const std::string kind = dice.OneOf({"byte", "short", "int", "long", "long", "bigint", "decimal",
                                       "date", "float", "double", "double", "boolean"});
  return [&dice, kind]() -> Command {
    if (kind == "boolean") return {kind, dice.OneOf({"true", "false"})};
    return {kind, kind == "float" || kind == "double" ? Fraction(dice) : WholeNumber(dice)};
  };
}

ValueMaker OpenMaker(Dice& dice, int depth);

struct Items {
  std::vector<std::string> names;
  std::vector<ValueMaker> makers;
};

Items RandomItems(Dice& dice, int depth) {
  Items items{
      dice.Some({"used", "maxSize", "hits_total", "p-99", dice.OneOf({"value", "VALUE"})}, 1, 3),
      {}};
  while (items.makers.size() < items.names.size()) items.makers.push_back(OpenMaker(dice, depth));
  return items;
}

// The items of `first` come before the others, and have the values in `words`.
Command Composite(const Items& items, const Command& first = {}, Command words = {}) {
  for (const ValueMaker& maker : items.makers) words = words + maker();
  return Command{"composite", fmt::format("{}", fmt::join(first + items.names, ","))} + words;
}

// The names of the index clash with those of beans' properties, and of outer tables.
ValueMaker TableMaker(Dice& dice, int depth) {
  const Items items = RandomItems(dice, depth);
  const Command index = dice.Some({"key", "name", "shard"}, 1, 2);
  const Command key = dice.Percent(20) ? Command{"composite", "host,port", "string", "db", "int"}
                                       : Command{dice.OneOf({"string", "int"})};
  return [&dice, items, index, key] {
    const int rows = dice.Between(0, 3);
    Command words = {"table", fmt::format("{}", fmt::join(index, ",")), std::to_string(rows)};
    for (int row = 0; row <= rows; ++row) {
      Command keys = key + Command{std::to_string(2 * row + dice.Between(0, 1))};
      if (index.size() > 1) keys = keys + Command{"string", dice.OneOf({"Eden Space", "b"})};
      const Command composite = Composite(items, index, keys);
      words.insert(words.end(), composite.begin() + 1, composite.end());
    }
    return words;
  };
}

ValueMaker OpenMaker(Dice& dice, int depth) {
  if (depth == 0 || dice.Percent(70)) return SimpleMaker(dice);
  if (dice.Percent(40)) return TableMaker(dice, depth - 1);
  return [items = RandomItems(dice, depth - 1)] { return Composite(items); };
}

}  // namespace

ValueMaker TextMaker(Dice& dice) {
  return [&dice] {
    return Command{"string", dice.OneOf({"ok", "leader", "12", "2.5", " 7 ", "1e3d", "0x1p4", "",
                                         "true", "db:5432", "a: b", "two\\nlines", "end\\n",
                                         R"(C:\\x "y" $1)", "größe 😀"})};
  };
}

ValueMaker RandomMaker(Dice& dice, bool may_be_null) {
  ValueMaker usual = OpenMaker(dice, 2);
  switch (dice.Between(0, 19)) {
    case 0:
      return [&dice] { return Command{"enum", dice.OneOf({"RUNNING", "STOPPED", "WITH_BODY"})}; };
    case 1:
      return [&dice] { return Command{"atomic", WholeNumber(dice)}; };
    case 2:
      return [&dice, usual] {
        return Command{"optional"} + (dice.Percent(30) ? Command{"null"} : usual());
      };
    case 3:
    case 4: {
      // An attribute that now and then has nothing to export.
      const std::string other = dice.OneOf({"throws", "throws", "array", "char", "list"});
      const Command nothing = {may_be_null && dice.Percent(30) ? "null" : other};
      return [&dice, usual, nothing] { return dice.Percent(50) ? nothing : usual(); };
    }
    default:
      return usual;
  }
}

}  // namespace vmpulse::test
