package vmpulse.mbeans;

import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.TabularData;

/**
 * Finds the leaves in the values of one read of a bean, and exports them. Those inside composite
 * values and tables are matched at every read, because remembering them could take much heap.
 */
final class Walk {
  private final Bean bean;
  private final RuleSet rules;
  private final List<String> labels;
  private final Output output;
  private Map<String, String> properties;

  Walk(Bean bean, RuleSet rules, List<String> labels, Output output) {
    this.bean = bean;
    this.rules = rules;
    this.labels = labels;
    this.output = output;
  }

  void visit(BeanAttribute attribute, Object rawValue) {
    Object value = unwrap(rawValue);
    Leaf leaf = attribute.leaf;
    attribute.leaf = null;
    if (isLeaf(value)) {
      if (leaf == null || !leaf.repeat(value, output))
        leaf = match(subjectOf(attribute), value);
      attribute.leaf = leaf;
      attribute.isWanted = leaf.isWanted(attribute.isAlwaysNumber);
    } else if (value instanceof CompositeData || value instanceof TabularData) {
      attribute.isWanted = visit(subjectOf(attribute), value);
    } else if (value != null && !value.getClass().isArray()) {
      attribute.isEverWanted = !rules.excludesUnsupportedAttributes;
    }
  }

  private Subject subjectOf(BeanAttribute attribute) {
    if (properties == null)
      properties = Subject.propertiesOf(bean.name);
    return new Subject(bean.name.getDomain(), properties, Collections.<String>emptyList(),
        attribute.name, attribute.description);
  }

  /** Returns false if no later value of the same shape can be exported. */
  private boolean visit(Subject subject, Object rawValue) {
    Object value = unwrap(rawValue);
    if (isLeaf(value))
      return match(subject, value).isWanted(false);
    if (value instanceof CompositeData) {
      CompositeData composite = (CompositeData) value;
      CompositeType type = composite.getCompositeType();
      boolean isWanted = false;
      for (String key : type.keySet()) {
        Subject item = subject.item(subject.properties, key, type.getDescription());
        isWanted |= visit(item, composite.get(key));
      }
      return isWanted;
    }
    if (value instanceof TabularData) {
      TabularData table = (TabularData) value;
      for (Object row : table.values()) {
        if (row instanceof CompositeData)
          visitRow(subject, table, (CompositeData) row);
      }
    }
    return true;
  }

  private void visitRow(Subject subject, TabularData table, CompositeData row) {
    List<String> index = table.getTabularType().getIndexNames();
    Map<String, String> keys = new LinkedHashMap<>(subject.properties);
    for (String column : index) addKey(column, row.get(column), keys);

    CompositeType type = table.getTabularType().getRowType();
    for (String column : type.keySet()) {
      if (index.contains(column))
        continue;
      Subject item = column.equalsIgnoreCase("value")
          ? new Subject(
                subject.domain, keys, subject.path, subject.attribute, type.getDescription())
          : subject.item(keys, column, type.getDescription());
      visit(item, row.get(column));
    }
  }

  private static void addKey(String column, Object key, Map<String, String> keys) {
    String name = column;
    while (keys.containsKey(name)) name += '_';
    if (key instanceof CompositeData) {
      CompositeData parts = (CompositeData) key;
      for (String part : parts.getCompositeType().keySet()) {
        keys.put(name + '_' + part, String.valueOf(parts.get(part)));
      }
    } else if (key != null) {
      keys.put(name, key.toString());
    }
  }

  private Leaf match(Subject subject, Object value) {
    String text = String.valueOf(value.toString());
    Leaf leaf = new Leaf();
    bean.isMatching = true;
    try {
      leaf.match(subject, value, text, rules, labels, output);
    } finally {
      bean.isMatching = false;
    }
    return leaf;
  }

  private static boolean isLeaf(Object value) {
    return value instanceof Number || value instanceof Boolean || value instanceof String;
  }

  private static Object unwrap(Object value) {
    if (value == null || isLeaf(value))
      return value;
    if (value instanceof Optional)
      return unwrap(((Optional<?>) value).orElse(null));
    if (value instanceof Date)
      return ((Date) value).getTime() / 1000.0;
    return value.getClass().isEnum() ? value.toString() : value;
  }
}
