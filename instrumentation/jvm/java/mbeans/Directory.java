package vmpulse.mbeans;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerDelegate;
import javax.management.Notification;
import javax.management.NotificationListener;
import javax.management.ObjectInstance;
import javax.management.ObjectName;

/** The beans of the platform server that the rules include. They are listed only after a change. */
final class Directory implements NotificationListener {
  // A notification is lost if another listener throws.
  private static final int MAX_POLLS_PER_LISTING = 20;

  final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
  Bean[] beans = {};

  // Another server may have beans that come and go without a notification.
  private final boolean isJdkServer =
      server.getClass().getName().equals("com.sun.jmx.mbeanserver.JmxMBeanServer");
  private volatile boolean hasChanged = true;
  private RuleSet listedRules;
  private int listedCount; // Of all the server's beans.
  private int pollsSinceListing;

  Directory() throws JMException {
    if (isJdkServer)
      server.addNotificationListener(MBeanServerDelegate.DELEGATE_NAME, this, null, null);
  }

  void close() throws JMException {
    if (isJdkServer)
      server.removeNotificationListener(MBeanServerDelegate.DELEGATE_NAME, this);
  }

  /** Runs on the application's thread that registers or unregisters a bean. */
  @Override
  public void handleNotification(Notification notification, Object handback) {
    hasChanged = true;
    Shortcut.expireAll();
  }

  /**
   * Returns null if `beans` stays as it is. Otherwise returns each bean's former position, or -1
   * for a new one.
   */
  int[] update(RuleSet rules) throws JMException {
    if (isJdkServer && !hasChanged && rules == listedRules && server.getMBeanCount() == listedCount
        && ++pollsSinceListing < MAX_POLLS_PER_LISTING) {
      return null;
    }
    hasChanged = false;
    listedRules = null;
    pollsSinceListing = 0;
    listedCount = isJdkServer ? server.getMBeanCount() : 0;
    Shortcut.expireAll();

    // A family's help is that of its first series, so this has the same order as in jmx_exporter.
    Set<ObjectName> names = new HashSet<>();
    for (ObjectName pattern : rules.included) names.addAll(find(pattern));
    for (ObjectName pattern : rules.excluded) {
      for (ObjectName name : find(pattern)) names.remove(name);
    }
    // The first one's getters start the recorder. The second has none, and is dear to describe.
    names.remove(new ObjectName("jdk.management.jfr:type=FlightRecorder"));
    names.remove(new ObjectName("com.sun.management:type=DiagnosticCommand"));

    Map<ObjectName, Bean> known = new HashMap<>(beans.length * 2);
    for (Bean bean : beans) known.put(bean.name, bean);
    Bean[] listed = new Bean[names.size()];
    int[] positions = new int[listed.length];
    int count = 0;
    for (ObjectName name : names) {
      Bean bean = known.get(name);
      // The JDK's server gives the very name that was registered, so another one is another bean.
      // Equal names may differ in the order of their properties, which patterns see.
      boolean isKnown = bean != null
          && (isJdkServer ? bean.name == name : bean.name.toString().equals(name.toString()));
      listed[count] = isKnown ? bean : new Bean(name);
      positions[count++] = isKnown ? bean.position : -1;
    }
    for (int i = 0; i < count; i++) listed[i].position = i;
    beans = listed;
    listedRules = rules;
    return positions;
  }

  /**
   * queryMBeans calls every dynamic bean, which may block. But some other servers, such as
   * WildFly's, do not give all their beans to queryNames.
   */
  private Collection<ObjectName> find(ObjectName pattern) {
    if (isJdkServer)
      return server.queryNames(pattern, null);
    Collection<ObjectName> names = new ArrayList<>();
    for (ObjectInstance bean : server.queryMBeans(pattern, null)) names.add(bean.getObjectName());
    return names;
  }
}
