package dev.hygiene.check;

import static dev.hygiene.check.SiteOperator.Fault.EXITS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

class CheckCommandTest {
  @Test
  void anOperatorThatExitsIsReportedWithItsOutputOnTheConsoleAndInJunitXml(@TempDir Path folder)
      throws Exception {
    Path file = folder.resolve("new folder/report.xml");

    Run run = Run.check(List.of("--junit", file.toString(), "--ignore-errors", "it's fine"), EXITS);

    assertThat(run.findings("settle"))
        .contains(
            "exited with code 3",
            "<no licence>",
            "--ignore-errors 'it'\\''s fine' --only settle -- ");
    Element suite =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(file.toFile())
            .getDocumentElement();
    assertThat(suite.getAttribute("failures")).isEqualTo("1");
    assertThat(suite.getElementsByTagName("failure").item(0).getTextContent())
        .contains("<no licence>");
  }

  @ParameterizedTest
  @CsvSource({
    "--apply SITE/site.yaml, Missing required parameter",
    "--apply SITE/absent.yaml -- true, absent.yaml",
    "--apply SITE/crd.yaml -- true, no object to apply",
    "--crds SITE/site.yaml --apply SITE/site.yaml -- true, holds no CustomResourceDefinition",
    "--apply SITE/site.yaml --timeout 0 -- true, must be positive",
    "--apply SITE/site.yaml -- true, install its CRD",
    "--crds SITE/crd.yaml --apply SITE/site.yaml -- no-such-operator, cannot be run",
  })
  void aCheckThatCannotRunExitsWith2(String args, String message) {
    Run run = Run.of(args.replace("SITE/", Run.SITE).split(" ", -1));

    assertThat(run.code()).as(run.toString()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @Test
  void anUnknownStepExitsWith2() {
    Run run = Run.check("--only crash:edit:1");

    assertThat(run.code()).as(run.toString()).isEqualTo(2);
    assertThat(run.err()).contains("There is no step crash:edit:1");
  }
}
