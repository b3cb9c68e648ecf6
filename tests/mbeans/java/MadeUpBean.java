import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ObjectName;

/** A bean whose attributes the test dictates. */
public final class MadeUpBean implements DynamicMBean {
  private static final Map<String, MadeUpBean> BEANS = new HashMap<>();

  private volatile Map<String, Object> values;
  private volatile MBeanInfo info;
  private volatile boolean failsAsWhole;

  /**
   * Registers a bean, or changes it. The words are its name, whether a failing getter makes
   * getAttributes fail, and for each attribute its name, its description and a value as Values
   * reads it. An attribute with the description "unreadable" is just that.
   */
  public static void put(String[] line) throws Exception {
    Iterator<String> words = List.of(line).iterator();
    String name = words.next();
    MadeUpBean bean = BEANS.getOrDefault(name, new MadeUpBean());
    bean.failsAsWhole = Boolean.parseBoolean(words.next());
    Map<String, Object> values = new LinkedHashMap<>();
    List<MBeanAttributeInfo> attributes = new ArrayList<>();
    while (words.hasNext()) {
      String attribute = words.next();
      String description = words.next();
      attributes.add(new MBeanAttributeInfo(attribute, "java.lang.Object",
          description.isEmpty() ? null : description, !description.equals("unreadable"), false,
          false));
      values.put(attribute, Values.read(words));
    }
    bean.values = values;
    bean.info = new MBeanInfo(
        "MadeUpBean", null, attributes.toArray(new MBeanAttributeInfo[0]), null, null, null);
    if (BEANS.put(name, bean) == null) {
      ManagementFactory.getPlatformMBeanServer().registerMBean(bean, new ObjectName(name));
    }
  }

  public static void remove(String[] words) throws Exception {
    BEANS.remove(words[0]);
    ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName(words[0]));
  }

  @Override
  public Object getAttribute(String name) {
    Object value = values.get(name);
    if (value instanceof RuntimeException failure)
      throw failure;
    return value;
  }

  @Override
  public AttributeList getAttributes(String[] names) {
    AttributeList list = new AttributeList();
    for (String name : names) {
      try {
        list.add(new Attribute(name, getAttribute(name)));
      } catch (RuntimeException failure) {
        if (failsAsWhole)
          throw failure;
      }
    }
    return list;
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    return info;
  }

  @Override
  public void setAttribute(Attribute attribute) {
    throw new UnsupportedOperationException();
  }

  @Override
  public AttributeList setAttributes(AttributeList attributes) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Object invoke(String operation, Object[] arguments, String[] signature) {
    throw new UnsupportedOperationException();
  }
}
