import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;

/** Makes a value of words: its kind, and then what that kind needs. */
final class Values {
  private static final List<SimpleType<?>> SIMPLE_TYPES =
      List.of(SimpleType.BIGDECIMAL, SimpleType.BIGINTEGER, SimpleType.BOOLEAN, SimpleType.BYTE,
          SimpleType.CHARACTER, SimpleType.DATE, SimpleType.DOUBLE, SimpleType.FLOAT,
          SimpleType.INTEGER, SimpleType.LONG, SimpleType.SHORT, SimpleType.STRING);

  private enum State {
    RUNNING,
    STOPPED,
    WITH_BODY {};

    @Override
    public String toString() {
      return "is " + name();
    }
  }

  private Values() {}

  static Object read(Iterator<String> words) throws OpenDataException {
    return switch (words.next()) {
      case "byte" -> Long.valueOf(words.next()).byteValue();
      case "short" -> Long.valueOf(words.next()).shortValue();
      case "int" -> Long.valueOf(words.next()).intValue();
      case "long" -> Long.valueOf(words.next());
      case "atomic" -> new AtomicLong(Long.parseLong(words.next()));
      case "bigint" -> new BigInteger(words.next()).pow(3);
      case "decimal" -> new BigDecimal(words.next()).movePointLeft(2);
      case "date" -> new Date(Long.parseLong(words.next()));
      case "float" -> Float.valueOf(words.next());
      case "double" -> Double.valueOf(words.next());
      case "boolean" -> Boolean.valueOf(words.next());
      case "string" -> words.next().translateEscapes();
      case "enum" -> State.valueOf(words.next());
      case "optional" -> Optional.ofNullable(read(words));
      case "composite" -> composite(words);
      case "table" -> table(words);
      case "char" -> 'c';
      case "array" -> new long[] {1};
      case "list" -> List.of(1);
      case "null" -> null;
      case "throws" -> new IllegalStateException("this getter fails");
      default -> throw new IllegalArgumentException("unknown kind of value");
    };
  }

  /** Reads the names of the items, with commas between them, and then their values. */
  private static CompositeData composite(Iterator<String> words) throws OpenDataException {
    String[] names = words.next().split(",");
    Object[] values = new Object[names.length];
    for (int i = 0; i < names.length; i++) values[i] = read(words);
    OpenType<?>[] types = Arrays.stream(values).map(Values::typeOf).toArray(OpenType<?>[] ::new);
    return new CompositeDataSupport(
        new CompositeType("Row", "Some items", names, names, types), names, values);
  }

  /**
   * Reads the names of the index, a number of rows, and one row more, which only gives the type.
   */
  private static TabularData table(Iterator<String> words) throws OpenDataException {
    String[] index = words.next().split(",");
    int rows = Integer.parseInt(words.next());
    CompositeType rowType = composite(words).getCompositeType();
    var table = new TabularDataSupport(new TabularType("Table", "Some rows", rowType, index));
    for (int i = 0; i < rows; i++) table.put(composite(words));
    return table;
  }

  private static OpenType<?> typeOf(Object value) {
    if (value instanceof CompositeData composite)
      return composite.getCompositeType();
    if (value instanceof TabularData table)
      return table.getTabularType();
    return SIMPLE_TYPES.stream().filter(t -> t.isValue(value)).findAny().orElse(SimpleType.STRING);
  }
}
