package dev.hygiene.fabric8.listen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.server.Clients;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.MicroTime;
import io.fabric8.kubernetes.api.model.events.v1.Event;
import io.fabric8.kubernetes.api.model.events.v1.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Records restarts, fights, warnings and fields that the server rewrites or cannot store as Events
 * on the object. It needs permission to create {@code events} in the API group {@code
 * events.k8s.io}.
 *
 * <p>An Event's name is derived from its subject, so reporting the same thing again adds no Event,
 * even after a restart of the operator. An object gets at most 25 Events in five minutes.
 *
 * <p>The reasons are {@code Restart}, {@code RestartPending} and {@code FieldRewritten}, of type
 * Normal, and {@code FieldFight}, {@code FieldUndeclared} and {@code OperatorHygiene}, of type
 * Warning. The last is for all other warnings. A restart is recorded on the workload, and not on
 * its owner. A note is cut to the API's limit of 1,024 bytes.
 */
public final class KubernetesEvents implements HygieneListener {
  private static final int MAX_NOTE_BYTES = 1024;
  private static final int MAX_INSTANCE = 128;
  private static final int BURST = 25;
  private static final int REMEMBERED = 10_000;
  private static final Pattern QUALIFIED_NAME =
      Pattern.compile(
          "([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?");
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final KubernetesClient client;
  private final String controller;
  private final Cache<String, Boolean> sent = expiringCache(Duration.ofMinutes(10));
  private final Cache<Fingerprint, AtomicInteger> counts = expiringCache(Duration.ofMinutes(5));

  /**
   * Reports under the controller's name.
   *
   * @param controller a name such as {@code my-operator} or {@code example.com/my-operator}
   */
  public KubernetesEvents(KubernetesClient client, String controller) {
    if (!QUALIFIED_NAME.matcher(controller).matches()) {
      throw new IllegalArgumentException(
          Text.value(controller)
              + " cannot report Events. Use a name like my-operator or example.com/my-operator.");
    }
    this.client = Clients.withoutRetries(client);
    this.controller = controller;
  }

  @Override
  public void restart(HasMetadata workload, RestartDecision decision) {
    String reason = decision.isPending() ? "RestartPending" : "Restart";
    emit(
        workload,
        "Normal",
        reason,
        decision + "@" + workload.getMetadata().getGeneration(),
        decision.toString());
  }

  @Override
  public void fight(HasMetadata object, Fight fight) {
    Set<String> sides = new TreeSet<>(List.of(fight.writer(), fight.rival()));
    emit(object, "Warning", "FieldFight", fight.path() + "@" + sides, fight.toString());
  }

  @Override
  public void rewritten(HasMetadata object, List<Change> changes) {
    String note = "The server stored other values than were sent: " + Text.list(changes, "; ");
    emit(object, "Normal", "FieldRewritten", note, note);
  }

  @Override
  public void undeclared(HasMetadata object, UndeclaredFieldException problem) {
    emit(
        object,
        "Warning",
        "FieldUndeclared",
        problem.paths().toString(),
        String.valueOf(problem.getMessage()));
  }

  @Override
  public void warning(HasMetadata object, String message) {
    emit(object, "Warning", "OperatorHygiene", message, message);
  }

  private void emit(HasMetadata object, String type, String reason, String subject, String note) {
    ObjectRef ref = Names.of(object);
    Fingerprint id =
        ref.key(String.join("\n", object.getMetadata().getUid(), controller, reason, subject));
    // Names of some kinds, such as Roles, hold characters that an Event's name may not.
    String name = ref.kind().toLowerCase(Locale.ROOT) + "." + HexFormat.of().toHexDigits(id.high());
    if (sent.asMap().putIfAbsent(name, true) != null
        || requireNonNull(counts.get(ref.key(""), unused -> new AtomicInteger())).incrementAndGet()
            > BURST) {
      return;
    }
    Event event =
        new EventBuilder()
            .withNewMetadata()
            .withName(name)
            .withNamespace(ref.namespace().isEmpty() ? "default" : ref.namespace())
            .endMetadata()
            .withNewRegarding()
            .withApiVersion(ref.apiVersion())
            .withKind(ref.kind())
            .withNamespace(ref.namespace())
            .withName(ref.name())
            // A Secret's uid is the key of its restart digests, so it must not appear in an Event.
            .withUid(ref.kind().equals("Secret") ? null : object.getMetadata().getUid())
            .endRegarding()
            .withEventTime(new MicroTime(MICROSECONDS.format(Instant.now())))
            .withType(type)
            .withReason(reason)
            .withAction("Reconcile")
            .withNote(truncate(note))
            .withReportingController(controller)
            .withReportingInstance(
                controller.substring(0, Math.min(controller.length(), MAX_INSTANCE)))
            .build();
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      if (e.getCode() != 409) {
        sent.invalidate(name);
        throw e;
      }
    }
  }

  /** Cuts a note to the API's limit, which is in bytes, without splitting a character. */
  private static String truncate(String note) {
    CharBuffer characters = CharBuffer.wrap(note);
    UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(MAX_NOTE_BYTES), true);
    return note.substring(0, characters.position());
  }

  private static <K, V> Cache<K, V> expiringCache(Duration time) {
    return Caffeine.newBuilder().maximumSize(REMEMBERED).expireAfterWrite(time).build();
  }
}
