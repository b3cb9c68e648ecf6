package work;

import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import reflected.Shapes;

/** What reflection says of the classes in the package reflected. */
public final class Reflection {
  private Reflection() {}

  private static final Set<String> LINES = new TreeSet<>();

  public static void run() throws Exception {
    new Shapes<Long>().find(1, "");
  }

  public static void print() {
    LINES.clear();
    for (Class<?> type : Shapes.all()) {
      add(type.toGenericString(), type.getSimpleName(), type.isAnonymousClass(),
          type.getEnclosingClass(), type.getEnclosingMethod(), type.getDeclaringClass(),
          type.getAnnotations(), type.getGenericInterfaces(), type.getDeclaredClasses().length);
      for (Field field : type.getDeclaredFields()) {
        add(field.toGenericString(), field.getAnnotations(), field.getAnnotatedType());
      }
      for (Method method : type.getDeclaredMethods()) {
        add(method, method.getDefaultValue());
        describe(method);
      }
      for (Executable constructor : type.getDeclaredConstructors()) describe(constructor);
    }
    for (String line : LINES) System.out.println(line);
  }

  private static void describe(Executable method) {
    add(method.toGenericString(), method.getAnnotations(), method.getAnnotatedReturnType());
    for (Parameter parameter : method.getParameters()) {
      add(method, parameter.getName(), parameter.getModifiers(), parameter.getAnnotations());
    }
  }

  private static void add(Object... facts) {
    for (int i = 0; i < facts.length; i++) {
      if (facts[i] instanceof AnnotatedType)
        facts[i] = ((AnnotatedType) facts[i]).getAnnotations();
    }
    LINES.add(Arrays.deepToString(facts));
  }
}
