package dev.hygiene.test;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Records the operator's requests and the server's answers. Thread-safe.
 *
 * <p>Requests are reported through {@link #sent} and {@link #answered}. For an operator in this JVM
 * the class does that itself, as an interceptor of the operator's client. For a process, {@link
 * ProcessLauncher} does it from the server's audit events.
 *
 * <p>For example, the operator patches {@code deployments/web}. Before the server acts, {@link
 * #sent} makes the {@link Journal} watch Deployments, so that the change cannot be missed. The
 * request is now pending, and the operator does not count as idle. The answer ends that, and adds a
 * {@link Write} with the status code. Reads are only tallied, to tell whether a process has started
 * and whether it watches or polls.
 */
final class Traffic implements Interceptor {
  // A cancelled request is never answered, so one that is this old no longer counts as pending.
  private static final Duration PENDING_TIMEOUT = Duration.ofSeconds(15);

  // Not counted as writes: leader election renews a Lease for ever, and an access review or token
  // request stores nothing.
  private static final Pattern UNCOUNTED_PATHS =
      Pattern.compile(
          "/apis/(coordination|authentication|authorization)\\.k8s\\.io/.*|/api/v1/.*/serviceaccounts/[^/]+/token");

  /**
   * One write request, and how it ended.
   *
   * @param contentType empty for a process, as is the request's body, since audit events have
   *     neither
   * @param code the HTTP status, or 0 if there was no answer
   */
  record Write(RequestLog.Request request, Address.Target target, String contentType, int code) {
    boolean succeeded() {
      return code / 100 == 2;
    }

    Address address() {
      return target.address();
    }

    boolean isEvent() {
      return address().plural().equals("events")
          && Set.of("", "events.k8s.io").contains(address().group());
    }

    boolean mayBeRetried() {
      return code == 409 || isTransient(code);
    }

    /** Whether it stored something other than an Event. */
    boolean isProgress() {
      return succeeded() && !isEvent();
    }

    /** Whether it succeeded, and was for this object, for its collection or for an unknown name. */
    boolean reached(Address object) {
      return succeeded() && (address().equals(object) || address().equals(object.named("")));
    }
  }

  private record Pending(String id, Instant sent) {}

  private final Journal journal;
  private final List<Write> writes = new ArrayList<>();
  private final List<Pending> pending = new ArrayList<>();
  private final Set<Address> read = new HashSet<>();
  private final Set<Address> watched = new HashSet<>();
  private final Map<Address, Integer> polls = new HashMap<>();
  private final Set<String> failedReads = new HashSet<>();
  private boolean connected;
  private int dryRuns;
  private Instant lastProgress = Instant.MIN;

  Traffic(Journal journal) {
    this.journal = journal;
  }

  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    RequestLog.Request sent = RequestLog.Request.of(request);
    sent(sent.toString(), sent, nameIn(sent), false);
  }

  /**
   * Records a request before the server acts on it.
   *
   * @param id matches the request with its answer
   * @param name the object's name from the body, since the URL of a create has none; empty if
   *     unknown
   * @param watch whether it is a watch, which stays open and so never counts as pending
   */
  void sent(String id, RequestLog.Request request, String name, boolean watch) {
    synchronized (this) {
      connected = true;
      if (!watch) {
        pending.add(new Pending(id, Instant.now()));
      }
      Address.Target.of(request.path())
          .map(Address.Target::address)
          .filter(address -> request.method().equals("GET"))
          .ifPresent(
              address -> {
                read.add(address);
                polls.merge(address, 1, Integer::sum);
                if (watch) {
                  watched.add(address);
                }
              });
    }
    asWrite(request, name, "", 0).ifPresent(this::follow);
  }

  /** Records the answer to a request. Returns the write, if the request counts as one. */
  Optional<Write> answered(
      String id, RequestLog.Request request, String name, String contentType, int code) {
    Optional<Write> write = asWrite(request, name, contentType, code);
    synchronized (this) {
      Optional<Pending> open = pending.stream().filter(one -> one.id().equals(id)).findFirst();
      open.ifPresent(pending::remove);
      write.ifPresent(writes::add);
      if (write.filter(Write::isProgress).isPresent()) {
        open.map(Pending::sent).filter(lastProgress::isBefore).ifPresent(at -> lastProgress = at);
      } else if (request.parameter("dryRun").isPresent() && code / 100 == 2) {
        dryRuns++;
      } else if (request.method().equals("GET")) {
        failedReads.remove(request.path());
        if (isTransient(code)) {
          failedReads.add(request.path());
        }
      }
    }
    return write;
  }

  private void follow(Write write) {
    if (!write.isEvent()) {
      journal.follow(write.target());
    }
  }

  @Override
  public void after(
      HttpRequest request, HttpResponse<?> response, AsyncBody.Consumer<List<ByteBuffer>> body) {
    answered(request, response.code());
  }

  @Override
  public void afterConnectionFailure(HttpRequest request, Throwable failure) {
    answered(request, 0);
  }

  private void answered(HttpRequest http, int code) {
    RequestLog.Request request = RequestLog.Request.of(http);
    String type = http instanceof StandardHttpRequest standard ? standard.getContentType() : null;
    answered(
        request.toString(),
        request,
        nameIn(request),
        requireNonNullElse(type, "application/json"),
        code);
  }

  synchronized List<Write> writes() {
    return List.copyOf(writes);
  }

  /** How many dry runs the server has accepted. */
  synchronized int dryRuns() {
    return dryRuns;
  }

  /**
   * When the operator sent its last write that stored something other than an Event. The time of
   * the answer would not do, since the operator may carry on before its interceptors hear of that.
   */
  synchronized Instant lastProgress() {
    return lastProgress;
  }

  /** Whether a read, or the opening of a watch, has failed in a way that clients retry. */
  synchronized boolean hasFailedRead() {
    return !failedReads.isEmpty();
  }

  synchronized void forgetFailedReads() {
    failedReads.clear();
  }

  synchronized boolean isWaitingForServer() {
    return pending.stream()
        .anyMatch(one -> one.sent().plus(PENDING_TIMEOUT).isAfter(Instant.now()));
  }

  /** Whether the current instance of the operator has sent any request. */
  synchronized boolean hasConnected() {
    return connected;
  }

  /** Whether the current instance has read or watched a matching address. */
  synchronized boolean hasRead(Predicate<Address> wanted) {
    return read.stream().anyMatch(wanted);
  }

  synchronized boolean watches(Predicate<Address> wanted) {
    return watched.stream().anyMatch(wanted);
  }

  /** The highest number of reads of any one matching address since {@link #forgetPolls}. */
  synchronized int polls(Predicate<Address> wanted) {
    return polls.entrySet().stream()
        .filter(poll -> wanted.test(poll.getKey()))
        .mapToInt(Map.Entry::getValue)
        .max()
        .orElse(0);
  }

  synchronized void forgetPolls() {
    polls.clear();
  }

  synchronized void operatorStopped() {
    pending.clear();
    failedReads.clear();
    read.clear();
    watched.clear();
    polls.clear();
    connected = false;
  }

  private static boolean isTransient(int code) {
    return code == 0 || code == 429 || code >= 500;
  }

  private static Optional<Write> asWrite(
      RequestLog.Request request, String name, String contentType, int code) {
    if (!request.isWrite() || UNCOUNTED_PATHS.matcher(request.path()).matches()) {
      return Optional.empty();
    }
    return Address.Target.of(request.path())
        .map(target -> target.address().name().isEmpty() ? target.named(name) : target)
        .map(target -> new Write(request, target, contentType, code));
  }

  private static String nameIn(RequestLog.Request request) {
    try {
      return Objects.toString(Trees.get(Json.readObject(request.body()), "metadata", "name"), "");
    } catch (IllegalArgumentException notJson) {
      return "";
    }
  }
}
