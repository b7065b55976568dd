package dev.hygiene.samples.demo;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Starts operators of this class path as processes. */
final class Jvm {
  private Jvm() {}

  static List<String> command(Class<?> main, String... args) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return Stream.concat(
            Stream.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dorg.slf4j.simpleLogger.logFile=System.err",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            Stream.of(args))
        .toList();
  }
}
