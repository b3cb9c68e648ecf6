package vmpulse.mbeans;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.management.Attribute;
import javax.management.DynamicMBean;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;

/** The calls of one read of a bean that run the application's code. It times them. */
final class Getters {
  private static final long SLOW_NANOS = 100_000_000;

  private final MBeanServer server;
  private final Bean bean;
  private final Output output;
  long nanos;

  Getters(MBeanServer server, Bean bean, Output output) {
    this.server = server;
    this.bean = bean;
    this.output = output;
  }

  MBeanInfo info() throws JMException {
    long start = begin("");
    MBeanInfo info = server.getMBeanInfo(bean.name);
    end(start);
    return info;
  }

  /**
   * Sets the attributes' values. This way, a getter that blocks is known by its name. If `target`
   * is null, the calls go through the server.
   */
  void fetchEach(BeanAttribute[] attributes, DynamicMBean target) throws InstanceNotFoundException {
    for (BeanAttribute attribute : attributes) {
      if (!attribute.needsGetter())
        continue;
      long start = begin(attribute.name);
      try {
        attribute.value = target != null ? target.getAttribute(attribute.name)
                                         : server.getAttribute(bean.name, attribute.name);
      } catch (InstanceNotFoundException e) {
        throw e;
      } catch (Throwable e) {
        // The JDK's own beans throw this for what a JVM does not measure. The server wraps it.
        if (!((target != null ? e : e.getCause()) instanceof UnsupportedOperationException))
          output.noteProblem(attribute.name, true);
      }
      end(start);
    }
  }

  /** Does the same in one call, which a dynamic bean may prefer. Returns false if that throws. */
  boolean fetchAll(BeanAttribute[] attributes) {
    Map<String, BeanAttribute> missing = new LinkedHashMap<>();
    for (BeanAttribute attribute : attributes) {
      if (attribute.needsGetter())
        missing.put(attribute.name, attribute);
    }
    if (missing.isEmpty())
      return true;
    String[] names = missing.keySet().toArray(new String[0]);
    long start = begin(names.length == 1 ? names[0] : "");
    try {
      List<Object> values = server.getAttributes(bean.name, names);
      for (int i = 0; values != null && i < values.size(); i++) {
        Attribute found = values.get(i) instanceof Attribute ? (Attribute) values.get(i) : null;
        BeanAttribute attribute = found == null ? null : missing.remove(found.getName());
        if (attribute != null)
          attribute.value = found.getValue();
      }
    } catch (Exception e) {
      return false;
    } finally {
      end(start);
    }
    if (!missing.isEmpty())
      output.noteProblem(missing.keySet().iterator().next(), true);
    return true;
  }

  private long begin(String attribute) {
    bean.awaited = attribute;
    Thread.interrupted(); // An earlier getter may have left the flag set.
    return System.nanoTime();
  }

  private void end(long start) {
    long taken = System.nanoTime() - start;
    nanos += taken;
    if (taken >= SLOW_NANOS)
      output.noteProblem(bean.awaited, false);
  }
}
