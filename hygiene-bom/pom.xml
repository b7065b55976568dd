<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, so that importing this pins our modules and none of the user's other dependencies. -->
  <groupId>dev.hygiene</groupId>
  <artifactId>hygiene-bom</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>
  <description>The versions of Operator Hygiene's modules.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.hygiene</groupId>
        <artifactId>hygiene-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.hygiene</groupId>
        <artifactId>hygiene-fabric8</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.hygiene</groupId>
        <artifactId>hygiene-josdk</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.hygiene</groupId>
        <artifactId>hygiene-test</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- "mvn spotless:apply" must find the plugin in every module. Importing a BOM ignores this. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
