package dev.hygiene.check;

import static java.util.Objects.requireNonNull;

import dev.hygiene.test.check.Finding;
import dev.hygiene.test.check.Report;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes a report as JUnit XML, which CI systems display, with a test case for each step. */
final class JunitXml {
  private static final String SUITE = "hygiene-check";

  private JunitXml() {}

  /** Refuses a file that cannot be written, without creating it or its folders. */
  static void requireWritable(Path file) {
    Path existing = file.toAbsolutePath();
    while (!Files.exists(existing)) {
      existing = requireNonNull(existing.getParent());
    }
    if (!Files.isWritable(existing) || Files.isDirectory(existing) == Files.exists(file)) {
      throw new IllegalArgumentException(
          "--junit cannot write " + file + ". Give a file in a folder that you may write to.");
    }
  }

  static void write(Report report, Function<Finding, String> describe, Path file)
      throws IOException {
    Map<String, List<Finding>> failed =
        report.findings().stream().collect(Collectors.groupingBy(Finding::step));
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    try (Writer out = Files.newBufferedWriter(file)) {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", SUITE);
      xml.writeAttribute("tests", String.valueOf(report.steps().size()));
      xml.writeAttribute("failures", String.valueOf(failed.size()));
      for (String step : report.steps()) {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", SUITE);
        xml.writeAttribute("name", xmlSafe(step));
        List<Finding> findings = failed.get(step);
        if (findings != null) {
          xml.writeStartElement("failure");
          xml.writeAttribute("message", xmlSafe(findings.get(0).summary()));
          xml.writeCharacters(
              xmlSafe(findings.stream().map(describe).collect(Collectors.joining("\n\n"))));
          xml.writeEndElement();
        }
        xml.writeEndElement();
      }
      xml.writeStartElement("system-out");
      xml.writeCharacters(xmlSafe(String.join("\n", report.restartMap())));
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException e) {
      throw new IOException("Cannot write " + file, e);
    }
  }

  /** Replaces the control characters that XML cannot hold, such as those that colour a log. */
  private static String xmlSafe(String text) {
    return text.replaceAll("[\\p{Cntrl}\\x{FFFE}\\x{FFFF}&&[^\\n\\t]]", "?");
  }
}
