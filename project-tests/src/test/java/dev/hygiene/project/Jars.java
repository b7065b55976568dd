package dev.hygiene.project;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URL;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jboss.jandex.Index;
import org.jboss.jandex.Indexer;

/** The jars on the class path. */
final class Jars {
  private Jars() {}

  /** The jar or the folder that holds a class. */
  static URL of(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  /** An index of the whole jar that holds a class. */
  static Index index(Class<?> type) throws IOException {
    Indexer indexer = new Indexer();
    try (var jar = new ZipInputStream(of(type).openStream())) {
      for (ZipEntry entry = jar.getNextEntry(); entry != null; entry = jar.getNextEntry()) {
        if (entry.getName().endsWith(".class")) {
          indexer.index(new ByteArrayInputStream(jar.readAllBytes()));
        }
      }
    }
    return indexer.complete();
  }
}
