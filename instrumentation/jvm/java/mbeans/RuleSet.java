package vmpulse.mbeans;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** A rule file, which the agent has parsed and fills in. */
final class RuleSet {
  Rule[] rules;
  Customizer[] customizers;
  boolean excludesUnsupportedAttributes;
  final List<ObjectName> included = new ArrayList<>();
  final List<ObjectName> excluded = new ArrayList<>();
  private final Map<ObjectName, Set<String>> includedAttributes = new HashMap<>();
  private final Map<ObjectName, Set<String>> excludedAttributes = new HashMap<>();

  /**
   * Includes or excludes some attributes of a bean or, if they are null, whole beans. Returns what
   * is wrong with the name, or null.
   */
  String addFilter(boolean includes, String beanName, String[] attributes) {
    ObjectName name;
    try {
      name = new ObjectName(beanName);
    } catch (MalformedObjectNameException e) {
      return String.valueOf(e.getMessage());
    }
    if (attributes == null) {
      (includes ? included : excluded).add(name);
      return null;
    }
    Map<ObjectName, Set<String>> filter = includes ? includedAttributes : excludedAttributes;
    filter.putIfAbsent(name, new HashSet<String>());
    filter.get(name).addAll(Arrays.asList(attributes));
    return null;
  }

  void beginPoll() {
    for (Rule rule : rules) rule.beginPoll();
  }

  boolean allows(ObjectName bean, String attribute) {
    return !lists(excludedAttributes, bean, attribute)
        && (includedAttributes.isEmpty() || lists(includedAttributes, bean, attribute));
  }

  boolean mayMatch(Subject subject) {
    for (Rule rule : rules) {
      if (rule.mayMatch(subject))
        return true;
    }
    return false;
  }

  Customizer customizerOf(String domain, Map<String, String> properties) {
    for (Customizer customizer : customizers) {
      if (customizer.appliesTo(domain, properties))
        return customizer;
    }
    return null;
  }

  private static boolean lists(Map<ObjectName, Set<String>> filter, ObjectName bean, String name) {
    Set<String> names = filter.get(bean);
    return names != null && names.contains(name);
  }
}
