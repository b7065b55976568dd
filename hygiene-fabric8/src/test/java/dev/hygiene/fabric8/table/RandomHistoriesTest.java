package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.table.Judge.Desired;
import dev.hygiene.fabric8.table.Judge.Effect;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsCoverage;
import org.jspecify.annotations.Nullable;

/**
 * Runs random sequences of edits by the author and by other writers. After each edit, {@code drift}
 * must report any change that the server would make, and one apply must leave nothing more to send.
 */
class RandomHistoriesTest {
  private static final String EDITS = "_edits";
  private static final AtomicInteger NAMES = new AtomicInteger();

  private static Judge judge;
  private static List<Specimen> kinds;

  enum Actor {
    AUTHOR,
    /** Another manager, which applies its own manifest by force. */
    APPLIER,
    /** Another manager, which updates the stored object. */
    UPDATER,
    /** A copy of our operator, which applies under our name. */
    OTHER_REPLICA
  }

  /** Sets a path, or removes it if the value is null. The operator may not reconcile after each. */
  record Step(Actor actor, String path, @Nullable Object value, boolean reconciles) {}

  record History(Specimen start, boolean typed, List<Step> steps) {}

  @BeforeContainer
  static void start() {
    // A controller would write between our requests. Tests that need one start their own plane.
    ControlPlane plane = ControlPlane.shared();
    plane.installCrd(
        plane
            .client()
            .getKubernetesSerialization()
            .unmarshal(
                Widget.class.getResourceAsStream("widget-crd.yaml"),
                CustomResourceDefinition.class));
    judge = new Judge(plane);
    kinds = Specimen.read("edits", plane.newNamespace());
  }

  @AfterContainer
  static void stop() {
    judge.close();
  }

  @Property(seed = "20251225", tries = 70, edgeCases = EdgeCasesMode.NONE)
  void driftMissesNoChangeAndApplyConvergesAfterRandomEdits(@ForAll("histories") History history) {
    Map<String, Object> first = Trees.copyMap(history.start().manifest());
    first.remove(EDITS);
    Trees.open(first, "metadata").put("name", "history-" + NAMES.incrementAndGet());
    Specimen ours = history.start().with(first);
    Specimen theirs = ours;
    Hygiene running = judge.start();
    judge.assertConverges(running, judge.desired(ours, history.typed()), null);

    for (Step step : history.steps()) {
      Specimen before = ours;
      switch (step.actor()) {
        case AUTHOR -> ours = edit(ours, step);
        case APPLIER -> {
          theirs = edit(theirs, step);
          judge.server().apply(theirs, "applier", false);
        }
        case UPDATER -> {
          Specimen stored = ours.with(judge.server().get(ours).object());
          judge.server().put(edit(stored, step), "?fieldManager=updater");
        }
        case OTHER_REPLICA -> judge.server().apply(edit(ours, step), Judge.MANAGER, false);
      }
      if (reconcile(running, judge.desired(ours, history.typed()), step) == Effect.REFUSAL) {
        ours = before;
      }
    }
  }

  private static Effect reconcile(Hygiene running, Desired desired, Step step) {
    Map<String, Object> stored = judge.server().get(desired.sent()).object();
    HasMetadata live = judge.live(desired, stored);
    Effect effect = judge.effect(desired, stored);
    Statistics.label("the server's verdict")
        .collect(effect)
        .coverage(RandomHistoriesTest::isVaried);

    boolean freshIsQuiet = judge.start().drift(desired.object(), live).isEmpty();
    boolean runningIsQuiet = running.drift(desired.object(), live).isEmpty();
    if (effect == Effect.VALUES) {
      String state =
          step
              + "\ndesired "
              + Json.write(desired.sent().manifest())
              + "\nlive "
              + Json.write(stored);
      assertThat(freshIsQuiet).as("missed without a receipt, after %s", state).isFalse();
      assertThat(runningIsQuiet).as("missed with a receipt, after %s", state).isFalse();
    }
    if (step.reconciles() && effect != Effect.REFUSAL) {
      judge.assertConverges(running, desired, live);
    }
    return effect;
  }

  private static void isVaried(StatisticsCoverage coverage) {
    coverage.check(Effect.VALUES).percentage(share -> share > 20);
    coverage.check(Effect.NOTHING).percentage(share -> share > 10);
  }

  @Provide
  Arbitrary<History> histories() {
    return Arbitraries.of(kinds).flatMap(RandomHistoriesTest::historiesOf);
  }

  // Each history uses only a few paths, so that different writers often edit the same field.
  private static Arbitrary<History> historiesOf(Specimen kind) {
    Map<String, Object> edits = Trees.map(kind.manifest().get(EDITS));
    Arbitrary<List<Step>> steps =
        Arbitraries.subsetOf(edits.keySet())
            .ofMinSize(1)
            .ofMaxSize(3)
            .flatMap(
                paths ->
                    Arbitraries.of(paths)
                        .flatMap(path -> stepsAt(path, Trees.list(edits.get(path))))
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(12)
                        .withSizeDistribution(RandomDistribution.uniform()));
    return Combinators.combine(Arbitraries.of(false, true), steps)
        .as((typed, list) -> new History(kind, typed, list));
  }

  private static Arbitrary<Step> stepsAt(String path, List<Object> values) {
    return Combinators.combine(
            Arbitraries.frequency(
                Tuple.of(5, Actor.AUTHOR),
                Tuple.of(2, Actor.APPLIER),
                Tuple.of(2, Actor.UPDATER),
                Tuple.of(1, Actor.OTHER_REPLICA)),
            Arbitraries.of(values).injectNull(0.25),
            Arbitraries.frequency(Tuple.of(3, true), Tuple.of(1, false)))
        .as((actor, value, reconciles) -> new Step(actor, path, value, reconciles));
  }

  private static Specimen edit(Specimen specimen, Step step) {
    List<Object> path =
        Stream.of(step.path().split("/", -1))
            .<Object>map(name -> name.matches("\\d+") ? Integer.valueOf(name) : name)
            .toList();
    Site holder = new Site(new Model(Object.class), path.subList(0, path.size() - 1));
    String field = (String) path.get(path.size() - 1);
    // An earlier edit may have removed the field's parent.
    return holder.in(specimen.manifest()).isEmpty()
        ? specimen
        : specimen.with(holder.with(specimen.manifest(), field, step.value()));
  }
}
