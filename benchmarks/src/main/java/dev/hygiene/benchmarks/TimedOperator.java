package dev.hygiene.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An operator with one owner and its children, in a namespace of its own, whose pass can be timed.
 *
 * <p>A pass takes microseconds and a request milliseconds, so a real status update before each pass
 * would leave too few passes for the JIT. Instead, the server's replies to two real status updates
 * are kept. Before each pass one of them is copied, given the next resourceVersion, and put into
 * the operator's cache, as its informer would do: version 1,000,001 has one ready replica,
 * 1,000,002 has two, and so on.
 */
abstract class TimedOperator implements AutoCloseable {
  /** What has happened since the last pass. */
  enum State {
    IDLE("idle"),
    /** The first workload's controller has updated its status. */
    STATUS_UPDATE("after a status update"),
    /** The operator remembers nothing of the owner or its children, and has new copies of them. */
    RESTART("after a restart");

    private final String text;

    State(String text) {
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /** The operator's client. Its requests are logged. */
  final KubernetesClient client;

  final String namespace;
  private final KubernetesClient admin;
  private final AppSize size;
  private final List<HasMetadata> statusUpdates = new ArrayList<>();
  private Route owner;
  private List<HasMetadata> desired;

  /** Starts above any version that the server gives out during a run. */
  private long lastVersion = 1_000_000;

  TimedOperator(ControlPlane plane, KubernetesClient client, AppSize size) {
    this.client = client;
    this.size = size;
    admin = plane.client();
    namespace = plane.newNamespace();
    owner = admin.resource(Manifests.typedRoute(namespace, "owner", 1)).create();
    desired = size.children(namespace);
  }

  /** Reconciles the owner once. */
  abstract void pass();

  /** Returns the copy of this child that the operator's cache holds. */
  abstract @Nullable HasMetadata cached(HasMetadata child);

  abstract void putInCache(HasMetadata child);

  /** Drops what the library remembers of this object. Plain JOSDK remembers nothing. */
  void forget(HasMetadata object) {}

  /** Completes a desired object that has just been built. This is not timed. */
  void complete(HasMetadata child) {}

  /** Is called once, when the children exist and the caches show them. */
  void onChildrenCreated() {}

  @Override
  public abstract void close();

  final Route owner() {
    return owner;
  }

  /** The desired children for the next pass, in the order of {@link AppSize#children}. */
  final List<HasMetadata> desired() {
    return desired;
  }

  final HasMetadata firstWorkload() {
    return desired.stream().filter(AppSize::isWorkload).findFirst().orElseThrow();
  }

  /** Creates the children, and returns the pass to time. Call it only once. */
  final TimedCall start(State state) {
    buildDesired();
    pass();
    for (int ready = 1; ready <= 2; ready++) {
      statusUpdates.add(OtherWriter.reportStatus(admin, firstWorkload(), ready));
    }
    desired.stream()
        .filter(AppSize::isWorkload)
        .forEach(workload -> OtherWriter.reportStatus(admin, workload, 2));
    // applyChildren has annotated the owner.
    owner = admin.resource(owner).get();
    desired.forEach(this::awaitInCache);
    onChildrenCreated();
    buildDesired();
    pass();

    Runnable change =
        switch (state) {
          case IDLE -> () -> {};
          case STATUS_UPDATE ->
              () -> cacheNextVersionOf(statusUpdates.get((int) (lastVersion % 2)));
          case RESTART -> this::restart;
        };
    return new TimedCall(
        "%s (%s, %s)".formatted(getClass().getSimpleName(), size, state),
        () -> {
          change.run();
          buildDesired();
        },
        this::pass);
  }

  private void buildDesired() {
    desired = size.children(namespace);
    desired.forEach(this::complete);
  }

  /** The new versions defeat whatever might be remembered by version or by object identity. */
  private void restart() {
    forget(owner);
    for (HasMetadata child : desired) {
      HasMetadata stored = requireNonNull(cached(child));
      forget(stored);
      cacheNextVersionOf(stored);
    }
  }

  private void cacheNextVersionOf(HasMetadata stored) {
    HasMetadata copy = client.getKubernetesSerialization().clone(stored);
    String version = Long.toString(++lastVersion);
    copy.getMetadata().setResourceVersion(version);
    putInCache(copy);
    TimedCall.require(isCachedAt(copy, version));
  }

  private void awaitInCache(HasMetadata child) {
    String version = admin.resource(child).get().getMetadata().getResourceVersion();
    long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
    while (!isCachedAt(child, version)) {
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException("No informer shows " + child.getMetadata().getName());
      }
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
  }

  private boolean isCachedAt(HasMetadata child, String version) {
    HasMetadata cached = cached(child);
    return cached != null && version.equals(cached.getMetadata().getResourceVersion());
  }
}
