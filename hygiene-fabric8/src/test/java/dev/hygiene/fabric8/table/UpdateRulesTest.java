package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.internal.schema.BuiltInTable;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.schema.UpdateRule;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Table;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.table.Judge.Desired;
import dev.hygiene.fabric8.table.Judge.Effect;
import dev.hygiene.fabric8.table.Server.Reply;
import dev.hygiene.test.ControlPlane;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Checks against a real API server that every row of updates.tsv is true and hides no change. */
class UpdateRulesTest {
  private static final BuiltInTable TABLE = BuiltInTable.of(Table.CURRENT);

  private final ControlPlane plane = ControlPlane.shared();
  private final Judge judge = new Judge(plane);

  @AfterEach
  void close() {
    judge.close();
  }

  @Test
  void driftAgreesWithTheServerBeforeAndAfterEachApply() {
    List<UpdateRule> unseen = new ArrayList<>();
    Table.rows(BuiltInTable.class, "updates.tsv", Table.CURRENT).stream()
        .map(row -> row.get(0))
        .distinct()
        .forEach(type -> unseen.addAll(TABLE.updates(type)));

    for (Specimen specimen : Specimen.read("updates", plane.newNamespace())) {
      Desired desired = judge.desired(specimen, false);
      Reply before = judge.server().get(specimen);
      if (before.accepted() && assertDriftAgrees(desired, before.object()) == Effect.REFUSAL) {
        continue;
      }
      Map<String, Object> stored = store(desired.sent());
      assertThat(assertDriftAgrees(desired, stored))
          .as("%s again", specimen)
          .isEqualTo(Effect.NOTHING);
      for (Site site : specimen.sites()) {
        TABLE.updates(site.model().name()).stream()
            .filter(rule -> exercises(rule, site, specimen.manifest(), stored))
            .forEach(unseen::remove);
      }
    }

    assertThat(unseen).as("rows that no specimen shows").isEmpty();
  }

  @Test
  void droppingLabelsThatWereAppliedEmptyIsNotDrift() {
    Specimen specimen =
        Specimen.read("updates", plane.newNamespace()).stream()
            .filter(candidate -> candidate.kind().getSimpleName().equals("ResourceQuota"))
            .findFirst()
            .orElseThrow();
    Desired desired = judge.desired(specimen, false);
    Map<String, Object> labelled = Trees.copyMap(specimen.manifest());

    Map<String, Object> labels = Trees.open(labelled, "metadata", "labels");
    assertThat(drift(desired, store(specimen.with(labelled))).isEmpty()).isTrue();

    labels.put("app", "a");
    assertThat(drift(desired, store(specimen.with(labelled))).isEmpty()).isFalse();
  }

  private Map<String, Object> store(Specimen specimen) {
    return judge.server().apply(specimen, Judge.MANAGER, false).object();
  }

  private Drift drift(Desired desired, Map<String, Object> stored) {
    return judge.start().drift(desired.object(), judge.live(desired, stored));
  }

  private Effect assertDriftAgrees(Desired desired, Map<String, Object> stored) {
    Effect effect = judge.effect(desired, stored);
    Drift drift = drift(desired, stored);
    assertThat(drift.isEmpty())
        .as("%s: %s, against %s", desired.sent(), effect, drift)
        .isEqualTo(effect == Effect.NOTHING);
    return effect;
  }

  /**
   * Whether the specimen exercises the rule: its conditions hold, and the server stores a value
   * other than the one sent.
   */
  private static boolean exercises(
      UpdateRule rule, Site site, Map<String, Object> sent, Map<String, Object> stored) {
    Path path = Path.parse(rule.pattern().toString().replace("[*]", "[0]"));
    return Trees.map(path.parent().valueIn(site.in(sent))).containsKey(path.name())
        && !Objects.equals(path.valueIn(site.in(sent)), path.valueIn(site.in(stored)))
        && (rule.kind() == UpdateRule.Kind.APPENDED
            || new Canonical(Stamps.in(stored, MetadataFilter.gitOps()))
                .holds(
                    rule.when(),
                    Path.ROOT,
                    site.in(stored),
                    ModelShapes.current().of(site.model().type())));
  }
}
