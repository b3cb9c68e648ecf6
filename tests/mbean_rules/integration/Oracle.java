import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CancellationException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** Says what Java makes of each line of its input. Tabs separate the fields of a line. */
public final class Oracle {
  /** Some random patterns backtrack without end, so a subject allows only so many reads. */
  private static final class Subject implements CharSequence {
    private final String text;
    private int reads;

    Subject(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++reads > 20_000)
        throw new CancellationException();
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

  public static void main(String[] arguments) throws Exception {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    StringBuilder out = new StringBuilder();
    for (String line; (line = in.readLine()) != null;) {
      out.append(arguments[0].equals("names") ? readName(line) : match(line.split("\t", -1)));
      out.append('\n');
    }
    new PrintStream(System.out, true, "UTF-8").print(out);
  }

  private static String readName(String name) {
    try {
      return new ObjectName(name).isPattern() ? "pattern" : "exact";
    } catch (MalformedObjectNameException e) {
      return "invalid";
    }
  }

  /** The fields are a pattern, a template and subjects. The answer has a field for each subject. */
  private static String match(String[] fields) {
    Pattern pattern;
    try {
      pattern = Pattern.compile("^.*(?:" + fields[0] + ").*$");
    } catch (PatternSyntaxException e) {
      return "invalid";
    }
    StringBuilder answer = new StringBuilder();
    for (int i = 2; i < fields.length; ++i) {
      Matcher matcher = pattern.matcher(new Subject(fields[i]));
      try {
        answer.append(matcher.matches() ? "=" + matcher.replaceAll(fields[1]) : "no");
      } catch (CancellationException | StackOverflowError e) {
        return "endless";
      } catch (RuntimeException e) {
        answer.append("throws");
      }
      answer.append('\t');
    }
    return answer.toString();
  }
}
