// Random values of attributes, as the words that java/Values.java reads.
#ifndef VMPULSE_TESTS_MBEANS_RANDOM_VALUES_H_
#define VMPULSE_TESTS_MBEANS_RANDOM_VALUES_H_

#include <functional>

#include "mbeans/dice.h"
#include "support/child.h"

namespace vmpulse::test {

// Gives another value at each call. Those of one maker have the same Java class and the same items.
using ValueMaker = std::function<Command()>;

// Both keep a reference to the dice.
ValueMaker RandomMaker(Dice& dice, bool may_be_null);
ValueMaker TextMaker(Dice& dice);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_MBEANS_RANDOM_VALUES_H_
