package dev.hygiene.test.rules;

import static dev.hygiene.core.HygieneExempt.Rule.INITIAL_VALUES;
import static dev.hygiene.core.HygieneExempt.Rule.OPTIONAL_PRIMITIVES;
import static dev.hygiene.core.HygieneExempt.Rule.WHOLE_OBJECT_WRITES;
import static dev.hygiene.test.rules.Verdicts.messages;
import static dev.hygiene.test.rules.Verdicts.places;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.library.freeze.FreezingArchRule;
import dev.hygiene.core.HygieneExempt;
import dev.hygiene.test.HygieneRules;
import dev.hygiene.test.rules.Verdicts.Resource;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdoptingRulesTest {
  record Listener(
      @HygieneExempt(from = OPTIONAL_PRIMITIVES, reason = "The CRD requires it") int port,
      @HygieneExempt(from = INITIAL_VALUES, reason = "Another rule") int otherRule,
      @HygieneExempt(from = OPTIONAL_PRIMITIVES, reason = " ") int noReason,
      Legacy legacy) {}

  @HygieneExempt(
      from = {OPTIONAL_PRIMITIVES, INITIAL_VALUES},
      reason = "Never written back")
  static class Legacy {
    public int port = 80;
  }

  static class Gateway extends Resource<Listener, Void> {}

  static class Migration {
    @HygieneExempt(from = WHOLE_OBJECT_WRITES, reason = "Rewrites the storage version")
    void excepted(KubernetesClient client, List<Gateway> gateways) {
      gateways.forEach(gateway -> client.resource(gateway).update());
    }

    void other(KubernetesClient client, Gateway gateway) {
      client.resource(gateway).update();
    }
  }

  @Test
  void anExemptionCoversOnlyItsMemberAndItsRulesAndNeedsAReason() {
    assertThat(places(HygieneRules.all(), Gateway.class, Migration.class))
        .containsExactlyInAnyOrder("Listener.otherRule", "Listener.noReason", "Migration.other()");
    assertThat(messages(HygieneRules.all(), Gateway.class))
        .filteredOn(message -> message.contains("needs a reason"))
        .hasSize(1);
  }

  @Test
  void aFrozenRuleAcceptsOldViolationsAndRejectsNewOnes(@TempDir Path store) {
    ArchConfiguration.withThreadLocalScope(
        configuration -> {
          configuration.setProperty("freeze.store.default.path", store.toString());
          configuration.setProperty("freeze.store.default.allowStoreCreation", "true");
          ArchRule rule = FreezingArchRule.freeze(HygieneRules.all());

          assertThat(places(rule, Gateway.class)).isEmpty();
          assertThat(places(rule, Gateway.class)).isEmpty();
          assertThat(places(rule, Gateway.class, Migration.class))
              .containsExactly("Migration.other()");
        });
  }

  @Test
  void aMistypedPackageDoesNotPass() {
    JavaClasses none = new ClassFileImporter().importPackages("dev.hygiene.absent");

    assertThatThrownBy(() -> HygieneRules.all().check(none))
        .hasMessageContaining("No class was imported");
  }
}
