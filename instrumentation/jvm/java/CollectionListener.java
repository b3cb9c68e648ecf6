package vmpulse;

import javax.management.Notification;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;

/** Passes on each pool's use around every collection, which the JVM tells only to Java code. */
final class CollectionListener implements NotificationListener {
  @Override
  public void handleNotification(Notification notification, Object unused) {
    CompositeData info = (CompositeData) ((CompositeData) notification.getUserData()).get("gcInfo");
    TabularData after = (TabularData) info.get("memoryUsageAfterGc");
    for (Object row : ((TabularData) info.get("memoryUsageBeforeGc")).values()) {
      Object pool = ((CompositeData) row).get("key");
      record((String) pool, used(row), used(after.get(new Object[] {pool})));
    }
  }

  private static long used(Object row) {
    return (Long) ((CompositeData) ((CompositeData) row).get("value")).get("used");
  }

  private static native void record(String pool, long before, long after);
}
