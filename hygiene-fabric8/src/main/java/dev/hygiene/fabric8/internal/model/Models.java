package dev.hygiene.fabric8.internal.model;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.plan.Snapshot;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Spelling;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.DeclaredShapes;
import dev.hygiene.fabric8.internal.beans.PlainProperty;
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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns objects into trees with a client's own serialization, and finds their shapes. */
public final class Models {
  /** For callers that have no client. */
  public static final Models DEFAULT = new Models(new KubernetesSerialization());

  /** The metadata of any object, custom resources included. */
  public static final Shape.Field METADATA_FIELD =
      ModelShapes.current().of(ConfigMap.class).field("metadata");

  /** Well above the 3 MiB that the API server accepts. */
  private static final int MAX_CHARACTERS = 8 << 20;

  private static final String METADATA = "metadata";
  private static final String STATUS = "status";
  static final Set<String> NOT_CONTENT =
      Set.of(
          "name",
          "namespace",
          "uid",
          "resourceVersion",
          "generation",
          "creationTimestamp",
          "deletionTimestamp",
          "deletionGracePeriodSeconds",
          "selfLink",
          "managedFields");

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return readShape(type);
        }
      };

  private record Registered(String apiVersion, @Nullable Class<?> type) {}

  private final KubernetesSerialization serialization;
  private final Layouts layouts;

  /** By kind, since fabric8's own lookup takes a tenth of a quiet call. */
  private final Map<String, Registered> registered = new ConcurrentHashMap<>();

  /** Uses this serialization, with whatever modules the author has given it. */
  public Models(KubernetesSerialization serialization) {
    this.serialization = serialization;
    this.layouts = new Layouts(serialization);
  }

  /**
   * The JSON of an object or of its status.
   *
   * @throws IllegalArgumentException if it is too large, too deep or cyclic
   */
  public String json(ObjectRef ref, Object value) {
    if (Sizes.exceeds(value, MAX_CHARACTERS)) {
      throw tooLarge(ref);
    }
    String json;
    try {
      json = serialization.asJson(value);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "%s cannot be written as JSON. Check that it holds no cycle and is nested less than %d levels deep."
              .formatted(ref, Trees.MAX_DEPTH),
          e);
    }
    if (json.length() > MAX_CHARACTERS) {
      throw tooLarge(ref);
    }
    return json;
  }

  private static IllegalArgumentException tooLarge(ObjectRef ref) {
    return new IllegalArgumentException(
        ref
            + " is larger than 8 MiB, and the API server accepts at most 3 MiB. Split its data among several objects.");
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

  /** A stored object in the class of another one. */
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

  /** The same in the given class. */
  public <T extends HasMetadata> T named(ObjectRef ref, Class<T> type) {
    Map<String, String> metadata =
        ref.namespace().isEmpty()
            ? Map.of("name", ref.name())
            : Map.of("name", ref.name(), "namespace", ref.namespace());
    return serialization.convertValue(
        Map.of("apiVersion", ref.apiVersion(), "kind", ref.kind(), METADATA, metadata), type);
  }

  /**
   * The content of a desired object.
   *
   * @throws IllegalArgumentException if it is too large, too deep or cyclic
   */
  public Snapshot snapshot(ObjectRef ref, HasMetadata object) {
    FlatTree tree = new FlatTree();
    return ModelReader.readContent(object, layouts, tree)
        ? new Snapshots.Read(tree)
        : new Snapshots.Serialised(json(ref, object), this);
  }

  /** Spells an object as its {@link #snapshot} would; false if it must be serialised. */
  public boolean spell(HasMetadata object, Spelling spelling) {
    return ModelReader.readContent(object, layouts, spelling);
  }

  /** The tree of a JSON object. */
  public Map<String, Object> parse(String json) {
    return Trees.map(serialization.unmarshal(json, Map.class));
  }

  /** The whole tree of an object, as a copy that may be edited. */
  public Map<String, Object> tree(Object object) {
    return Trees.map(convert(object));
  }

  /** Removes what names an object and what the server keeps about it, in place. */
  public static Map<String, Object> contentOf(Map<String, Object> tree) {
    tree.remove("apiVersion");
    tree.remove("kind");
    Map<String, Object> metadata = Trees.map(tree.get(METADATA));
    metadata.keySet().removeIf(key -> NOT_CONTENT.contains(key));
    if (metadata.isEmpty()) {
      tree.remove(METADATA);
    }
    return tree;
  }

  /**
   * The content of a live object, which may share parts with it. Converting is most of the cost of
   * a comparison, so managedFields are left out, and so is status unless it is asked for.
   */
  public Map<String, Object> liveTree(HasMetadata live, boolean withStatus) {
    return liveTree(live, withStatus, Map.of());
  }

  /** The same, sharing the fields of another tree where they are equal. */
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

  /** An object's owner references. */
  public static List<OwnerReference> owners(HasMetadata object) {
    return requireNonNullElse(object.getMetadata().getOwnerReferences(), List.of());
  }

  /** One of an object's annotations. */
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

  /** The model class of an object, also of a generic one if fabric8 knows its kind. */
  public Class<?> classOf(HasMetadata object) {
    if (!(object instanceof GenericKubernetesResource)) {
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
    return requireNonNullElse(last.type(), object.getClass());
  }

  /**
   * The shape of objects of a class. Only a custom resource's own metadata follows built-in rules.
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
    PlainProperty[] properties = layouts.of(live.getClass()).content();
    if (properties.length == 0) {
      return contentOf(tree(live));
    }
    Map<String, Object> tree = new HashMap<>();
    for (PlainProperty property : properties) {
      String name = property.name();
      Object value =
          METADATA.equals(name) || (!withStatus && STATUS.equals(name))
              ? null
              : get(property, live);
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

  private Object read(Object value, @Nullable Object like) {
    FlatTree tree = new FlatTree();
    if (!ModelReader.read(value, layouts, tree)) {
      return convert(value);
    }
    return like != null && tree.isOf(like) ? like : tree.build();
  }

  private Object convert(Object value) {
    return serialization.convertValue(value, Object.class);
  }

  private static @Nullable Object get(PlainProperty property, HasMetadata live) {
    try {
      return property.get(live);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "%s: %s threw. Make it return null, or mark it @JsonIgnore."
              .formatted(Names.of(live), property.source()),
          e);
    }
  }
}
