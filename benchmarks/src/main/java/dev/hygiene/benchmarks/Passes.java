package dev.hygiene.benchmarks;

import static dev.hygiene.benchmarks.TimedCall.require;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hygiene.benchmarks.InformerOperator.ApplyChildren;
import dev.hygiene.benchmarks.InformerOperator.ApplyWithHash;
import dev.hygiene.benchmarks.InformerOperator.JosdkMatcher;
import dev.hygiene.benchmarks.TimedOperator.State;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.dto.CodeDefault;
import dev.hygiene.fabric8.dto.DefaultOmittingSerializer;
import dev.hygiene.fabric8.watch.UpdateFilter;
import dev.hygiene.josdk.JosdkHygiene;
import dev.hygiene.josdk.MeaningfulUpdates;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Times each call that the manual recommends beside a peer: the code that an operator on plain
 * JOSDK runs for the same job. Nothing has changed that needs a write, and a write fails the run.
 *
 * <p>On both sides the desired objects and statuses are built anew for each call, before the clock
 * starts. So neither side can recognise an object by its identity, and fabric8's builders, which
 * would cost both the same, are not timed.
 */
final class Passes implements AutoCloseable {
  private static final Duration TURN = Duration.ofMillis(80);
  private static final double IDLE_TARGET = 3;

  /**
   * One line of the table.
   *
   * @param target the least multiple of the peer's speed; null if there is no target
   */
  private record Row(String name, @Nullable Double target, TimedCall peer, TimedCall ours) {}

  private interface OperatorFactory {
    TimedOperator create(ControlPlane plane, KubernetesClient client, AppSize size);
  }

  record Upstreams(List<Upstream> upstreams) {}

  record Upstream(
      String service,
      @CodeDefault("/") String path,
      @CodeDefault("8080") Integer port,
      @CodeDefault("false") Boolean tls) {}

  private final ControlPlane plane;
  private final KubernetesClient client;
  private final Pattern selection;
  private final List<Row> rows = new ArrayList<>();
  private final List<Runnable> cleanUps = new ArrayList<>();

  private Passes(ControlPlane plane, KubernetesClient client, Pattern selection) {
    this.plane = plane;
    this.client = client;
    this.selection = selection;
  }

  /** Times the rows in whose names, such as "applyChildren, large, idle", the pattern is found. */
  static void run(Targets targets, Pattern selection) {
    RequestLog log = new RequestLog();
    try (ControlPlane plane = ControlPlane.start();
        KubernetesClient client = plane.newClient(log);
        Passes passes = new Passes(plane, client, selection)) {
      Route.install(plane);
      passes.addRows();
      passes.measure(log, targets);
    }
  }

  @Override
  public void close() {
    cleanUps.forEach(Runnable::run);
  }

  private void addRows() {
    addPasses("applyChildren", JosdkMatcher::new, ApplyChildren::new);
    addPasses("apply with a hash", JosdkMatcher::new, ApplyWithHash::new);
    addPasses("dependents", DependentsOperator::plain, DependentsOperator::hygienic);
    addWithoutTarget("Hygiene.applyStatus", this::compareStatus, this::applyStatus);
    addWithoutTarget("JosdkHygiene.applyStatus", this::compareStatus, this::applyStatusOnJosdk);
    addWithoutTarget("MeaningfulUpdates", this::reconcileForEvent, this::meaningfulUpdates);
    addWithoutTarget("ownersToWake", this::reconcileForEvent, this::ownersToWake);
    addWithoutTarget("DefaultOmittingSerializer", Passes::jackson, Passes::serializer);
  }

  private void addPasses(String call, OperatorFactory peer, OperatorFactory ours) {
    for (AppSize size : AppSize.values()) {
      for (State state : State.values()) {
        add(
            "%s, %s, %s".formatted(call, size, state),
            state == State.IDLE ? IDLE_TARGET : 1,
            () -> closeLater(peer.create(plane, client, size)).start(state),
            () -> closeLater(ours.create(plane, client, size)).start(state));
      }
    }
  }

  private void addWithoutTarget(
      String call, Function<AppSize, TimedCall> peer, Function<AppSize, TimedCall> ours) {
    for (AppSize size : AppSize.values()) {
      add(call + ", " + size, null, () -> peer.apply(size), () -> ours.apply(size));
    }
  }

  private void add(
      String name, @Nullable Double target, Supplier<TimedCall> peer, Supplier<TimedCall> ours) {
    if (selection.matcher(name).find()) {
      rows.add(new Row(name, target, peer.get(), ours.get()));
    }
  }

  private void measure(RequestLog log, Targets targets) {
    if (rows.isEmpty()) {
      throw new IllegalArgumentException("No row's name matches " + selection + ".");
    }
    Map<TimedCall, Rounds.Cost> costs =
        Rounds.time(
            rows.stream().flatMap(row -> Stream.of(row.peer(), row.ours())).toList(), TURN, log);
    System.out.println();
    System.out.println(
        "| Call | Peer, us | Hygiene, us | Reads | Times the peer's speed | Target |");
    System.out.println("|---|--:|--:|--:|--:|--:|");
    for (Row row : rows) {
      Rounds.Cost peer = requireNonNull(costs.get(row.peer()));
      Rounds.Cost ours = requireNonNull(costs.get(row.ours()));
      double ratio = peer.micros() / ours.micros();
      System.out.printf(
          "| %s | %,.2f | %,.2f | %.0f | %.2f | %s |%n",
          row.name(),
          peer.micros(),
          ours.micros(),
          ours.reads(),
          ratio,
          row.target() == null ? "none" : "%.0f".formatted(row.target()));
      if (row.target() != null) {
        targets.atLeast("times JOSDK's speed, " + row.name(), ratio, row.target());
      }
    }
  }

  /**
   * The peer of {@code applyStatus} is {@code status.equals(primary.getStatus())} on records, which
   * a careful author writes before {@code UpdateControl.patchStatus}. JOSDK 5.2.3 itself makes no
   * such comparison, and would send a request each time.
   */
  private TimedCall compareStatus(AppSize size) {
    return statusCall(
        "equals",
        size,
        routeWithStatus(size),
        (live, status) -> require(status.equals(live.getStatus())));
  }

  private TimedCall applyStatus(AppSize size) {
    Hygiene hygiene = Hygiene.create(client, Manifests.MANAGER);
    return statusCall(
        "Hygiene.applyStatus",
        size,
        routeWithStatus(size),
        (live, status) ->
            require(hygiene.applyStatus(live, status).outcome() == Outcome.UNCHANGED));
  }

  private TimedCall applyStatusOnJosdk(AppSize size) {
    Route route = routeWithStatus(size);
    JosdkController controller =
        new JosdkController(
            client,
            route.getMetadata().getNamespace(),
            context -> List.of(JosdkHygiene.eventSource(context)));
    cleanUps.add(controller::close);
    return statusCall(
        "JosdkHygiene.applyStatus",
        size,
        route,
        (live, status) -> JosdkHygiene.applyStatus(controller.newContext(live), status));
  }

  private static TimedCall statusCall(
      String name, AppSize size, Route live, BiConsumer<Route, Route.Status> call) {
    AtomicReference<Route.Status> status = new AtomicReference<>();
    return new TimedCall(
        name,
        () -> status.set(status(size)),
        () -> call.accept(live, requireNonNull(status.get())));
  }

  private Route routeWithStatus(AppSize size) {
    Route created = client.resource(Manifests.typedRoute(plane.newNamespace(), "web", 1)).create();
    return Hygiene.create(client, Manifests.MANAGER).applyStatus(created, status(size)).resource();
  }

  private static Route.Status status(AppSize size) {
    return new Route.Status(1, Manifests.backends(size.listItems));
  }

  /** The peer of a wake-up filter: JOSDK lets the event through, and the dependents run. */
  private TimedCall reconcileForEvent(AppSize size) {
    return closeLater(DependentsOperator.plain(plane, client, size)).start(State.IDLE);
  }

  private TimedCall meaningfulUpdates(AppSize size) {
    var filter = new MeaningfulUpdates<HasMetadata>(UpdateFilter.create());
    return dropEvent(
        "MeaningfulUpdates",
        closeLater(new ApplyChildren(plane, client, size)),
        (before, after) -> filter.accept(after, before));
  }

  private TimedCall ownersToWake(AppSize size) {
    ApplyChildren operator = closeLater(new ApplyChildren(plane, client, size));
    return dropEvent(
        "ownersToWake",
        operator,
        (before, after) -> !operator.hygiene.ownersToWake(before, after).isEmpty());
  }

  /** The event to drop is Argo CD adding its tracking annotation to a workload. */
  private TimedCall dropEvent(
      String name, TimedOperator operator, BiPredicate<HasMetadata, HasMetadata> wakes) {
    operator.start(State.IDLE);
    HasMetadata before = requireNonNull(operator.cached(operator.firstWorkload()));
    HasMetadata after =
        OtherWriter.patch(
            plane.client(),
            before,
            Map.of(
                "metadata", Map.of("annotations", Map.of("argocd.argoproj.io/tracking-id", "a"))));
    HasMetadata scaled =
        OtherWriter.patch(plane.client(), after, Map.of("spec", Map.of("replicas", 7)));
    require(wakes.test(after, scaled));

    var serialization = client.getKubernetesSerialization();
    HasMetadata[] event = new HasMetadata[2];
    return new TimedCall(
        name,
        () -> {
          event[0] = serialization.clone(before);
          event[1] = serialization.clone(after);
        },
        () -> require(!wakes.test(event[0], event[1])));
  }

  /** The peer of the serializer. It writes the defaults too. */
  private static TimedCall jackson(AppSize size) {
    ObjectMapper mapper = new ObjectMapper();
    Upstreams dto = dto(size);
    return new TimedCall(
        "Jackson",
        () -> {
          try {
            require(!mapper.writeValueAsString(dto).isEmpty());
          } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static TimedCall serializer(AppSize size) {
    DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();
    Upstreams dto = dto(size);
    require(!serializer.toJson(dto).contains("8080"));
    return new TimedCall(
        "DefaultOmittingSerializer", () -> require(!serializer.toJson(dto).isEmpty()));
  }

  /** Two of each item's four values are defaults. */
  private static Upstreams dto(AppSize size) {
    return new Upstreams(
        IntStream.range(0, size.listItems)
            .mapToObj(i -> new Upstream("service-" + i, "/api/" + i, 8080, false))
            .toList());
  }

  private <T extends TimedOperator> T closeLater(T operator) {
    cleanUps.add(operator::close);
    return operator;
  }
}
