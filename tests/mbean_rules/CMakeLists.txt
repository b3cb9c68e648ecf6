add_suite(rules_unit unit LINKS vmpulse_mbean_rules)
add_suite(rules integration LINKS vmpulse_attach vmpulse_mbean_rules
  RUNS java_subject vmpulse vmpulse_jvm)
