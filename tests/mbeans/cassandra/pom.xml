<!-- Only lists the jars. After a change, give their folder a new number in scripts/compare-mbeans
     and in ../CMakeLists.txt. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>vmpulse</groupId>
  <artifactId>cassandra</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>cassandra-all</artifactId>
      <version>5.0.5</version>
    </dependency>
  </dependencies>
</project>
