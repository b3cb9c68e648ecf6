package vmpulse.mbeans;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** One rule. The agent sets the fields from those of the same names in mbean_rules/rule_file.h. */
final class Rule {
  static final String CACHED_VALUE = ": <cache>";

  // How many characters a match may read. Each cut-off halves that for the rest of the poll.
  private static final int MOST_READS = 1 << 23;
  private static final int LEAST_READS = 1 << 15;

  int index;
  Pattern pattern;
  String[] literals;
  String[] nameLiterals;
  boolean readsNumbers;
  String name;
  String help;
  String value;
  String[] labels; // Each label's name, and then its value.
  double valueFactor;
  boolean snakeCase;
  boolean cache;
  private int reads = MOST_READS;

  /** Returns what is wrong with the pattern, or null. */
  String compile(String text) {
    try {
      pattern = Pattern.compile("^.*(?:" + text + ").*$");
      return null;
    } catch (PatternSyntaxException e) {
      return e.getDescription();
    } catch (StackOverflowError e) {
      return "Too deeply nested";
    }
  }

  void beginPoll() {
    reads = MOST_READS;
  }

  /** Returns false if the pattern cannot match, whatever the value is. */
  boolean mayMatch(Subject subject) {
    String text = subject.text(snakeCase);
    if (!cache)
      return hasAll(text, nameLiterals);
    for (String literal : literals) {
      boolean mayReachValue = literal.indexOf(':') >= 0 || CACHED_VALUE.contains(literal);
      if (!mayReachValue && !text.contains(literal))
        return false;
    }
    return true;
  }

  /** Returns null unless the pattern matches in time. */
  Matcher match(Subject subject, String valueText, Output output) {
    String text = subject.text(snakeCase) + (cache ? CACHED_VALUE : ": " + valueText);
    if (!hasAll(text, literals))
      return null;
    try {
      Matcher matcher = pattern.matcher(new BoundedText(text, reads));
      return matcher.matches() ? matcher : null;
    } catch (IllegalStateException | StackOverflowError e) {
      reads = Math.max(reads / 2, LEAST_READS);
      output.noteCutOff(this);
      return null;
    }
  }

  /** Adds the series' name, help and labels. */
  void addTexts(Subject subject, Matcher match, List<String> texts) {
    if (name == null) {
      subject.addDefaultTexts(snakeCase, texts);
      return;
    }
    texts.add(expand(name, match));
    texts.add(help == null ? subject.defaultHelp() : expand(help, match));
    for (int i = 0; i < labels.length; i += 2) {
      String labelName = expand(labels[i], match);
      String labelValue = expand(labels[i + 1], match);
      if (!labelName.isEmpty() && !labelValue.isEmpty()) {
        texts.add(labelName);
        texts.add(labelValue);
      }
    }
  }

  /**
   * Gives what Matcher.replaceAll would, which runs the pattern again for each template. Throws a
   * RuntimeException if the template is invalid.
   */
  static String expand(String template, Matcher match) {
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < template.length();) {
      char c = template.charAt(at++);
      if (c != '$') {
        text.append(c == '\\' ? template.charAt(at++) : c);
        continue;
      }
      String group;
      if (template.charAt(at) == '{') {
        int end = template.indexOf('}', at);
        group = match.group(template.substring(at + 1, end));
        at = end + 1;
      } else {
        int number = digitAt(template, at++);
        while (digitAt(template, at) >= 0
            && number * 10 + digitAt(template, at) <= match.groupCount() && number >= 0) {
          number = number * 10 + digitAt(template, at++);
        }
        group = match.group(number);
      }
      text.append(group == null ? "" : group);
    }
    return text.toString();
  }

  private static int digitAt(String text, int at) {
    return at < text.length() ? "0123456789".indexOf(text.charAt(at)) : -1;
  }

  private static boolean hasAll(String text, String[] pieces) {
    for (String piece : pieces) {
      if (!text.contains(piece))
        return false;
    }
    return true;
  }
}
