<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hygiene</groupId>
    <artifactId>hygiene-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>hygiene-core</artifactId>
  <name>Operator Hygiene Core</name>
  <description>Pure decisions on JSON trees. No client and no I/O.</description>

  <properties>
    <module.name>dev.hygiene.core</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- This is the one module with a module-info.java. -->
          <legacyMode>false</legacyMode>
          <!-- For a module, the plugin misses edited sources and reuses its old pages, unless the command line changes. -->
          <additionalJOptions combine.self="override">
            <option>-J-XX:TieredStopAtLevel=1</option>
            <option>-J-Dbuild.time=${maven.build.timestamp}</option>
          </additionalJOptions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
