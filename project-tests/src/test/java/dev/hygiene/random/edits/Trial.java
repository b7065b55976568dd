package dev.hygiene.random.edits;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.error.WriteRefusedException;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plays one pair: the operator applies A, someone may edit by hand, and the operator applies B. */
final class Trial implements HygieneListener {
  /** How the apply of B ended. */
  enum End {
    LANDED,
    REFUSED,
    /** It threw something other than a WriteRefusedException. */
    FAILED,
    /** The server rejects A or B as invalid. */
    SKIPPED
  }

  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

  private final Pair pair;
  private final Server server;
  private final Supplier<HygieneBuilder> operator;
  private final List<String> warnings = new ArrayList<>();
  private final List<Fault> faults = new ArrayList<>();
  private @Nullable HandEdit handEdit;

  Trial(Pair pair, Server server, Supplier<HygieneBuilder> operator) {
    this.pair = pair;
    this.server = server;
    this.operator = operator;
  }

  @Override
  public void warning(HasMetadata object, String message) {
    warnings.add(message);
  }

  void playInto(Report report) {
    End end;
    try {
      end = server.fresh(pair.b()).map(this::play).orElse(End.SKIPPED);
    } catch (KubernetesClientException e) {
      end = failed("a request of the test itself", e);
    }
    server.delete();
    report.add(pair, handEdit, end, faults);
  }

  private End play(Map<String, Object> fresh) {
    Hygiene hygiene = start();
    try {
      hygiene.apply(desired(pair.a()));
    } catch (RuntimeException e) {
      return server.fresh(pair.a()).isEmpty() ? End.SKIPPED : failed("the apply of A", e);
    }
    Map<String, Object> before = editByHand(server.read());
    Judge judge = new Judge(server, pair.b(), fresh, before);
    if (pair.restarts()) {
      hygiene = start();
    }
    try {
      applyB(hygiene, before);
    } catch (WriteRefusedException e) {
      faults.addAll(judge.refused(e, server.read()));
      return End.REFUSED;
    } catch (RuntimeException e) {
      return failed(judge.isAllowed() ? "an allowed edit" : "a forbidden edit", e);
    }
    Map<String, Object> after = server.read();
    faults.addAll(judge.landed(after, handEdit == null ? List.of() : warnings));
    faults.removeIf(fault -> handEdit != null && handEdit.empties(fault.path()));
    if (staysQuiet("a further apply", hygiene, after)) {
      staysQuiet("an apply after a restart", start(), after);
    }
    return End.LANDED;
  }

  private Map<String, Object> editByHand(Map<String, Object> stored) {
    for (HandEdit edit : pair.handEdits()) {
      Map<String, Object> edited = server.edit(stored, edit).orElse(stored);
      if (!version(edited).equals(version(stored))) {
        handEdit = edit;
        return edited;
      }
    }
    return stored;
  }

  private boolean staysQuiet(String what, Hygiene hygiene, Map<String, Object> stored) {
    try {
      applyB(hygiene, stored);
    } catch (RuntimeException e) {
      failed(what, e);
      return false;
    }
    Map<String, Object> again = server.read();
    if (version(again).equals(version(stored))) {
      return true;
    }
    String part = Server.spec(again).equals(Server.spec(stored)) ? "metadata" : "spec";
    faults.add(Fault.of(what + " wrote", "." + part, stored.get(part), again.get(part)));
    return false;
  }

  private End failed(String step, RuntimeException e) {
    String what = step + " threw " + e.getClass().getSimpleName();
    Status status = e instanceof KubernetesClientException failure ? failure.getStatus() : null;
    if (status == null
        || status.getDetails() == null
        || status.getDetails().getCauses().isEmpty()) {
      faults.add(new Fault(what, "", e.toString()));
    } else {
      for (StatusCause cause : status.getDetails().getCauses()) {
        faults.add(
            new Fault(
                what + " " + status.getCode(),
                "." + cause.getField(),
                String.valueOf(cause.getMessage())));
      }
    }
    return End.FAILED;
  }

  private void applyB(Hygiene hygiene, Map<String, Object> stored) {
    if (pair.cached()) {
      hygiene.apply(desired(pair.b()), resource(stored));
    } else {
      hygiene.apply(desired(pair.b()));
    }
  }

  private Hygiene start() {
    return operator.get().listener(this).build();
  }

  private HasMetadata desired(Map<String, Object> spec) {
    return resource(server.manifest(spec));
  }

  private HasMetadata resource(Map<String, Object> tree) {
    String json = Json.write(tree);
    return pair.typed()
        ? SERIALIZATION.<HasMetadata>unmarshal(json)
        : SERIALIZATION.unmarshal(json, GenericKubernetesResource.class);
  }

  private static String version(Map<String, Object> object) {
    return String.valueOf(Trees.get(object, "metadata", "resourceVersion"));
  }
}
