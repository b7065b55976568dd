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
    "--apply SITE/site.yaml SITE/edited.yaml -- true, edited.yaml belongs to no option",
    "--apply SITE/site.yaml true, put -- before the operator's command",
    "ALL -- no-such-operator, cannot be run",
    "ALL -- SITE/site.yaml, cannot be run",
    "ALL --timeout 0 -- true, must be positive",
    "ALL --quiet-time NaN -- true, must be positive",
    "ALL --only restart -- true, 'There is no step restart. With these options there are settle, restarts'",
    "ALL --only edit -- true, There is no step edit",
    "ALL --only explore -- true, There is no step explore",
    "ALL --crash --only crash:edit:1 -- true, There is no step crash:edit:1",
    "ALL --crash --only crash:creation:0 -- true, There is no step crash:creation:0",
    "ALL --explore --only explore:Site.spec.tit -- true, fields such as explore:Site.spec.title",
    "ALL --explore .spec.title --only explore:Site.spec.env -- true, There is no step",
    "ALL --explore Sight -- true, no field to explore in Sight",
    "ALL --explore Site.spec.rep -- true, such as Site.spec.title",
    "--apply SITE/site.yaml --explore -- true, nothing to explore",
    "ALL --role SITE/site.yaml -- true, hold no Role or ClusterRole",
    "ALL --reloads ConfigMap/blog -- true, without a kind",
    "ALL --expect-deletion blog -- true, Give a kind and a name",
    "ALL --upgrade-from= -- true, --upgrade-from is empty",
    "ALL --junit SITE/ -- true, --junit cannot write",
    "ALL --junit SITE/site.yaml/report.xml -- true, --junit cannot write",
  })
  void aWrongOptionIsRefusedBeforeAnythingStarts(String args, String message) {
    Run run = run(args);

    assertThat(run.code()).as(run.toString()).isEqualTo(2);
    assertThat(run.err()).contains(message).doesNotContain("starting a control plane");
  }

  @Test
  void aManifestThatTheServerDoesNotKnowExitsWith2() {
    Run run = run("--apply SITE/site.yaml -- true");

    assertThat(run.code()).as(run.toString()).isEqualTo(2);
    assertThat(run.err()).contains("install its CRD");
  }

  @Test
  void theVersionNeedsNoOtherOption() {
    Run run = run("--version");

    assertThat(run.code()).isZero();
    assertThat(run.out()).startsWith("Operator Hygiene ");
  }

  private static Run run(String args) {
    String all = "--crds SITE/crd.yaml --apply SITE/site.yaml";
    return Run.of(args.replace("ALL", all).replace("SITE/", Run.SITE).split(" ", -1));
  }
}
