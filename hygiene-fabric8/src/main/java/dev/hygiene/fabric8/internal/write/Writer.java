package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.ChildLabels;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.DesiredStatus;
import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Removal;
import dev.hygiene.core.internal.plan.StoredReceipt;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.restart.StuckPods;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Spelling;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.internal.cache.Caches;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The way into this package: turns each verb of the public API into an intent for the sender. Safe
 * across threads.
 */
public final class Writer {
  private final Settings settings;
  private final Models models;
  private final Caches caches;
  private final Intents intents;
  private final Sender sender;
  private final UndeclaredFields undeclared;
  private final SecretUids secrets;
  private final UnseenInputs unseen;
  private final StuckRolls stuck;
  private final String receiptKey;

  /** Sends no request. */
  public Writer(Wiring wiring) {
    this.settings = wiring.settings();
    this.models = wiring.models();
    this.caches = wiring.caches();
    this.intents = new Intents(wiring);
    this.sender = new Sender(wiring);
    this.undeclared = new UndeclaredFields(settings, wiring.listeners());
    this.secrets = new SecretUids(wiring);
    this.unseen = new UnseenInputs(wiring);
    this.stuck = new StuckRolls(wiring);
    this.receiptKey = Encoding.annotationOf(StoredReceipt.KEY, settings.options().manager()).name();
  }

  /** What an apply would do. It leaves no receipt, so asking never changes a later answer. */
  public Drift drift(
      HasMetadata object, @Nullable HasMetadata live, @Nullable RestartInputs inputs) {
    ObjectRef ref = Intents.locate(object, live);
    Desired desired = intents.desired(object, ref, completed(inputs, object, ref, false), "");
    if (live == null) {
      Difference all = Difference.at(Path.ROOT, Change.Kind.ADDED);
      return new Drift(
          List.of(settings.options().masksFor(desired).show(all, null)), RestartDecision.NONE);
    }
    Decision decision = sender.preview(call(desired, object, live));
    return decision instanceof Plan plan
        ? new Drift(plan.changes(), plan.restart())
        : new Drift(List.of(), ((Decision.Quiet) decision).pending());
  }

  /**
   * Applies an object.
   *
   * @param owner the user's resource, if the hash names one
   */
  public <T extends HasMetadata> Result<T> apply(
      T object, @Nullable T cached, @Nullable RestartInputs inputs, @Nullable HasMetadata owner) {
    ObjectRef ref = Intents.locate(object, cached);
    Fingerprint key = intents.keyOf(ref);
    if (cached != null && inputs == null && isSettled(object, ref, key, cached)) {
      undeclared.forget(key, false);
      awaitExpiry(key, cached, ApplyContext.PLAIN);
      return sender.unchanged(key, cached);
    }
    Desired desired = intents.desired(object, ref, completed(inputs, object, ref, true), "");
    // A kind without namespaces loses the one that an object states, and with it the key.
    Call<T> call =
        desired.target().ref().namespace().equals(ref.namespace())
            ? call(desired, key, object, cached)
            : call(desired, object, cached);
    return apply(call, desired, termsFor(object, ApplyContext.Recreate.NOW, owner));
  }

  /** Applies an object unless one of its name exists. */
  public <T extends HasMetadata> Optional<Result<T>> applyIfAbsent(
      T object, @Nullable RestartInputs inputs) {
    Desired desired =
        intents.desired(
            object,
            Names.of(object),
            completed(inputs, object, Names.of(object), true),
            Target.UNBORN);
    return Optional.of(
            apply(desired, object, null, termsFor(object, ApplyContext.Recreate.LATER, null)))
        .filter(result -> result.outcome() != Outcome.GONE);
  }

  /** Applies what has been made of an object. */
  public <T extends HasMetadata> Result<T> apply(
      Desired desired, T object, @Nullable T cached, ApplyContext terms) {
    return apply(call(desired, object, cached), desired, terms);
  }

  private <T extends HasMetadata> Result<T> apply(
      Call<T> call, Desired desired, ApplyContext terms) {
    UndeclaredFields.Refused known = undeclared.current(call);
    if (known != null && desired.meaning().equals(known.meaning())) {
      throw new UndeclaredFieldException(
          call.ref().toString(), known.paths(), desired.target().builtIn());
    }
    try {
      Result<T> result = sender.send(call, terms);
      undeclared.forget(call.key(), false);
      if (result.outcome() != Outcome.GONE) {
        followUp(call, result, terms);
      }
      return result;
    } catch (UndeclaredFieldException problem) {
      undeclared.note(call, desired.meaning(), problem);
      throw problem;
    }
  }

  private void followUp(Call<?> call, Result<?> result, ApplyContext terms) {
    if (call.intent().target().isSecret()) {
      secrets.applied(result.resource());
    }
    if (StuckPods.affect(call.ref().apiKind()) && !result.restart().isPending()) {
      stuck.check(result.resource(), terms);
    }
    awaitExpiry(call.key(), result.resource(), terms);
  }

  /**
   * No event tells that a webhook has changed, so an object with a stored receipt is looked at when
   * that expires.
   */
  private void awaitExpiry(Fingerprint key, HasMetadata stored, ApplyContext terms) {
    Duration life =
        Models.annotation(stored, receiptKey) == null ? null : sender.lifeOfReceipt(key);
    if (life != null && !life.isNegative()) {
      terms.lookAgain(settings, stored, life);
    }
  }

  /** The inputs of a workload, with a key for each Secret's digest. */
  public RestartInputs keyed(RestartInputs inputs, HasMetadata workload) {
    return secrets.keyed(
        inputs, workload, intents.withNamespace(Names.of(workload)).namespace(), true);
  }

  /** A hash that was built by hand, with what only the server knows. */
  private @Nullable RestartInputs completed(
      @Nullable RestartInputs inputs, HasMetadata workload, ObjectRef ref, boolean mayAsk) {
    if (inputs == null) {
      return null;
    }
    String namespace = intents.withNamespace(ref).namespace();
    return unseen.checked(
        secrets.keyed(inputs, workload, namespace, mayAsk), workload, namespace, mayAsk);
  }

  /** Applies a status. */
  public <T extends HasMetadata> Result<T> applyStatus(T live, Object status) {
    Target target = intents.existing(live);
    requireNonNull(
        status, () -> target.ref() + ": .status is null. Pass an empty one to clear it.");
    Map<String, Object> body =
        models.parse(models.json(target.ref(), Map.of(DesiredStatus.STATUS, status)));
    ObjectCopy<T> copy = new ObjectCopy<>(live, models);
    DesiredStatus intent = new DesiredStatus(target, body, copy, settings.fieldOptions(live));
    return new StatusWriter(sender, undeclared)
        .write(new Call<>(intent, intents.keyOf(target.ref()), live, copy), intent);
  }

  /** Stores the baseline of a workload that has none. */
  public <T extends HasMetadata> T recordBaseline(T workload, RestartInputs inputs) {
    return edit(
            new MetadataEdit.FirstBaseline(intents.existing(workload), keyed(inputs, workload)),
            workload)
        .orElse(workload);
  }

  /** The object with the finalizer; empty if it is gone or going. */
  public <T extends HasMetadata> Optional<T> addFinalizer(T resource, String finalizer) {
    return edit(new MetadataEdit.Finalizer(intents.existing(resource), finalizer, true), resource)
        .filter(live -> !live.isMarkedForDeletion());
  }

  /** The object without the finalizer; empty if it is gone, or nothing else holds it. */
  public <T extends HasMetadata> Optional<T> removeFinalizer(T resource, String finalizer) {
    Optional<T> edited =
        edit(new MetadataEdit.Finalizer(intents.existing(resource), finalizer, false), resource);
    // Removing the last finalizer deletes the object, and the reply is its last stored state.
    if (edited.isPresent()
        && edited.get().isMarkedForDeletion()
        && edited.get().getFinalizers().stream().allMatch(finalizer::equals)) {
      if (!settings.observeOnly()) {
        forget(resource);
        sender.gone(intents.keyOf(intents.existing(resource).ref()));
      }
      return Optional.empty();
    }
    return edited;
  }

  /** Sets labels or annotations; a null value removes its key. */
  public <T extends HasMetadata> Optional<T> keys(
      T resource, String map, Map<String, @Nullable String> wanted) {
    return edit(new MetadataEdit.Keys(intents.existing(resource), map, wanted), resource);
  }

  /** Deletes an object; false if it is gone or going. */
  public boolean delete(HasMetadata object) {
    return remove(object, "the operator asked for it", null, false).outcome() != Outcome.GONE;
  }

  /**
   * Sends a {@link Removal}. The result has changes if the object was only released by its owner.
   */
  public Result<HasMetadata> remove(
      HasMetadata object, String reason, @Nullable ChildLabels labels, boolean spare) {
    Removal removal = new Removal(intents.existing(object), reason, labels, spare);
    return sender.send(new Call<>(removal, intents.keyOf(removal.target().ref()), object, null));
  }

  /**
   * What the server has under an object's name. It takes no lock, so a {@link Confirmation} may
   * call it.
   */
  public <T extends HasMetadata> @Nullable ObjectCopy<T> peek(T named) {
    return sender.peek(intents.existing(named).ref(), named);
  }

  /** Whether the server would accept this content for desired's object. */
  public boolean isValid(Desired desired, HasMetadata object, Map<String, Object> content) {
    return sender.isValid(call(desired, object, null), content);
  }

  /** The stored object that a copy is of; empty if it is gone. */
  public <T extends HasMetadata> Optional<T> latest(T copy, Lookup.Need need) {
    return sender.look(call(new Lookup(intents.existing(copy), need), copy, copy));
  }

  /** The stored object that has the name of this one; empty if there is none. */
  public <T extends HasMetadata> Optional<T> find(T named, Lookup.Need need) {
    Target target = intents.existing(named);
    return sender.look(
        call(
            new Lookup(new Target(target.ref(), target.shape(), target.builtIn(), ""), need),
            named,
            null));
  }

  /** Whether a cache shows this object, as far as is known. */
  public boolean isCached(ObjectRef ref) {
    return caches.watch(ref.apiKind()) && !sender.isHidden(intents.keyOf(ref));
  }

  /** Whether the step between two versions of an object was a write of ours. */
  public boolean wrote(@Nullable HasMetadata before, HasMetadata after) {
    return sender.wrote(
        intents.keyOf(intents.existing(after).ref()),
        before == null ? null : new ObjectCopy<>(before, models),
        new ObjectCopy<>(after, models));
  }

  /** Whether this version of a ConfigMap or Secret was written for a list of children. */
  public boolean wroteAsListed(HasMetadata after) {
    return sender.wroteAsListed(new ObjectCopy<>(after, models));
  }

  /**
   * Whether two copies are of one version, or apart only by our own edits of metadata and status.
   */
  public boolean onlyEditsBetween(Copy before, Copy after) {
    return sender.onlyEditsBetween(before, after);
  }

  /** Drops all that is remembered of an object. */
  public void forget(HasMetadata object) {
    ObjectRef ref = intents.existing(object).ref();
    sender.forget(ref, intents.keyOf(ref));
    undeclared.forget(intents.keyOf(ref));
    if (settings.ledger() != null) {
      settings.ledger().forget(ref);
    }
  }

  /** The object after an edit; empty if it is gone. */
  public <T extends HasMetadata> Optional<T> edit(MetadataEdit edit, T resource) {
    Result<T> result = sender.send(call(edit, resource, resource));
    return result.outcome() == Outcome.GONE ? Optional.empty() : Optional.of(result.resource());
  }

  private ApplyContext termsFor(
      HasMetadata object, ApplyContext.Recreate ifChosen, @Nullable HasMetadata owner) {
    return new ApplyContext(
        settings.recreated().test(object) ? ifChosen : ApplyContext.Recreate.NEVER,
        Confirmation.NONE,
        owner,
        null);
  }

  /** Most applies find desired and the version as a receipt has them, and need no snapshot. */
  private boolean isSettled(
      HasMetadata object, ObjectRef ref, Fingerprint key, HasMetadata cached) {
    Fingerprint vouched = sender.settled(key, new ObjectCopy<>(cached, models));
    if (vouched == null || !settings.fieldOptions(object).isEmpty()) {
      return false;
    }
    Spelling content = Spelling.begin();
    return models.spell(object, content) && vouched.equals(Desired.spellingOf(content, ref));
  }

  private <T extends HasMetadata> Call<T> call(Intent intent, T object, @Nullable T cached) {
    return call(intent, intents.keyOf(intent.target().ref()), object, cached);
  }

  private <T extends HasMetadata> Call<T> call(
      Intent intent, Fingerprint key, T object, @Nullable T cached) {
    if (cached != null) {
      return new Call<>(intent, key, object, new ObjectCopy<>(cached, models));
    }
    Caches.Found<T> found = caches.find(intent.target().ref(), object);
    return found == null
        ? new Call<>(intent, key, object, null)
        : new Call<>(
            intent, key, object, found.copy(), found.copy() == null ? found.version() : null);
  }
}
