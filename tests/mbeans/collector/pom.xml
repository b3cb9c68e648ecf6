<!-- Only lists the jars. After a change, give their folder a new number in scripts/lib/packages.sh
     and in ../CMakeLists.txt. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>vmpulse</groupId>
  <artifactId>collector</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>io.prometheus.jmx</groupId>
      <artifactId>collector</artifactId>
      <version>1.6.0</version>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-exporter-httpserver</artifactId>
      <version>1.7.0</version>
    </dependency>
  </dependencies>
</project>
