package vmpulse.mbeans;

import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Passes the series of one read of one bean to the agent's class Reading. A series' slot is its
 * position among them.
 */
final class Output {
  private final long reading;
  private int slots;

  Output(long reading) {
    this.reading = reading;
  }

  /** Repeats a series of the bean's last read. Returns its slot, or -1 if it must be added anew. */
  int keep(int slot, double value) {
    return keep(reading, slot, value) ? slots++ : -1;
  }

  /**
   * Returns the slot. The texts are the subject, the name, the help, and each label's name and
   * value. There are none if one of the rule's templates is invalid.
   */
  int add(Rule rule, double value, List<String> texts) {
    byte[][] bytes = new byte[texts.size()][];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = texts.get(i).getBytes(StandardCharsets.UTF_8);
    }
    add(reading, rule.index, value, bytes);
    return slots++;
  }

  void noteCutOff(Rule rule) {
    noteCutOff(reading, rule.index);
  }

  /** An empty name stands for the whole bean. */
  void noteProblem(String attribute, boolean isFailure) {
    noteProblem(reading, attribute, isFailure);
  }

  private static native boolean keep(long reading, int slot, double value);
  private static native void add(long reading, int rule, double value, byte[][] texts);
  private static native void noteCutOff(long reading, int rule);
  private static native void noteProblem(long reading, String attribute, boolean isFailure);
}
