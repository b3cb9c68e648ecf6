<!-- Only lists the jars. After a change, give their folder a new number in scripts/lib/packages.sh
     and in tests/CMakeLists.txt. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>vmpulse</groupId>
  <artifactId>kafka</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>3.7.1</version>
    </dependency>
  </dependencies>
</project>
