<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds target/asm.jar: ASM in the package vmpulse.asm, for the agent's rewriter. After a change
     here, look at kNewestClassVersion, and rename the jar in scripts/fetch-asm and in Classes.cmake. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>vmpulse</groupId>
  <artifactId>asm</artifactId>
  <version>9.11.1</version>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.ow2.asm</groupId>
          <artifactId>asm-tree</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>asm</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <relocations>
            <relocation>
              <pattern>org.objectweb.asm</pattern>
              <shadedPattern>vmpulse.asm</shadedPattern>
            </relocation>
          </relocations>
          <filters>
            <filter>
              <artifact>org.ow2.asm:asm-commons</artifact>
              <includes>
                <include>**/*Remapper.class</include>
              </includes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
