package vmpulse.mbeans;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.management.ObjectName;

/** Where a value is. Patterns see that as "domain<key=value, ...><path, ...>attribute". */
final class Subject {
  final String domain;
  final Map<String, String> properties;
  final List<String> path;
  final String attribute;
  final String description;
  private String text;
  private String snakeCaseText;

  Subject(String domain, Map<String, String> properties, List<String> path, String attribute,
      String description) {
    this.domain = domain;
    this.properties = properties;
    this.path = path;
    this.attribute = attribute;
    this.description = description;
  }

  /**
   * Returns the properties in the order of registration, with their quotes. ObjectName's own
   * methods lose that order, and leave a map in each name that they are asked about.
   */
  static Map<String, String> propertiesOf(ObjectName name) {
    Map<String, String> properties = new LinkedHashMap<>();
    String list = name.getKeyPropertyListString();
    for (int start = 0, end; start < list.length(); start = end + 1) {
      int equals = list.indexOf('=', start);
      boolean isQuoted = false;
      for (end = equals + 1; end < list.length() && (isQuoted || list.charAt(end) != ','); end++) {
        if (list.charAt(end) == '"')
          isQuoted = !isQuoted;
        else if (isQuoted && list.charAt(end) == '\\')
          end++;
      }
      properties.put(list.substring(start, equals), list.substring(equals + 1, end));
    }
    return properties;
  }

  /** Returns the subject of an item of this one's value. */
  Subject item(Map<String, String> itemProperties, String name, String itemDescription) {
    List<String> longer = new ArrayList<>(path);
    longer.add(attribute);
    return new Subject(domain, itemProperties, longer, name, itemDescription);
  }

  String text(boolean isSnakeCase) {
    if (text == null) {
      String keys = properties.toString();
      text = domain + '<' + keys.substring(1, keys.length() - 1) + "><" + String.join(", ", path)
          + '>' + attribute;
    }
    if (isSnakeCase && snakeCaseText == null)
      snakeCaseText = text.substring(0, text.length() - attribute.length()) + attribute(true);
    return isSnakeCase ? snakeCaseText : text;
  }

  String defaultHelp() {
    boolean isDescribed = description != null && !description.equals(attribute);
    return (isDescribed ? description + ' ' : "") + domain + ":name=" + properties.get("name")
        + ",type=" + properties.get("type") + ",attribute=" + attribute;
  }

  /** Adds the name, help and labels of a series whose rule has no name. */
  void addDefaultTexts(boolean isSnakeCase, List<String> texts) {
    List<String> parts = new ArrayList<>();
    List<String> labels = new ArrayList<>();
    parts.add(domain);
    for (Map.Entry<String, String> property : properties.entrySet()) {
      if (parts.size() == 1) {
        parts.add(property.getValue());
      } else {
        labels.add(property.getKey());
        labels.add(property.getValue());
      }
    }
    parts.addAll(path);
    parts.add(attribute(isSnakeCase));
    texts.add(String.join("_", parts));
    texts.add(defaultHelp());
    texts.addAll(labels);
  }

  private String attribute(boolean isSnakeCase) {
    if (!isSnakeCase)
      return attribute;
    StringBuilder words = new StringBuilder();
    boolean isInWord = false;
    for (char c : attribute.toCharArray()) {
      if (isInWord && Character.isUpperCase(c))
        words.append('_');
      words.append(Character.toLowerCase(c));
      isInWord = c != '_' && !Character.isUpperCase(c);
    }
    return words.toString();
  }
}
