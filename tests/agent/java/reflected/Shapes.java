package reflected;

import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.function.Supplier;

/** Classes with each attribute of a class file that reflection shows. */
@Shapes.Mark("class")
public class Shapes<T extends @Shapes.OnType Number> {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Mark {
    String value() default "none";
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface OnType {}

  enum Colour { RED }

  interface Named {
    void rename(String name, int[][] grid);
  }

  class Inner {
    Inner(final long size) {}
  }

  /** It is loaded, but nothing may initialise it. */
  static class Uninitialised {
    static {
      System.out.println("initialised");
    }

    static void take(Named named) {}
  }

  private static final Object IN_INITIALISER = new Object() {};

  @Mark("field") List<@OnType T> items;

  @Mark
  public @OnType String find(@Mark("parameter") final long orderId, String tags)
      throws IOException {
    return orderId == 0 ? tags : "none";
  }

  public String find(List<? extends T> others) {
    return others.toString();
  }

  public static Class<?>[] all() {
    class Local {
      Local(int depth) {}
    }
    Supplier<String> anonymous = new Supplier<String>() {
      @Override
      public String get() {
        return "";
      }
    };
    return new Class<?>[] {Shapes.class, Mark.class, Colour.class, Named.class, Shapes.Inner.class,
        Uninitialised.class, Local.class, anonymous.getClass(), IN_INITIALISER.getClass()};
  }
}
