package vmpulse.mbeans;

/** A text that can be read only so often. Nothing else can stop a match of java.util.regex. */
final class BoundedText implements CharSequence {
  private static final RuntimeException USED_UP = new IllegalStateException();

  private final String text;
  private int readsLeft;

  BoundedText(String text, int reads) {
    this.text = text;
    readsLeft = reads;
  }

  @Override
  public char charAt(int index) {
    if (--readsLeft < 0)
      throw USED_UP;
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
