package dev.hygiene.benchmarks;

import static dev.hygiene.benchmarks.TimedCall.require;
import static java.util.Objects.requireNonNull;

import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * Times the decision that one object needs no write: JOSDK's matcher, and {@code apply} with and
 * without a receipt. A receipt is the library's memory that a version of the object already matches
 * the desired state.
 */
final class Speed {
  /** Ten times the size may cost this much more for each item. A quadratic cost would give 10. */
  static final double LINEAR = 2;

  private static final List<Integer> SIZES = List.of(100, 1_000, 10_000);

  /** The largest size at which JOSDK's speed is a target. A custom resource then has 80 kB. */
  private static final int LARGEST_REALISTIC_SIZE = 1_000;

  private enum Matcher {
    JOSDK("JOSDK"),
    WITH_RECEIPT("with a receipt"),
    WITHOUT_RECEIPT("without a receipt");

    private final String text;

    Matcher(String text) {
      this.text = text;
    }

    BiPredicate<HasMetadata, HasMetadata> of(StoredObject object) {
      return switch (this) {
        case JOSDK -> object::josdk;
        case WITH_RECEIPT -> object::withReceipt;
        case WITHOUT_RECEIPT -> object::withoutReceipt;
      };
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private static final List<Matcher> OURS = List.of(Matcher.WITH_RECEIPT, Matcher.WITHOUT_RECEIPT);

  private record Case(ObjectType type, int items, Matcher matcher) {
    @Override
    public String toString() {
      return "%s of %,d items, %s".formatted(type, items, matcher);
    }
  }

  private final Map<Case, Rounds.Cost> costs = new LinkedHashMap<>();

  private Speed(Function<ObjectType, List<Integer>> sizes, Duration turn) {
    RequestLog log = new RequestLog();
    try (ControlPlane plane = ControlPlane.start();
        KubernetesClient client = plane.newClient(log)) {
      Map<Case, TimedCall> calls = new LinkedHashMap<>();
      for (ObjectType type : ObjectType.values()) {
        for (int items : sizes.apply(type)) {
          StoredObject object = new StoredObject(client, type.desired(plane, items));
          for (Matcher matcher : Matcher.values()) {
            Case timed = new Case(type, items, matcher);
            BiPredicate<HasMetadata, HasMetadata> matches = matcher.of(object);
            calls.put(
                timed,
                new TimedCall(
                    timed.toString(), () -> require(matches.test(object.desired, object.live))));
          }
        }
      }
      Map<TimedCall, Rounds.Cost> measured =
          Rounds.time(new ArrayList<>(calls.values()), turn, log);
      calls.forEach((timed, call) -> costs.put(timed, requireNonNull(measured.get(call))));
    }
    System.out.printf(
        "%n| Object | us | kB allocated | Times JOSDK's speed |%n|---|--:|--:|--:|%n");
    costs.forEach(
        (timed, cost) ->
            System.out.printf(
                "| %s | %,.1f | %,.1f | %.1f |%n",
                timed, cost.micros(), cost.bytes() / 1e3, timesJosdk(timed)));
  }

  /** The benchmark "speed": objects of an everyday size. */
  static void compare(Targets targets) {
    Speed speed = new Speed(type -> List.of(type.usualItems), Duration.ofMillis(600));
    for (ObjectType type : ObjectType.values()) {
      for (Matcher matcher : OURS) {
        double target = targetOf(type, matcher);
        if (target > 0) {
          speed.requireSpeed(targets, new Case(type, type.usualItems, matcher), target);
        }
      }
    }
    ObjectType type = ObjectType.DEPLOYMENT;
    double josdkBytes = speed.cost(new Case(type, type.usualItems, Matcher.JOSDK)).bytes();
    for (Matcher matcher : OURS) {
      Case timed = new Case(type, type.usualItems, matcher);
      targets.under(
          "share of JOSDK's allocation, " + timed, speed.cost(timed).bytes() / josdkBytes, 1);
    }
  }

  /** The benchmark "growth": the time must grow no faster than the length of the object's list. */
  static void grow(Targets targets) {
    Speed speed = new Speed(type -> SIZES, Duration.ofMillis(100));
    for (ObjectType type : ObjectType.values()) {
      for (Matcher matcher : OURS) {
        for (int size : SIZES.subList(1, SIZES.size())) {
          Case timed = new Case(type, size, matcher);
          Case tenth = new Case(type, size / 10, matcher);
          targets.atMost(
              "time for each item against a tenth of the size, " + timed,
              speed.cost(timed).micros() / speed.cost(tenth).micros() / 10,
              LINEAR);
        }
        if (targetOf(type, matcher) > 0) {
          speed.requireSpeed(targets, new Case(type, LARGEST_REALISTIC_SIZE, matcher), 1);
        }
      }
    }
  }

  /** The least multiple of JOSDK's speed for an everyday object; 0 if there is no target. */
  private static double targetOf(ObjectType type, Matcher matcher) {
    boolean receipt = matcher == Matcher.WITH_RECEIPT;
    return switch (type) {
      case DEPLOYMENT -> receipt ? 8 : 2;
      case GENERIC, GENERATED_MODEL -> receipt ? 4 : 1.5;
      case OWN_CLASS -> receipt ? 1.5 : 0;
    };
  }

  private void requireSpeed(Targets targets, Case timed, double timesJosdk) {
    targets.atLeast("times JOSDK's speed, " + timed, timesJosdk(timed), timesJosdk);
  }

  private double timesJosdk(Case timed) {
    return cost(new Case(timed.type(), timed.items(), Matcher.JOSDK)).micros()
        / cost(timed).micros();
  }

  private Rounds.Cost cost(Case timed) {
    return requireNonNull(costs.get(timed));
  }
}
