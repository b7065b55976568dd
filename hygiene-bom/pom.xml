<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hygiene</groupId>
    <artifactId>hygiene-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>hygiene-bom</artifactId>
  <packaging>pom</packaging>
  <name>Operator Hygiene BOM</name>
  <description>The versions of Operator Hygiene's modules.</description>

  <properties>
    <unpublished>false</unpublished>
  </properties>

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
    <plugins>
      <!-- The installed pom has no parent, so importing it pins our modules and none of the user's other dependencies. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <updatePomFile>true</updatePomFile>
          <pomElements>
            <dependencyManagement>extended_interpolate</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
