package dev.hygiene.check;

import static dev.hygiene.check.SiteOperator.Fault.COPIES_LABELS;
import static dev.hygiene.check.SiteOperator.Fault.GENERATES_TWICE;
import static dev.hygiene.check.SiteOperator.Fault.HASHES_TITLE_ONLY;
import static dev.hygiene.check.SiteOperator.Fault.IDLES;
import static dev.hygiene.check.SiteOperator.Fault.IGNORES_EDITS;
import static dev.hygiene.check.SiteOperator.Fault.KEEPS_ENV;
import static dev.hygiene.check.SiteOperator.Fault.KEEPS_REPLICAS;
import static dev.hygiene.check.SiteOperator.Fault.KEEPS_SERVICE;
import static dev.hygiene.check.SiteOperator.Fault.LOOPS_IN_DEBUG;
import static dev.hygiene.check.SiteOperator.Fault.ROLLS_ON_WRITE;
import static dev.hygiene.check.SiteOperator.Fault.SHUFFLES;
import static dev.hygiene.check.SiteOperator.Fault.STAMPS_STATUS;
import static dev.hygiene.check.SiteOperator.Fault.THROWS;
import static dev.hygiene.check.SiteOperator.Fault.TRUSTS_FIRST_CHILD;
import static dev.hygiene.check.SiteOperator.Fault.WRITES_DEFAULTS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Switches on faults in {@link SiteOperator}, and expects the check to find each of them. */
class PlantedFaultsTest {
  private static final String EDIT = "--edit " + Run.SITE + "edited.yaml";

  @Test
  void aCorrectOperatorPassesWithAllOptionsAndGetsARestartMap() {
    Run run = Run.check(EDIT + " --explore --crash");

    assertThat(run.code()).as(run.toString()).isZero();
    assertThat(run.out())
        .contains(
            "Site/blog .spec.logLevel: wrote ConfigMap/blog, Deployment/blog; rolled Deployment/blog",
            "Site/blog .spec.replicas: wrote Deployment/blog; rolled nothing",
            "Site/blog .spec.expose: wrote Service/blog; rolled nothing",
            "Site/blog .spec.env.probe: wrote Deployment/blog; rolled Deployment/blog");
    assertThat(run.err()).contains("restarts", "syncs:helm", "crash:creation:5", "crash:edit:2");
  }

  @Test
  void findsAnOrderAndAStatusThatChangeAtEachRestart() {
    assertThat(Run.check("--only restarts", SHUFFLES, STAMPS_STATUS).findings("restarts"))
        .contains(
            "rolled pods after a restart",
            "site-operator reordered Deployment/blog .spec.template.spec.containers[name=web].env",
            "site-operator changed Site/blog .status.phase",
            "sort what comes from a hash map",
            "--only restarts -- ");
  }

  @Test
  void findsCopiedLabelsAndDefaultsWrittenIntoTheSpec() {
    Run run = Run.check("--only syncs:helm", COPIES_LABELS, WRITES_DEFAULTS);

    assertThat(run.findings("settle"))
        .contains("stamp was copied", "site-operator added Site/blog .spec.logLevel");
    assertThat(run.findings("syncs:helm"))
        .contains("rolled pods when a tool synced", ".metadata.labels", "helm.sh/chart");
  }

  @Test
  void findsAnEditThatTheOperatorIgnores() {
    assertThat(Run.check(EDIT + " --only edit", IGNORES_EDITS).findings("edit:afresh"))
        .contains("ConfigMap/blog .data.title differs");
  }

  @Test
  void findsEffectsThatAreNotUndoneAndConfigChangesWithoutARollout() {
    Run run =
        Run.check(
            "--explore --only explore",
            HASHES_TITLE_ONLY,
            KEEPS_ENV,
            KEEPS_REPLICAS,
            KEEPS_SERVICE);

    assertThat(run.findings("explore:Site.spec.logLevel"))
        .contains(
            "nothing rolled",
            "ConfigMap/blog .data.level changed (written by site-operator), which Deployment/blog reads");
    assertThat(run.findings("explore:Site.spec.env.probe"))
        .contains("after it is put back", ".env[name=probe] stays");
    assertThat(run.findings("explore:Site.spec.replicas"))
        .contains("after it is removed", "Deployment/blog .spec.replicas stays");
    assertThat(run.findings("explore:Site.spec.expose")).contains("Service/blog stays");
    assertThat(run.findings("explore:Site.spec.title")).isEmpty();
  }

  @Test
  void configThatPodsReloadNeedsNoRollout() {
    Run run =
        Run.check(
            "--explore --only explore:Site.spec.logLevel --reloads blog/level", HASHES_TITLE_ONLY);

    assertThat(run.code()).as(run.toString()).isZero();
  }

  @Test
  void findsAValueThatMakesTheOperatorLoop() {
    assertThat(
            Run.check("--explore --only explore:Site.spec.logLevel", LOOPS_IN_DEBUG)
                .findings("explore:Site.spec.logLevel"))
        .contains("did not settle", "Deployment/blog .spec.template.metadata.annotations.config");
  }

  @Test
  void findsChildrenThatAreMissingAfterACrash() {
    Run run = Run.check("--crash --only crash:creation:1", TRUSTS_FIRST_CHILD);

    assertThat(run.findings("crash:creation:1"))
        .contains("Secret/server is missing", "Secret/client is missing");
  }

  @Test
  void findsAPasswordGeneratedTwiceAndARolloutLostAfterACrash() {
    Run run = Run.check(EDIT + " --crash --only crash", GENERATES_TWICE, ROLLS_ON_WRITE);

    assertThat(run.findings("crash:creation:2"))
        .contains("Secret/client .data.password is not the same as its copy");
    assertThat(run.findings("crash:edit:1")).contains("nothing rolled", ".data.title");
    assertThat(run.out()).contains("Findings: 2.");
  }

  @Test
  void findsAnOperatorThatCreatesNothing() {
    assertThat(Run.check("--timeout 8", IDLES).findings("settle")).contains("did nothing in 8 s");
  }

  @Test
  void anOperatorThatKeepsFailingIsQuotedWithoutSecrets() {
    Run run = Run.check("--only restarts", THROWS);

    assertThat(run.findings("restarts"))
        .contains("keeps failing", "reconcile failed: cannot log in with ***");
    assertThat(run.toString()).doesNotContain("correct-horse");
  }

  @Test
  void anUpgradeIsBlamedForItsRolloutButNotForOldStamps() {
    List<String> options =
        List.of(
            "--only", "upgrade", "--upgrade-from", String.join(" ", Run.operator(COPIES_LABELS)));

    assertThat(Run.check(options).findings("upgrade"))
        .contains("The upgrade rolled pods")
        .doesNotContain("stamp was copied");
    assertThat(Run.check(options, IGNORES_EDITS).code()).isZero();
  }
}
