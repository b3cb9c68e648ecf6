package vmpulse.mbeans;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;

/** A number, boolean or string in a bean. It remembers what the rules made of its last value. */
final class Leaf {
  private static final int MAX_KEPT_TEXT = 1024;

  private Rule rule; // Null if no rule exports the leaf.
  private double ruleValue; // What the rule's key `value` gave.
  private String text; // The value that the rules saw.
  private boolean holdsForAllNumbers;
  private boolean mayEverMatch;
  private int slot = -1;

  /** Returns false if no later value can be exported. */
  boolean isWanted(boolean isAlwaysNumber) {
    return isAlwaysNumber && holdsForAllNumbers ? rule != null : mayEverMatch;
  }

  /** Exports the value as the last one was. Returns false if the rules must see it first. */
  boolean repeat(Object value, Output output) {
    if (!(holdsForAllNumbers && isPlain(value)) && (text == null || !text.equals(value.toString())))
      return false;
    if (!isExported(value)) {
      slot = -1;
      return true;
    }
    slot = slot < 0 ? -1 : output.keep(slot, numberOf(value));
    return slot >= 0;
  }

  /** Finds the first rule that matches, and exports the value by it. The leaf must be new. */
  void match(Subject subject, Object value, String valueText, RuleSet rules, List<String> labels,
      Output output) {
    boolean dependsOnValue = !isPlain(value);
    // Such a string can look like the part of a subject that comes before the value.
    boolean mayImitateName = valueText.indexOf('>') >= 0;
    Matcher match = null;
    for (Rule candidate : rules.rules) {
      if (candidate.pattern != null) {
        if (!mayImitateName && !candidate.mayMatch(subject))
          continue;
        mayEverMatch |= !candidate.cache;
        dependsOnValue |= !candidate.cache && candidate.readsNumbers;
        match = candidate.match(subject, valueText, output);
        if (match == null)
          continue;
      }
      rule = candidate;
      mayEverMatch = true;
      break;
    }
    holdsForAllNumbers = !dependsOnValue;
    text = dependsOnValue && valueText.length() <= MAX_KEPT_TEXT ? valueText : null;
    if (rule != null)
      export(subject, value, match, labels, output);
  }

  private void export(
      Subject subject, Object value, Matcher match, List<String> labels, Output output) {
    List<String> texts = new ArrayList<>();
    try {
      if (rule.value != null)
        ruleValue = Double.parseDouble(Rule.expand(rule.value, match));
      if (!isExported(value))
        return;
      texts.add(subject.text(rule.snakeCase));
      rule.addTexts(subject, match, texts);
      texts.addAll(labels);
    } catch (NumberFormatException e) {
      rule = null;
      return;
    } catch (RuntimeException e) {
      texts.clear();
    }
    if (texts.isEmpty() || !texts.get(1).isEmpty())
      slot = output.add(rule, isExported(value) ? numberOf(value) : 0, texts);
    else
      rule = null;
  }

  private boolean isExported(Object value) {
    return rule != null && (rule.value != null || !(value instanceof String));
  }

  private double numberOf(Object value) {
    if (rule.value != null)
      return ruleValue * rule.valueFactor;
    if (value instanceof Boolean)
      return (Boolean) value ? 1 : 0;
    return ((Number) value).doubleValue() * rule.valueFactor;
  }

  /** Other subclasses of Number may print anything. */
  private static boolean isPlain(Object value) {
    return value instanceof Long || value instanceof Double || value instanceof Integer
        || value instanceof Boolean || value instanceof Float || value instanceof Short
        || value instanceof Byte;
  }
}
