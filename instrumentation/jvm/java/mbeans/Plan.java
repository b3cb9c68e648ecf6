package vmpulse.mbeans;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.management.Descriptor;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ObjectName;

/** Which attributes of a bean are read under a rule file. */
final class Plan {
  private static final List<String> NUMBER_TYPES =
      Arrays.asList("long", "double", "int", "boolean", "float", "short", "byte");
  private static final List<String> LONG_RUNTIME_TEXTS =
      Arrays.asList("SystemProperties", "ClassPath", "BootClassPath", "LibraryPath");

  final RuleSet rules;
  final BeanAttribute[] attributes;
  final boolean isStandard; // The JDK has derived the attributes from an interface.
  final boolean isFixed;
  private final String[] shape;

  Plan(ObjectName name, MBeanInfo info, RuleSet rules) {
    this.rules = rules;
    shape = shapeOf(info);
    Descriptor descriptor = info.getDescriptor();
    isStandard = descriptor.getFieldValue("interfaceClassName") != null;
    isFixed = isStandard && "true".equals(descriptor.getFieldValue("immutableInfo"));

    Map<String, String> properties = Subject.propertiesOf(name);
    Customizer customizer = rules.customizerOf(name.getDomain(), properties);
    Map<String, BeanAttribute> chosen = new LinkedHashMap<>();
    boolean hasAttributes = false;
    for (int i = 0; i < shape.length; i += 3) {
      if (!rules.allows(name, shape[i]) || isSkipped(name, shape[i]))
        continue;
      hasAttributes = true;
      BeanAttribute attribute = new BeanAttribute(shape[i], shape[i + 1], null);
      attribute.isAlwaysNumber = isStandard && NUMBER_TYPES.contains(shape[i + 2]);
      attribute.isLabel =
          customizer != null && Arrays.asList(customizer.attributesAsLabels).contains(shape[i]);
      if (attribute.isLabel || mayBeExported(name, properties, attribute, shape[i + 2]))
        chosen.put(attribute.name, attribute);
    }

    List<BeanAttribute> all = new ArrayList<>();
    if (hasAttributes && customizer != null) {
      for (BeanAttribute extra : customizer.extraMetrics) {
        all.add(new BeanAttribute(extra.name, extra.description, extra.constant));
      }
    }
    all.addAll(chosen.values());
    attributes = all.toArray(new BeanAttribute[0]);
  }

  /** An attribute that had an unsupported value stays excluded when its bean gains others. */
  void keepExclusionsOf(Plan earlier) {
    Set<String> excluded = new HashSet<>();
    for (BeanAttribute attribute : earlier.attributes) {
      if (!attribute.isEverWanted)
        excluded.add(attribute.name);
    }
    for (BeanAttribute attribute : attributes) {
      attribute.isEverWanted = !excluded.contains(attribute.name);
    }
  }

  boolean fits(MBeanInfo info) {
    return Arrays.equals(shape, shapeOf(info));
  }

  /** Only a standard bean's values are sure to have the types that it declares. */
  private boolean mayBeExported(
      ObjectName name, Map<String, String> properties, BeanAttribute attribute, String type) {
    if (!isStandard || type == null)
      return true;
    if (!attribute.isAlwaysNumber && !type.equals("java.lang.String"))
      return !type.startsWith("[");
    return rules.mayMatch(new Subject(
        name.getDomain(), properties, Collections.<String>emptyList(), attribute.name, null));
  }

  /** jmx_exporter leaves these out. */
  private static boolean isSkipped(ObjectName name, String attribute) {
    return name.getCanonicalName().equals("java.lang:type=Runtime")
        && LONG_RUNTIME_TEXTS.contains(attribute);
  }

  /** Returns the name, description and type of each readable attribute. */
  private static String[] shapeOf(MBeanInfo info) {
    List<String> texts = new ArrayList<>();
    for (MBeanAttributeInfo attribute : info.getAttributes()) {
      if (attribute != null && attribute.isReadable() && attribute.getName() != null) {
        Collections.addAll(
            texts, attribute.getName(), attribute.getDescription(), attribute.getType());
      }
    }
    return texts.toArray(new String[0]);
  }
}
