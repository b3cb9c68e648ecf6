package vmpulse.mbeans;

/** An attribute that a rule may export, or an extra metric of a customizer. */
final class BeanAttribute {
  final String name;
  final String description;
  final Object constant; // The value of an extra metric.
  boolean isAlwaysNumber;
  boolean isLabel;

  /** False if its last value was of no use. It is then read only when the beans are listed. */
  boolean isWanted = true;
  boolean isEverWanted = true;

  Leaf leaf; // Null unless the last value was a leaf.
  Object value; // It is set only during a read, because it may be the application's object.

  BeanAttribute(String name, String description, Object constant) {
    this.name = name;
    this.description = description;
    this.constant = constant;
  }

  boolean needsGetter() {
    return constant == null && isEverWanted && (isWanted || isLabel);
  }
}
