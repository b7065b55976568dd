package dev.hygiene.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.internal.tree.Glob;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetadataFilterTest {
  private final MetadataFilter filter = MetadataFilter.gitOps();

  @ParameterizedTest
  @CsvSource({
    "label, kustomize.toolkit.fluxcd.io/checksum, true, false",
    "label, argocd.argoproj.io/instance, true, false",
    "label, kluctl.io/tag-3, true, false",
    "label, olm.owner, true, false",
    "label, app.kubernetes.io/instance, false, false",
    "label, app.kubernetes.io/managed-by, false, false",
    "label, app.kubernetes.io/name, false, true",
    "label, app.kubernetes.io/version, false, false",
    "annotation, argocd.argoproj.io/ignore-healthcheck, false, false",
    "annotation, argocd.argoproj.io/tracking-id, true, false",
    "annotation, kustomize.toolkit.fluxcd.io/substitute, false, false",
    "annotation, config.kubernetes.io/origin, false, false",
    "label, argocd.argoproj.io/secret-type, false, true",
    "label, fluxcd.io/sync-checksum, false, true",
    "annotation, fluxcd.io/sync-checksum, true, false",
    "annotation, fluxcd.io/automated, false, false",
    "annotation, notfluxcd.io/automated, false, true",
    "annotation, kubectl.kubernetes.io/restartedAt, false, false",
    "annotation, hygiene.dev/pause-restarts, false, false",
    "annotation, prometheus.io/scrape, false, true"
  })
  void theDefaultFilterClassifiesEachKeyAsStampDirectiveOrInherited(
      String type, String key, boolean stamp, boolean inherited) {
    boolean label = type.equals("label");
    Map<String, String> from = Map.of(key, "value");

    assertThat(label ? filter.isStampLabel(key) : filter.isStampAnnotation(key)).isEqualTo(stamp);
    assertThat(label ? filter.inheritLabels(from) : filter.inheritAnnotations(from))
        .isEqualTo(inherited ? from : Map.of());
  }

  @Test
  void ignoredKeysPrefixesAndDomainsAreSetSeparatelyForLabelsAndAnnotations() {
    MetadataFilter custom =
        filter
            .ignoreLabels("build", "acme.io/build-*")
            .ignoreAnnotations(MetadataFilter.domain("acme.io"));
    Map<String, String> keys =
        Map.of("build", "", "acme.io/build-id", "", "ci.acme.io/job", "", "notacme.io/job", "");

    assertThat(custom.inheritLabels(keys)).containsOnlyKeys("ci.acme.io/job", "notacme.io/job");
    assertThat(custom.inheritAnnotations(keys)).containsOnlyKeys("build", "notacme.io/job");
    assertThat(filter.inheritLabels(keys)).as("the original is unchanged").isEqualTo(keys);
  }

  @Test
  void theMoreSpecificPatternWinsAndCustomPatternsOverrideTheDefaults() {
    MetadataFilter custom =
        filter
            .keepLabels("acme.io/team", "acme.io/cost-*", "skaffold.dev/*")
            .ignoreLabels("acme.io/*");

    assertThat(
            custom.inheritLabels(
                Map.of(
                    "acme.io/team",
                    "",
                    "acme.io/cost-centre",
                    "",
                    "acme.io/build",
                    "",
                    "skaffold.dev/run-id",
                    "")))
        .containsOnlyKeys("acme.io/team", "acme.io/cost-centre", "skaffold.dev/run-id");
    assertThat(
            filter
                .keepAnnotations("argocd.argoproj.io/sync-wave")
                .inheritAnnotations(Map.of("argocd.argoproj.io/sync-wave", "1")))
        .hasSize(1);
  }

  @Test
  void theOperatorsOwnLabelsOverrideInheritedOnes() {
    Map<String, String> own =
        Map.of("app", "broker", "app.kubernetes.io/managed-by", "my-operator");

    assertThat(
            filter.inheritLabels(
                Map.of("app", "theirs", "app.kubernetes.io/managed-by", "Helm"), own))
        .isEqualTo(own);
    assertThat(filter.inheritLabels(null, own)).isEqualTo(own);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " a", "acme.io/", "acme\\.io/.+", "a/b/c", "a,b"})
  void aPatternThatCanMatchNothingIsRefused(String pattern) {
    assertThatThrownBy(() -> filter.ignoreLabels(pattern)).hasMessageContaining("Give a key");
  }

  @Property(seed = "1")
  void aGlobAgreesWithItsRegularExpression(
      @ForAll("globs") String glob, @ForAll("globs") String key) {
    assertThat(new Glob(glob).matches(key)).isEqualTo(key.matches(glob.replace("*", ".*")));
  }

  @Provide
  Arbitrary<String> globs() {
    return Arbitraries.strings().withChars("ab*").ofMaxLength(5);
  }
}
