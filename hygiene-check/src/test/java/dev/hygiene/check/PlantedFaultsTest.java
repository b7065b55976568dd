package dev.hygiene.check;

import static dev.hygiene.check.SiteOperator.Fault.CLEANS_UP;
import static dev.hygiene.check.SiteOperator.Fault.COPIES_CHECKSUM;
import static dev.hygiene.check.SiteOperator.Fault.COPIES_LABELS;
import static dev.hygiene.check.SiteOperator.Fault.DELETES_THEME;
import static dev.hygiene.check.SiteOperator.Fault.DROPS_CLAIM;
import static dev.hygiene.check.SiteOperator.Fault.DROPS_DEPLOYMENT;
import static dev.hygiene.check.SiteOperator.Fault.FORGETS_CA;
import static dev.hygiene.check.SiteOperator.Fault.FORGETS_THEME;
import static dev.hygiene.check.SiteOperator.Fault.GENERATES_TWICE;
import static dev.hygiene.check.SiteOperator.Fault.HASHES_TITLE_ONLY;
import static dev.hygiene.check.SiteOperator.Fault.HASHES_VERSION;
import static dev.hygiene.check.SiteOperator.Fault.HOLDS_SECRET;
import static dev.hygiene.check.SiteOperator.Fault.IDLES;
import static dev.hygiene.check.SiteOperator.Fault.IGNORES_EDITS;
import static dev.hygiene.check.SiteOperator.Fault.KEEPS_ENV;
import static dev.hygiene.check.SiteOperator.Fault.KEEPS_REPLICAS;
import static dev.hygiene.check.SiteOperator.Fault.KEEPS_SERVICE;
import static dev.hygiene.check.SiteOperator.Fault.LEAVES_CHILDREN;
import static dev.hygiene.check.SiteOperator.Fault.LOOPS_IN_DEBUG;
import static dev.hygiene.check.SiteOperator.Fault.MIGRATES;
import static dev.hygiene.check.SiteOperator.Fault.OVERSTEPS;
import static dev.hygiene.check.SiteOperator.Fault.ROLLS_FIRST;
import static dev.hygiene.check.SiteOperator.Fault.ROLLS_ON_WRITE;
import static dev.hygiene.check.SiteOperator.Fault.ROLLS_TWICE;
import static dev.hygiene.check.SiteOperator.Fault.SHUFFLES;
import static dev.hygiene.check.SiteOperator.Fault.STAMPS_STATUS;
import static dev.hygiene.check.SiteOperator.Fault.THROWS;
import static dev.hygiene.check.SiteOperator.Fault.TRUSTS_FIRST_CHILD;
import static dev.hygiene.check.SiteOperator.Fault.WRITES_DEFAULTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.check.SiteOperator.Fault;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Switches on faults in {@link SiteOperator}, and expects the check to find each of them. */
class PlantedFaultsTest {
  private static final String EDIT = "--edit " + Run.SITE + "edited.yaml";
  private static final String ROLE = " --role " + Run.SITE + "role.yaml";

  @Test
  void aCorrectOperatorThatWaitsForAJobPassesUnderItsRoleAndGetsARestartMap() {
    Run run = Run.check(EDIT + ROLE + " --explore", MIGRATES, CLEANS_UP);

    assertThat(run.code()).as(run.toString()).isZero();
    assertThat(run.out())
        .contains(
            "Site/blog .spec.logLevel: wrote ConfigMap/blog, Deployment/blog; rolled Deployment/blog",
            "Site/blog .spec.replicas: wrote Deployment/blog; rolled nothing",
            "Site/blog .spec.expose: wrote Service/blog; rolled nothing",
            "Site/blog .spec.env.probe: wrote Deployment/blog; rolled Deployment/blog");
    assertThat(run.err()).contains("restarts", "rotate", "syncs:helm", "delete");
  }

  @Test
  void findsAnOrderAndAStatusThatChangeAtEachRestart() {
    assertThat(Run.check("--only restarts", SHUFFLES, STAMPS_STATUS).findings("restarts"))
        .contains(
            "rolled pods after a restart",
            "site-operator reordered Deployment/blog .spec.template.spec.containers[name=web].env",
            "site-operator changed Site/blog .status.phase",
            ".env, after the operator started",
            "sort what comes from a hash map",
            "--only restarts -- ");
  }

  @Test
  void findsCopiedLabelsAndDefaultsWrittenIntoTheSpec() {
    Run run = Run.check("--only syncs:helm", COPIES_LABELS, WRITES_DEFAULTS);

    assertThat(run.findings("settle"))
        .contains("stamp was copied", "site-operator added Site/blog .spec.logLevel");
    assertThat(run.findings("syncs:helm"))
        .contains("rolled pods when a tool synced", "never those of a deployment tool")
        .containsPattern("after helm changed Site/blog .metadata.labels\\S+helm.sh/chart")
        .doesNotContain("Secret/token", "old tool");
  }

  @Test
  void findsAnEditAndADeletionThatTheOperatorIgnores() {
    Run run = Run.check(EDIT + " --only delete --timeout 21", CLEANS_UP, IGNORES_EDITS);

    assertThat(run.findings("edit:afresh")).contains("ConfigMap/blog .data.title differs");
    assertThat(run.findings("delete"))
        .contains("Site/blog is still held by check.hygiene.dev/cleanup");
  }

  @Test
  void findsARollBeforeItsConfigAndACleanupThatTakesTheUsersObjects() {
    Run run = Run.check(EDIT + " --only delete", CLEANS_UP, ROLLS_FIRST, DELETES_THEME);

    assertThat(run.findings("edit"))
        .contains("rolled before the config", "ConfigMap/blog .data.title changed");
    assertThat(run.findings("delete"))
        .contains("ConfigMap/theme was deleted")
        .doesNotContain("Secret/token");
    assertThat(run.out()).contains("Findings: 2.");
  }

  @Test
  void findsOutagesForbiddenRequestsAndWrongRollsForTheUsersInputs() {
    Run run =
        Run.check(
            EDIT + ROLE + " --only rotate",
            MIGRATES,
            CLEANS_UP,
            OVERSTEPS,
            DROPS_DEPLOYMENT,
            DROPS_CLAIM,
            FORGETS_CA,
            HASHES_VERSION,
            ROLLS_TWICE);

    assertThat(run.findings("settle"))
        .contains(
            "forbidden: list pods in the namespace default",
            "forbidden: create poddisruptionbudgets of policy in the namespace default");
    assertThat(run.findings("edit"))
        .contains(
            "Deployment/blog was deleted and created again",
            "PersistentVolumeClaim/blog was deleted and created again, with its data")
        .doesNotContain("Job/migrate");
    assertThat(run.findings("rotate"))
        .contains(
            "Secret/token .data.ca changed",
            "One change of Secret/token rolled the same pods more than once",
            "A new label on ConfigMap/theme rolled pods",
            "after check added ConfigMap/theme .metadata.labels.checked",
            "Only the metadata of ConfigMap/theme changed")
        .doesNotContain(".data.token changed (", ".data.unused", "A new label on Secret/token");
    assertThat(run.out()).contains("Findings: 5.");
  }

  @Test
  void findsWhatOnlyAnOldFluxCausesAndWhatADeletionLeavesBehind() {
    Run run =
        Run.check(
            "--retains Secret/client --timeout 21",
            CLEANS_UP,
            COPIES_CHECKSUM,
            LEAVES_CHILDREN,
            HOLDS_SECRET);

    assertThat(run.findings("syncs:old-flux"))
        .contains(
            "rolled pods when a tool synced unchanged manifests. Only an old tool causes this");
    assertThat(run.findings("delete"))
        .contains(
            "Secret/server has no owner reference",
            "PriorityClass/blog is cluster-scoped",
            "Secret/token is still held by check.hygiene.dev/cleanup")
        .doesNotContain("Secret/client has", "PersistentVolumeClaim", "Deployment");
    assertThat(run.out()).doesNotContain("[settle]", "[rotate]", "[syncs:flux]", "[syncs:helm]");
  }

  @Test
  void exploringFindsEffectsThatStayOutagesAndConfigChangesWithoutARollout() {
    Run run =
        Run.check(
            upgrade("--explore --only explore"),
            MIGRATES,
            DROPS_DEPLOYMENT,
            HASHES_TITLE_ONLY,
            KEEPS_ENV,
            KEEPS_REPLICAS,
            KEEPS_SERVICE);

    assertThat(run.findings("explore:Site.spec.logLevel"))
        .contains(
            "nothing rolled",
            "Deployment/blog no longer rolls after a change of .spec.logLevel",
            "ConfigMap/blog .data.level changed (written by site-operator), which Deployment/blog reads");
    assertThat(run.findings("explore:Site.spec.env.probe"))
        .contains("after it is put back", ".env[name=probe] stays");
    assertThat(run.findings("explore:Site.spec.replicas"))
        .contains("after it is removed", "Deployment/blog .spec.replicas stays");
    assertThat(run.findings("explore:Site.spec.expose")).contains("Service/blog stays");
    assertThat(run.findings("explore:Site.spec.title"))
        .contains("an outage", "Deployment/blog was deleted and created again")
        .contains("--explore --upgrade-from");
    assertThat(run.out()).containsPattern("Site/blog .spec.title: .*; deleted Deployment/blog");
  }

  @Test
  void whatTheAuthorHasDeclaredIsNoFinding() {
    String options =
        "--explore Site.spec.logLevel --explore .spec.title --only explore --reloads blog/level --expect-deletion deployment/b*";

    Run run = Run.check(upgrade(options), HASHES_TITLE_ONLY, MIGRATES, DROPS_DEPLOYMENT);

    assertThat(run.code()).as(run.toString()).isZero();
    assertThat(run.out()).contains("Steps: 3.");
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
    assertThat(run.err()).contains("crash:creation:5", "crash:edit:2");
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
  void anUpgradeIsBlamedForItsRolloutAndALostRollButNotForOldStamps() {
    Run run =
        Run.check(upgrade(EDIT + " --only upgrade", COPIES_LABELS), FORGETS_THEME, FORGETS_CA);

    assertThat(run.findings("upgrade"))
        .contains(
            "The upgrade rolled pods",
            "Deployment/blog no longer rolls after a change of ConfigMap/theme",
            "Deployment/blog no longer rolls after a change of Secret/token [ca]")
        .doesNotContain("stamp was copied", "after the edit", "Secret/token [token]");
  }

  private static List<String> upgrade(String options, Fault... ofOldVersion) {
    return Stream.concat(
            Stream.of(options.split(" ", -1)),
            Stream.of("--upgrade-from", String.join(" ", Run.operator(ofOldVersion))))
        .toList();
  }
}
