package vmpulse.mbeans;

import java.lang.ref.WeakReference;
import javax.management.DynamicMBean;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * The object that the JDK's server has under a name. Looking that up for each attribute would be a
 * large part of a poll. The reference is weak, so that an unregistered bean can be collected.
 */
final class Shortcut extends WeakReference<DynamicMBean> {
  private static volatile Object registrations = new Object(); // Replaced whenever they change.

  private final Object madeUnder;

  private Shortcut(DynamicMBean target, Object madeUnder) {
    super(target);
    this.madeUnder = madeUnder;
  }

  static void expireAll() {
    registrations = new Object();
  }

  /** Returns `known` if it still holds, or else a new one. `known` may be null. */
  static Shortcut renew(Shortcut known, MBeanServer server, ObjectName name) {
    Object now = registrations;
    return known != null && known.madeUnder == now ? known : new Shortcut(find(server, name), now);
  }

  /** Returns null if there is no such bean, or if the server is not as the JDK makes it. */
  private static native DynamicMBean find(MBeanServer server, ObjectName name);
}
