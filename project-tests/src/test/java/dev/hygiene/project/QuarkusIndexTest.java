package dev.hygiene.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.josdk.HygienicCrudDependentResource;
import dev.hygiene.josdk.MeaningfulUpdates;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.quarkus.deployment.util.JandexUtil;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import org.jboss.jandex.CompositeIndex;
import org.jboss.jandex.DotName;
import org.jboss.jandex.Index;
import org.jboss.jandex.IndexReader;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.Type;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Asks the Jandex index of hygiene-josdk what the Quarkus Operator SDK asks during a build. */
class QuarkusIndexTest {
  private static final int NEWEST_FORMAT_OF_QUARKUS_3_0 = 11;

  private static IndexView applicationAndSdk;
  private static Index shipped;
  private static int format;

  static class Pages extends HygienicCrudDependentResource<ConfigMap, Deployment> {}

  @BeforeAll
  static void readIndexes() throws IOException {
    applicationAndSdk =
        CompositeIndex.create(Index.of(Pages.class), Jars.index(DependentResource.class));
    try (var library = new URLClassLoader(new URL[] {Jars.of(MeaningfulUpdates.class)}, null);
        InputStream index = library.getResourceAsStream("META-INF/jandex.idx")) {
      assertThat(index).as("META-INF/jandex.idx of hygiene-josdk").isNotNull();
      IndexReader reader = new IndexReader(index);
      format = reader.getIndexVersion();
      shipped = reader.read();
    }
  }

  @Test
  void quarkusFindsTheResourceTypesOfADependent() {
    assertThat(resourceTypes(CompositeIndex.create(applicationAndSdk, shipped)))
        .containsExactly(Type.create(ConfigMap.class), Type.create(Deployment.class));
  }

  @Test
  void withoutTheIndexTheBuildFails() {
    assertThatThrownBy(() -> resourceTypes(applicationAndSdk))
        .hasMessageContaining(HygienicCrudDependentResource.class.getName());
  }

  @Test
  void everyQuarkus3ReadsTheFormat() {
    assertThat(format).isLessThanOrEqualTo(NEWEST_FORMAT_OF_QUARKUS_3_0);
  }

  @Test
  void aFilterThatAnAnnotationNamesIsInTheIndex() {
    assertThat(shipped.getClassByName(MeaningfulUpdates.class).hasNoArgsConstructor()).isTrue();
  }

  // Quarkus starts every reconciler that it finds in an index.
  @Test
  void theIndexAddsNoReconcilerToAnApplication() {
    assertThat(
            CompositeIndex.create(applicationAndSdk, shipped)
                .getAllKnownImplementations(Reconciler.class))
        .noneMatch(type -> shipped.getClassByName(type.name()) != null);
  }

  private static List<Type> resourceTypes(IndexView index) {
    return JandexUtil.resolveTypeParameters(
        DotName.createSimple(Pages.class), DotName.createSimple(DependentResource.class), index);
  }
}
