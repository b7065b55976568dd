package dev.hygiene.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.plan.Predecessors;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.stored.OwnKeys;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.error.FieldConflictException;
import dev.hygiene.fabric8.internal.external.Provider;
import dev.hygiene.fabric8.internal.live.InformerCache;
import dev.hygiene.fabric8.internal.model.Patterns;
import dev.hygiene.fabric8.internal.send.Settings;
import dev.hygiene.fabric8.internal.send.Wiring;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import dev.hygiene.fabric8.watch.ObjectCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The options of a {@link Hygiene}. Each is checked when it is given. */
public final class HygieneBuilder {
  private static final int MAX_MANAGER_BYTES = 128;
  private static final Pattern PRINTABLE = Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{P}\\p{S} ]+");

  private final KubernetesClient client;
  private final String manager;
  private final Set<String> adoptFrom = new HashSet<>();
  private final Set<String> adoptDesiredFrom = new HashSet<>();
  private final List<Settings.Rule> rules = new ArrayList<>();
  private final List<Path> masks = new ArrayList<>();
  private final List<HygieneListener> listeners = new ArrayList<>();
  private final List<ObjectCache> caches = new ArrayList<>();
  private final List<RollPolicy> policies = new ArrayList<>();
  private final Map<String, Provider> providers = new HashMap<>();
  private Predicate<HasMetadata> recreated = object -> false;
  private Predicate<HasMetadata> alsoPruned = object -> false;
  private Predicate<HasMetadata> stuckPodsDeleted = object -> false;
  private MetadataFilter filter = MetadataFilter.gitOps();
  private String controller;
  private boolean force = true;
  private int maxReceipts = 100_000;
  private @Nullable BiConsumer<HasMetadata, Duration> requeue;
  private InstantSource clock = InstantSource.system();
  private @Nullable Preview preview;

  HygieneBuilder(KubernetesClient client, String manager) {
    this.client = requireNonNull(client, "client");
    this.manager = checked(manager);
    this.controller = manager;
  }

  /**
   * Takes live objects from this informer, once it is running, for calls that are given no cached
   * copy. Call it once for each informer. It adds an index to the informer, and leaves starting and
   * stopping it to you.
   *
   * <p>With informers for all kinds of children, an idle reconcile sends no request. An informer is
   * used only while its watch is open, and an informer of {@code GenericKubernetesResource} only
   * after it has seen an object.
   *
   * <p>It may have a label selector. An object that the selector hides is read from the server in
   * each reconcile, and a ConfigMap or Secret that seems to be missing is looked up once a minute.
   */
  public HygieneBuilder cache(SharedIndexInformer<? extends HasMetadata> informer) {
    return cache(InformerCache.of(requireNonNull(informer, "informer")));
  }

  /** As {@link #cache(SharedIndexInformer)}, for another sort of cache. */
  public HygieneBuilder cache(ObjectCache cache) {
    caches.add(requireNonNull(cache, "cache"));
    return this;
  }

  /**
   * <b>Deletes and re-creates</b> the desired objects that the predicate accepts, when the server
   * refuses an update as immutable. A dry run validates the replacement first, and the replacement
   * keeps the fields that others have written. A StatefulSet's pods and claims stay. An object that
   * holds or owns data is replaced only if {@link #alsoPrune} accepts it too.
   *
   * <p>The outcome is {@code CREATED}, and {@link ApplyResult#recreatedFor} names the fields. It is
   * {@code HELD_BACK} if the old object is not gone within five seconds, or if the replacement
   * would restart pods while restarts are paused.
   *
   * <ul>
   *   <li>An object that this field manager has neither written nor {@linkplain #adoptDesiredFrom
   *       taken over} is never replaced.
   *   <li>In {@link Hygiene#applyChildren}, replacements come after all other writes, and only if
   *       none has failed.
   *   <li>A new StatefulSet adopts the pods that its selector matches. If a claim template has
   *       grown, the existing claims are resized. A warning names any that the server refuses to
   *       resize.
   *   <li>If the replacement inherits values, such as an autoscaler's replicas, the old object is
   *       saved in a Secret named {@code hygiene-successor-...} until the new one exists, so that a
   *       crash loses nothing. If that Secret cannot be written, the edit is refused.
   * </ul>
   *
   * <p><b>Anyone who may create Secrets in the namespace could forge that Secret,</b> and so set
   * fields of the new object. Accept only objects that such users may edit anyway.
   */
  public HygieneBuilder recreateIfImmutable(Predicate<HasMetadata> objects) {
    recreated = recreated.or(objects);
    return this;
  }

  /**
   * Lets the library <b>delete volume claims, volumes, namespaces and CRDs</b> whose stored form
   * the predicate accepts: by pruning them, by pruning their owner, or by replacing them. An
   * existing one that is listed as a child then gets an owner reference too. Accepting a
   * StatefulSet or a custom resource allows the deletion of all the data that it owns.
   *
   * <p>Without this option, the library deletes no such object, not even through {@link
   * ChildOption#cleanedUpByFinalizer}. But one that it creates gets an owner reference like any
   * child, so Kubernetes deletes it with its owner. Use {@link ChildOption#retained} to prevent
   * that.
   *
   * <p>To see whether a StatefulSet or custom resource owns data, the operator needs {@code list}
   * on volume claims. Without that permission, one that might own data is kept, with a warning.
   */
  public HygieneBuilder alsoPrune(Predicate<HasMetadata> objects) {
    alsoPruned = alsoPruned.or(objects);
    return this;
  }

  /** Which labels and annotations are stamps; {@link MetadataFilter#gitOps} by default. */
  public HygieneBuilder filter(MetadataFilter filter) {
    this.filter = requireNonNull(filter, "filter");
    return this;
  }

  /**
   * Takes over the fields that desired sets from these earlier field managers, so that leaving one
   * out of desired later really removes it. Their other fields stay theirs, so nothing is removed,
   * not even the data of an application that writes under the same name. This also covers objects
   * that have no managedFields.
   *
   * <p>The takeover is one patch of managedFields, and rolls no pod. {@link
   * ApplyResult#adoptedFrom} names the managers. {@link Hygiene#applyStatus} takes over status
   * fields in the same way, and a condition in a keyed list when you first change it.
   *
   * <p>A field that the earlier version wrote, and that desired has already stopped setting, is not
   * taken over and so stays. To remove it, keep it in desired for one release, or use {@link
   * #adoptFrom}.
   *
   * <p>An object without managedFields that also lacks desired's controller reference is refused as
   * someone else's. To accept such objects, also name {@code before-first-apply}, the manager under
   * which the server lists their fields.
   */
  public HygieneBuilder adoptDesiredFrom(String... managers) {
    Arrays.stream(managers).map(HygieneBuilder::checked).forEach(adoptDesiredFrom::add);
    return this;
  }

  /**
   * Takes over all the fields of earlier managers. <b>Whatever they wrote and desired lacks is
   * removed</b>, with a warning that names it. This includes the status. Every fabric8 program
   * writes as {@code fabric8-kubernetes-client} by default, so for that name use {@link
   * #adoptDesiredFrom}.
   *
   * <p>Use it for a name that only your operator has ever used, and read a {@link Preview} first.
   * It happens once for each object: after your first apply, a manager's fields are taken only if
   * it still shares one with you. So a program that later adds its own fields under that name keeps
   * them.
   *
   * <p>Finalizers and owner references stay. To avoid a needless roll, a pod template also keeps
   * directives such as {@code restartedAt}, and an {@code imagePullPolicy} that the server may have
   * derived from an earlier image. Removing any other field from it rolls the pods.
   */
  public HygieneBuilder adoptFrom(String... managers) {
    Arrays.stream(managers).map(HygieneBuilder::checked).forEach(adoptFrom::add);
    return this;
  }

  /**
   * Leaves fields to other writers, such as {@code .spec.replicas} to an autoscaler, so that the
   * two do not fight. Your value is written once, when the field's parent is created. Adding this
   * option for a field that you have written before does not reset it.
   *
   * <p>After that the stored value stays, even if desired stops setting the field. A pattern also
   * covers everything beneath its path. In a Secret, {@code .data.password} and {@code
   * .stringData.password} name the same key.
   *
   * @param paths patterns, as {@link FieldPath} reads them
   */
  public HygieneBuilder leaveToOthers(String... paths) {
    return leaveToOthers(object -> true, paths);
  }

  /** As {@link #leaveToOthers(String...)}, for those desired objects that the predicate accepts. */
  public HygieneBuilder leaveToOthers(Predicate<HasMetadata> objects, String... paths) {
    return add(Settings.Option.LEAVE_TO_OTHERS, objects, paths);
  }

  /**
   * Keeps the stored order of these lists, so that one built from a hash map, or sorted by a
   * webhook, causes no write and no roll. An order that changes what {@code $(NAME)} refers to is
   * still written.
   *
   * <p>Name the list itself, as in {@code .spec.template.spec.containers[*].env}. Do not use this
   * for a list whose order matters, such as {@code args}, {@code envFrom} or {@code
   * initContainers}: a real change to that order would never be written.
   *
   * @param paths patterns, as {@link FieldPath} reads them
   */
  public HygieneBuilder ignoreOrder(String... paths) {
    return ignoreOrder(object -> true, paths);
  }

  /** As {@link #ignoreOrder(String...)}, for those desired objects that the predicate accepts. */
  public HygieneBuilder ignoreOrder(Predicate<HasMetadata> objects, String... paths) {
    return add(Settings.Option.IGNORE_ORDER, objects, paths);
  }

  /**
   * Keeps the items that other writers add to these atomic lists, which an apply would otherwise
   * replace as a whole. One example is a ServiceAccount's {@code .imagePullSecrets}. An annotation
   * on the object records which items are ours.
   *
   * <p>Name the list itself, and not its items. This option does not apply to a status.
   *
   * <ul>
   *   <li>Another writer's item that equals one of yours counts as yours, and is removed when you
   *       drop it.
   *   <li>In a pod template, so do the last ten items that you dropped, because {@code kubectl
   *       rollout undo} can bring them back.
   *   <li>If someone removes the annotation, the items that you no longer want at that time stay in
   *       the list.
   * </ul>
   *
   * @param paths patterns, as {@link FieldPath} reads them
   */
  public HygieneBuilder shareList(String... paths) {
    return shareList(object -> true, paths);
  }

  /** As {@link #shareList(String...)}, for those desired objects that the predicate accepts. */
  public HygieneBuilder shareList(Predicate<HasMetadata> objects, String... paths) {
    return add(Settings.Option.SHARE_LIST, objects, paths);
  }

  /**
   * <b>Removes what other managers add</b> at or beneath these paths, such as a variable that was
   * added by hand, even with {@link #failOnConflict}. Stamps, directives such as {@code
   * restartedAt}, finalizers, owner references and the fields of {@link #leaveToOthers(String...)}
   * stay.
   *
   * <p>So do the server's defaults, the items of a {@linkplain #shareList(String...) shared list},
   * and what an admission webhook injects, which has no manager. A default that the library does
   * not know, and that another manager owns, is removed once, and the server fills it in again.
   *
   * @param paths patterns, as {@link FieldPath} reads them
   */
  public HygieneBuilder exclusive(String... paths) {
    return exclusive(object -> true, paths);
  }

  /** As {@link #exclusive(String...)}, for those desired objects that the predicate accepts. */
  public HygieneBuilder exclusive(Predicate<HasMetadata> objects, String... paths) {
    return add(Settings.Option.EXCLUSIVE, objects, paths);
  }

  private HygieneBuilder add(
      Settings.Option option, Predicate<HasMetadata> objects, String... paths) {
    Patterns.parse(paths).forEach(path -> rules.add(new Settings.Rule(option, objects, path)));
    return this;
  }

  /**
   * Hides the values at these paths from changes, logs, Events and errors. A Secret's data is
   * always hidden.
   *
   * <p>These are also hidden without this option:
   *
   * <ul>
   *   <li>A Secret's annotations.
   *   <li>A value whose key or environment variable suggests a credential, such as {@code
   *       DB_PASSWORD}, {@code apiKey} or {@code token}. Names that only point to one, such as
   *       {@code secretName} and {@code PASSWORD_FILE}, do not count.
   *   <li>A text with a credential inside, such as {@code postgres://app:pw@db}, {@code
   *       --password=pw} or a config file with the line {@code token: pw}. A password that nothing
   *       marks as one is not recognised, so give its path here.
   *   <li>Where a path is masked, annotations that hold a copy of the manifest, and fields that a
   *       built-in kind does not have, since one may be a misspelling of a masked field.
   * </ul>
   *
   * <p>The server's error messages can quote values, so exceptions for an object with a hidden
   * value leave them out. The library cannot mask fabric8's own trace log of HTTP bodies.
   *
   * @param paths patterns, as {@link FieldPath} reads them
   */
  public HygieneBuilder mask(String... paths) {
    masks.addAll(Patterns.parse(paths));
    return this;
  }

  /**
   * Throws {@link FieldConflictException} instead of taking a field from another manager. By
   * default conflicts are forced, which is right for an operator's own children.
   */
  public HygieneBuilder failOnConflict() {
    this.force = false;
    return this;
  }

  /**
   * Sets the number of objects for which receipts are kept; 100,000 by default. An object without a
   * receipt is compared field by field, which is slower.
   *
   * <p>A receipt is the library's note that a live object satisfies a desired one. It expires after
   * six hours, because webhooks and CRDs can change. Keep this number above the number of your
   * objects: one that only the server can compare is sent again whenever its receipt has been
   * evicted.
   */
  public HygieneBuilder maxReceipts(int bound) {
    if (bound < 0) {
      throw new IllegalArgumentException("maxReceipts is " + bound + ". Give 0 or more.");
    }
    this.maxReceipts = bound;
    return this;
  }

  /** Adds a policy on when pods may roll. A roll starts only when all policies allow it. */
  public HygieneBuilder rollPolicy(RollPolicy policy) {
    policies.add(requireNonNull(policy, "policy"));
    return this;
  }

  /**
   * Adds a system outside the cluster in which owners have records. Keep adding it for as long as
   * any owner may have one, since it is called when an owner is deleted.
   */
  public HygieneBuilder externalSystem(ExternalSystem<?> system) {
    if (providers.putIfAbsent(system.provider().name(), system.provider()) != null) {
      throw new IllegalArgumentException(
          "Two external systems are named " + system + ". Give each a name of its own.");
    }
    return this;
  }

  /**
   * For the StatefulSets that the predicate accepts, <b>deletes a pod</b> on which a roll is stuck:
   * one that is of an earlier revision and not ready. Their controller never replaces such a pod.
   * Without this, a warning names it.
   *
   * <p>No pod is deleted while a pod of the new revision is not ready either. The operator needs
   * {@code delete} on pods.
   */
  public HygieneBuilder deleteStuckPods(Predicate<HasMetadata> statefulSets) {
    stuckPodsDeleted = stuckPodsDeleted.or(statefulSets);
    return this;
  }

  /** Sets the name by which metrics tell this controller from others; by default its manager's. */
  public HygieneBuilder controllerName(String name) {
    this.controller = requireNonNull(name, "name");
    return this;
  }

  /** Adds a listener, besides the log. */
  public HygieneBuilder listener(HygieneListener listener) {
    listeners.add(requireNonNull(listener, "listener"));
    return this;
  }

  /**
   * Adds a callback that reconciles an object again after a delay. With one, repairs in a fight
   * slow down to one in 20 seconds, and a waiting roll or a field that the CRD lacks is tried again
   * without an event. It is called on the reconciling thread with the object that was being
   * written, which may be a child.
   *
   * <p>A fight never delays a change to desired, nor a write that also repairs an uncontested
   * field. Without a callback, every repair is made at once. If your work queue has no delays, use
   * {@link dev.hygiene.fabric8.watch.Alarms}.
   */
  public HygieneBuilder requeue(BiConsumer<HasMetadata, Duration> requeue) {
    requireNonNull(requeue, "requeue");
    this.requeue = this.requeue == null ? requeue : this.requeue.andThen(requeue);
    return this;
  }

  /**
   * Changes nothing on the server. Each call reads its object and sends any write as a dry run, so
   * results and listeners show on every pass what a real run would do. Calls answer as if their
   * write had been made. A {@link KubernetesEvents} listener is left out, since it writes.
   *
   * <p>Dry runs pass through authorization, validation and webhooks, so the operator needs the
   * permissions of a real run. Log lines start with {@code (preview)}. {@link Preview} lists what a
   * dry run cannot show.
   */
  public HygieneBuilder observeOnly() {
    return observeOnly(new Preview());
  }

  /** As {@link #observeOnly()}, and keeps a summary in the preview. */
  public HygieneBuilder observeOnly(Preview preview) {
    this.preview = requireNonNull(preview, "preview");
    return this;
  }

  HygieneBuilder clock(InstantSource clock) {
    this.clock = clock;
    return this;
  }

  /** Creates the instance. It sends no request. */
  public Hygiene build() {
    return Hygiene.of(
        Wiring.of(
            client,
            new Settings(
                new Options(
                    manager,
                    OwnKeys.ignoredBy(filter),
                    new Predecessors(Set.copyOf(adoptFrom), Set.copyOf(adoptDesiredFrom)),
                    Masks.of(masks),
                    force),
                List.copyOf(rules),
                List.copyOf(caches),
                recreated,
                alsoPruned,
                stuckPodsDeleted,
                List.copyOf(policies),
                Map.copyOf(providers),
                maxReceipts,
                listeners.stream()
                    .filter(listener -> preview == null || !(listener instanceof KubernetesEvents))
                    .map(listener -> listener.forController(controller))
                    .toList(),
                requeue,
                clock,
                preview == null ? null : preview.log)),
        filter);
  }

  private static String checked(@Nullable String manager) {
    if (manager == null
        || manager.isBlank()
        || manager.getBytes(UTF_8).length > MAX_MANAGER_BYTES
        || !PRINTABLE.matcher(manager).matches()) {
      throw new IllegalArgumentException(
          "%s cannot be a field manager's name. Use 1 to %d bytes of printable text, such as my-operator."
              .formatted(Text.value(manager), MAX_MANAGER_BYTES));
    }
    return manager;
  }
}
