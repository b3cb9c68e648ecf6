package vmpulse.mbeans;

import java.util.Map;

/** An entry of metricCustomizers. The agent sets the fields. */
final class Customizer {
  String domain;
  String[] properties; // Each key, and then its value.
  String[] attributesAsLabels;
  BeanAttribute[] extraMetrics;

  boolean appliesTo(String beanDomain, Map<String, String> beanProperties) {
    for (int i = 0; i < properties.length; i += 2) {
      if (!properties[i + 1].equals(beanProperties.get(properties[i])))
        return false;
    }
    return domain.equals(beanDomain);
  }
}
