package dev.hygiene.fabric8.internal.model;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Content;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Snapshot;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.DeclaredShapes;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns objects into trees with a client's own serialization, and finds their shapes. */
public final class Models {
  /** For callers that have no client. */
  public static final Models DEFAULT = new Models(new KubernetesSerialization());

  /** The metadata of any object, custom resources included. */
  public static final Shape.Field METADATA_FIELD =
      ModelShapes.current().of(ConfigMap.class).field("metadata");

  private static final String METADATA = "metadata";
  private static final String STATUS = "status";

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return readShape(type);
        }
      };

  private record Registered(String apiVersion, @Nullable Class<?> type) {}

  private final KubernetesSerialization serialization;

  /**
   * fabric8's class for each kind, cached because its own lookup takes a tenth of an idle apply.
   */
  private final Map<String, Registered> registered = new ConcurrentHashMap<>();

  /** Uses this serialization, with any modules that the operator has registered. */
  public Models(KubernetesSerialization serialization) {
    this.serialization = serialization;
  }

  /** The JSON of an object that came from the server. */
  public String json(HasMetadata stored) {
    return serialization.asJson(stored);
  }

  /** Reads an object of the same class as the given one. */
  @SuppressWarnings("unchecked")
  public <T extends HasMetadata> T parseLike(T like, String json) {
    return (T) serialization.unmarshal(json, like.getClass());
  }

  /** A stored object, converted to the class of {@code like}. */
  @SuppressWarnings("unchecked")
  public <T extends HasMetadata> T like(T like, HasMetadata stored) {
    return stored.getClass() == like.getClass() ? (T) stored : parseLike(like, json(stored));
  }

  /** An object that has nothing but its name, in fabric8's class for its kind if there is one. */
  public HasMetadata named(ObjectRef ref) {
    Class<?> type = serialization.getRegisteredKubernetesResource(ref.apiVersion(), ref.kind());
    return type == null
        ? named(ref, GenericKubernetesResource.class)
        : named(ref, type.asSubclass(HasMetadata.class));
  }

  /** An object of the given class that has nothing but its name. */
  public <T extends HasMetadata> T named(ObjectRef ref, Class<T> type) {
    Map<String, String> metadata =
        ref.namespace().isEmpty()
            ? Map.of("name", ref.name())
            : Map.of("name", ref.name(), "namespace", ref.namespace());
    return convert(
        Map.of("apiVersion", ref.apiVersion(), "kind", ref.kind(), METADATA, metadata), type);
  }

  public <T> T convert(Map<String, Object> tree, Class<T> type) {
    return serialization.convertValue(tree, type);
  }

  /**
   * The snapshot of a desired object or status. That of a generated model leaves out the name and
   * the metadata that the server maintains.
   *
   * @throws IllegalArgumentException here or at its first use, if it is too large, too deep or
   *     cyclic
   */
  public Snapshot snapshot(ObjectRef ref, Object desired) {
    try {
      if (desired instanceof HasMetadata model
          && GeneratedModels.layoutOf(model.getClass()).exists()) {
        return new ModelSnapshot(ref, model, serialization);
      }
      String json =
          Limits.serialize(desired, Limits.MAX_CHARACTERS, () -> serialization.asJson(desired));
      if (json.length() > Limits.MAX_CHARACTERS) {
        throw Limits.tooLarge();
      }
      return new JsonSnapshot(json, Fingerprint.ofText(json), this);
    } catch (IllegalArgumentException e) {
      throw Limits.about(ref, e);
    }
  }

  /** The tree of a JSON object. */
  public Map<String, Object> parse(String json) {
    return Trees.map(serialization.unmarshal(json, Map.class));
  }

  /** The whole tree of an object, as a copy that may be edited. */
  public Map<String, Object> tree(Object object) {
    return Trees.map(serialization.convertValue(object, Object.class));
  }

  /**
   * The content of a live object, which may share parts with it. Converting is most of the cost of
   * a comparison, so managedFields are left out, and so is status unless it is asked for.
   */
  public Map<String, Object> liveTree(HasMetadata live, boolean withStatus) {
    return liveTree(live, withStatus, Map.of());
  }

  /**
   * As {@link #liveTree(HasMetadata, boolean)}, but reuses each top-level field of {@code like}
   * that is equal, which makes comparing the two fast.
   */
  Map<String, Object> liveTree(HasMetadata live, boolean withStatus, Map<String, Object> like) {
    Map<String, Object> tree =
        live instanceof GenericKubernetesResource generic
            ? new HashMap<>(generic.getAdditionalProperties())
            : typedContent(live, withStatus, like);
    if (!withStatus) {
      tree.remove(STATUS);
    }
    tree.put(METADATA, metadata(live.getMetadata()));
    return tree;
  }

  /** All of an object but its metadata and status, such as a ConfigMap's data. */
  public Map<String, Object> payload(HasMetadata object) {
    return typedContent(object, false, Map.of());
  }

  public static List<OwnerReference> owners(HasMetadata object) {
    return requireNonNullElse(object.getMetadata().getOwnerReferences(), List.of());
  }

  public static @Nullable String annotation(HasMetadata object, String key) {
    Map<String, String> annotations = object.getMetadata().getAnnotations();
    return annotations == null ? null : annotations.get(key);
  }

  /** The entries of an object's managedFields, as views of the object's own maps. */
  public static List<ManagedEntry> entries(HasMetadata live) {
    List<ManagedEntry> entries = new ArrayList<>();
    for (ManagedFieldsEntry entry :
        requireNonNullElse(live.getMetadata().getManagedFields(), List.<ManagedFieldsEntry>of())) {
      boolean readable =
          entry != null
              && ManagedEntry.FIELDS_V1.equals(entry.getFieldsType())
              && entry.getFieldsV1() != null;
      entries.add(
          !readable
              ? ManagedEntry.of(null)
              : new ManagedEntry(
                  requireNonNullElse(entry.getManager(), ""),
                  requireNonNullElse(entry.getOperation(), ""),
                  requireNonNullElse(entry.getApiVersion(), ""),
                  requireNonNullElse(entry.getSubresource(), ""),
                  requireNonNullElse(entry.getTime(), ""),
                  new FieldSet(entry.getFieldsV1().getAdditionalProperties())));
    }
    return entries;
  }

  /**
   * The class that describes an object's kind. For a built-in kind that is fabric8's model, even if
   * the object is generic or of another class. A generic object of any other kind gets the class
   * that is registered for it, if there is one.
   */
  public Class<?> classOf(HasMetadata object) {
    if (ModelShapes.isBuiltIn(object.getClass())) {
      return object.getClass();
    }
    String apiVersion = requireNonNullElse(object.getApiVersion(), "");
    String kind = requireNonNullElse(object.getKind(), "");
    Registered last = registered.get(kind);
    if (last == null || !last.apiVersion().equals(apiVersion)) {
      last =
          new Registered(
              apiVersion, serialization.getRegisteredKubernetesResource(apiVersion, kind));
      registered.put(kind, last);
    }
    Class<?> type = last.type();
    return type != null
            && (object instanceof GenericKubernetesResource || ModelShapes.isBuiltIn(type))
        ? type
        : object.getClass();
  }

  /**
   * The shape of objects of a class. In a custom resource, only the top-level metadata follows the
   * rules for built-in types.
   */
  public static Shape shapeOf(Class<?> type) {
    return SHAPES.get(type);
  }

  private static Shape readShape(Class<?> type) {
    if (ModelShapes.isBuiltIn(type)) {
      return ModelShapes.current().of(type);
    }
    Shape declared =
        type == GenericKubernetesResource.class ? Shape.UNKNOWN : DeclaredShapes.of(type);
    return Shape.object(name -> name.equals(METADATA) ? METADATA_FIELD : declared.field(name));
  }

  private Map<String, Object> typedContent(
      HasMetadata live, boolean withStatus, Map<String, Object> like) {
    GeneratedModels.Layout layout = GeneratedModels.layoutOf(live.getClass());
    if (!layout.exists()) {
      return Content.strip(tree(live));
    }
    Map<String, Object> tree = new HashMap<>();
    for (GeneratedModels.Property property : layout.content()) {
      String name = property.name();
      Object value =
          METADATA.equals(name) || (!withStatus && STATUS.equals(name)) ? null : property.get(live);
      if (value != null && name == null) {
        tree.putAll(Trees.map(read(value, null)));
      } else if (value != null) {
        tree.put(name, read(value, like.get(name)));
      }
    }
    return tree;
  }

  /** The content of metadata, which shares its maps and lists with the object. */
  public Map<String, Object> metadata(ObjectMeta metadata) {
    Map<String, Object> tree = new HashMap<>(metadata.getAdditionalProperties());
    putIfSet(tree, "generateName", metadata.getGenerateName());
    share(tree, "labels", metadata.getLabels());
    share(tree, "annotations", metadata.getAnnotations());
    share(tree, "finalizers", metadata.getFinalizers());
    putIfSet(tree, "ownerReferences", metadata.getOwnerReferences());
    return tree;
  }

  private static void share(Map<String, Object> tree, String name, @Nullable Object value) {
    if (value != null && !Trees.isEmpty(value)) {
      tree.put(name, value);
    }
  }

  private void putIfSet(Map<String, Object> tree, String name, @Nullable Object value) {
    if (value != null && !Trees.isEmpty(value)) {
      tree.put(name, read(value, null));
    }
  }

  private @Nullable Object read(Object value, @Nullable Object like) {
    FlatTree tree = ModelReader.read(value, serialization);
    return like != null && tree.isOf(like) ? like : tree.build();
  }
}
