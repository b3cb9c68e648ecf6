package vmpulse.mbeans;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** A registered bean. One thread at a time reads it, and it keeps none of its values. */
final class Bean {
  final ObjectName name;
  int position; // In the last listing.

  // The poller looks at these two if a read takes long.
  volatile String awaited;
  volatile boolean isMatching;

  private Plan plan;
  private int listing;
  private Shortcut shortcut;
  private List<String> labels = Collections.emptyList();

  Bean(ObjectName name) {
    this.name = name;
  }

  /** Passes the bean's series to a Reading, and returns how many nanoseconds its getters took. */
  long read(MBeanServer server, RuleSet rules, int newestListing, long reading) throws JMException {
    Output output = new Output(reading);
    Getters getters = new Getters(server, this, output);
    boolean isWhole = false;
    try {
      updatePlan(rules, newestListing, getters);
      boolean isCustomized = !plan.isStandard && getters.fetchAll(plan.attributes);
      if (!isCustomized && plan.attributes.length > 0) {
        shortcut = plan.isFixed ? Shortcut.renew(shortcut, server, name) : null;
        getters.fetchEach(plan.attributes, shortcut == null ? null : shortcut.get());
      }
      export(isCustomized || plan.isStandard, output);
      isWhole = true;
    } catch (InstanceNotFoundException e) {
      // The bean is gone, and so are its series.
    } finally {
      if (!isWhole)
        plan = null;
    }
    return getters.nanos;
  }

  /** After a new listing, the name may belong to another object. */
  private void updatePlan(RuleSet rules, int newestListing, Getters getters) throws JMException {
    boolean isCurrent = plan != null && plan.rules == rules;
    if (isCurrent && plan.isFixed && listing == newestListing)
      return;
    MBeanInfo info = getters.info();
    if (!isCurrent || !plan.fits(info)) {
      Plan next = new Plan(name, info, rules);
      if (isCurrent)
        next.keepExclusionsOf(plan);
      plan = next;
    } else if (listing != newestListing) {
      for (BeanAttribute attribute : plan.attributes) {
        attribute.isWanted |= !attribute.isAlwaysNumber;
      }
    }
    listing = newestListing;
  }

  /** Like jmx_exporter, this ignores the customizer of a bean whose getAttributes throws. */
  private void export(boolean isCustomized, Output output) {
    List<String> newLabels = isCustomized ? readLabels() : Collections.<String>emptyList();
    boolean hasSameLabels = newLabels.equals(labels);
    labels = newLabels;
    Walk walk = new Walk(this, plan.rules, labels, output);
    for (BeanAttribute attribute : plan.attributes) {
      Object value = isCustomized && attribute.value == null ? attribute.constant : attribute.value;
      attribute.value = null;
      if (value == null || !hasSameLabels)
        attribute.leaf = null;
      if (value == null)
        continue;
      awaited = attribute.name;
      try {
        walk.visit(attribute, value);
      } catch (RuntimeException e) {
        output.noteProblem(attribute.name, true);
      }
    }
  }

  private List<String> readLabels() {
    List<String> texts = Collections.emptyList();
    for (BeanAttribute attribute : plan.attributes) {
      if (!attribute.isLabel || attribute.value == null)
        continue;
      awaited = attribute.name;
      texts = new ArrayList<>(texts);
      Collections.addAll(texts, attribute.name, String.valueOf(attribute.value.toString()));
    }
    return texts;
  }
}
