import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.InstanceNotFoundException;
import javax.management.MBeanServer;
import javax.management.ObjectInstance;
import javax.management.ObjectName;
import javax.management.QueryExp;

/**
 * Holds the values of the platform MBean server still. Getters run as usual, but between hold and
 * release everyone is given the value that the first reader got. So two readers must agree exactly,
 * even on a rate or a percentile.
 */
public final class StillServer {
  private static final AtomicInteger CHANGES = new AtomicInteger();
  private static volatile Map<List<Object>, Attribute> held;

  private StillServer() {}

  /** The proxy goes inside the JDK's server, because the agent treats other servers differently. */
  public static void install(String[] words) throws ReflectiveOperationException {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    Field inside = server.getClass().getDeclaredField("mbsInterceptor");
    inside.setAccessible(true);
    MBeanServer real = (MBeanServer) inside.get(server);
    Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {MBeanServer.class},
        (self, method, arguments) -> forward(real, method, arguments));
    inside.set(server, proxy);
  }

  public static void hold(String[] words) {
    CHANGES.set(0);
    held = new ConcurrentHashMap<>();
  }

  /** Prints how many beans have come or gone since the call of hold. */
  public static void release(String[] words) {
    held = null;
    System.out.println("<changes> " + CHANGES.get());
  }

  private static Object forward(MBeanServer real, Method method, Object[] arguments)
      throws Throwable {
    if (method.getName().equals("queryMBeans"))
      return listInOneOrder(real, (ObjectName) arguments[0], (QueryExp) arguments[1]);
    Map<List<Object>, Attribute> values = held;
    Object result;
    try {
      result = method.invoke(real, arguments);
    } catch (InvocationTargetException error) {
      throw error.getCause();
    }
    if (method.getName().endsWith("registerMBean"))
      CHANGES.incrementAndGet();
    if (values == null)
      return result;

    if (method.getName().equals("getAttribute")) {
      return first(values, arguments[0], new Attribute((String) arguments[1], result)).getValue();
    }
    if (result instanceof AttributeList list && method.getName().equals("getAttributes")) {
      list.replaceAll(item -> item instanceof Attribute a ? first(values, arguments[0], a) : item);
    }
    return result;
  }

  /**
   * A family's help is that of its first bean in a hash set. Where two beans share a bucket, that
   * is the one that was listed first, so jmx_exporter is given the list in the agent's order.
   */
  private static Set<ObjectInstance> listInOneOrder(
      MBeanServer real, ObjectName pattern, QueryExp query) {
    Set<ObjectInstance> beans = new LinkedHashSet<>();
    for (ObjectName name : real.queryNames(pattern, query)) {
      try {
        beans.add(real.getObjectInstance(name));
      } catch (InstanceNotFoundException gone) {
        CHANGES.incrementAndGet();
      }
    }
    return beans;
  }

  private static Attribute first(Map<List<Object>, Attribute> values, Object bean, Attribute read) {
    return values.computeIfAbsent(List.of(bean, read.getName()), key -> read);
  }
}
