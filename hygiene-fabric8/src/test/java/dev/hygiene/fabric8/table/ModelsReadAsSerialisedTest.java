package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Spelling;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Layouts;
import dev.hygiene.fabric8.internal.model.ModelReader;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Reading a model by its fields gives what fabric8's serialization gives, or else nothing. */
class ModelsReadAsSerialisedTest {
  private final KubernetesSerialization serialization = new KubernetesSerialization();
  private final Layouts layouts = new Layouts(serialization);

  @Test
  void everySpecimenAsWrittenAndAsStored() {
    ControlPlane plane = ControlPlane.shared();
    Server server = new Server(plane.client());
    List<HasMetadata> objects = new ArrayList<>();
    for (Specimen specimen : Specimen.all(plane.newNamespace())) {
      objects.add(serialization.unmarshal(Json.write(specimen.manifest()), specimen.kind()));
      Server.Reply reply = server.create(specimen, "?dryRun=All");
      if (reply.accepted()) {
        HasMetadata stored = serialization.unmarshal(Json.write(reply.body()), specimen.kind());
        stored.getMetadata().setManagedFields(null);
        objects.add(stored);
      }
    }

    assertThat(objects.stream().filter(this::isReadAlike).count())
        .isGreaterThan(objects.size() * 8L / 10);
  }

  @Test
  void everyFieldOfEveryModelWhenUnsetEmptyAndSet() throws ReflectiveOperationException {
    Set<Class<?>> models = new HashSet<>();
    ServiceLoader.load(KubernetesResource.class).stream()
        .forEach(kind -> collect(kind.type(), models));
    int read = 0;
    int all = 0;
    for (Class<?> model : models) {
      isReadAlike(model.getConstructor().newInstance());
      for (Field field : model.getDeclaredFields()) {
        if (field.isAnnotationPresent(JsonProperty.class)) {
          field.setAccessible(true);
          for (Object value : samples(field.getGenericType())) {
            Object object = model.getConstructor().newInstance();
            field.set(object, value);
            read += isReadAlike(object) ? 1 : 0;
            all++;
          }
        }
      }
    }

    assertThat(models).hasSizeGreaterThan(500);
    assertThat(read).isGreaterThan(all * 9 / 10);
  }

  @Test
  void unknownFieldsAreKeptAndReplaceKnownOnes() {
    ConfigMap map = new ConfigMapBuilder().withImmutable(true).build();
    map.setAdditionalProperty("immutable", false);
    map.setAdditionalProperty("future", Map.of("items", List.of(1, "two", Map.of(), List.of())));

    assertThat(isReadAlike(map)).isTrue();
  }

  @Test
  void whatTheTemplateDoesNotCoverIsDeclined() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    cycle.add(cycle);
    List<Object> odd =
        List.of(
            Collections.singletonMap("key", null),
            Collections.singletonList(null),
            Map.of(1, "key"),
            new byte[] {1},
            "x".repeat(5 << 20),
            cycle);

    for (Object value : odd) {
      ConfigMap map = new ConfigMap();
      map.setAdditionalProperty("odd", value);
      assertThat(ModelReader.read(map, layouts, new FlatTree())).isFalse();
    }
  }

  @Test
  void aGenericObjectIsReadLikeAnyOther() {
    var object =
        serialization.unmarshal(
            "{\"apiVersion\": \"example.com/v1\", \"kind\": \"Gadget\", \"metadata\": {\"name\": \"a\", \"labels\": {}}, \"spec\": {\"items\": [{}, [], \"\"]}}",
            GenericKubernetesResource.class);

    assertThat(isReadAlike(object)).isTrue();
  }

  @Test
  void onlyAnObjectsOwnMetadataLosesItsName() {
    ObjectMeta named = new ObjectMetaBuilder().withName("a").addToLabels("b", "c").build();
    ConfigMap map = new ConfigMapBuilder().withMetadata(named).build();
    map.setAdditionalProperty("other", named);

    assertThat(Models.DEFAULT.snapshot(Names.of(map), map).content())
        .isEqualTo(Models.contentOf(Models.DEFAULT.tree(map)));
  }

  @Group("example.com")
  @Version("v1")
  public static class Plain extends CustomResource<Map<String, Object>, Map<String, Object>> {}

  @Group("example.com")
  @Version("v1")
  public static class WithField extends CustomResource<Map<String, Object>, Map<String, Object>> {
    public String data = "more";
  }

  @Group("example.com")
  @Version("v1")
  public static class WithGetter extends CustomResource<Map<String, Object>, Map<String, Object>>
      implements HasData {}

  @Group("example.com")
  @Version("v1")
  @JsonIgnoreProperties("status")
  public static class WithAnnotation
      extends CustomResource<Map<String, Object>, Map<String, Object>> {}

  interface HasData {
    default String getData() {
      return "more";
    }
  }

  @Test
  void anAuthorsClassGivesWhatItsSerialisationDoes() {
    for (var object :
        List.of(new Plain(), new WithField(), new WithGetter(), new WithAnnotation())) {
      object.setMetadata(new ObjectMetaBuilder().withName("a").addToLabels("b", "c").build());
      object.setSpec(Map.of());
      object.setStatus(Map.of("ready", true));
      var expected = Models.contentOf(Models.DEFAULT.tree(object));

      assertThat(Models.DEFAULT.snapshot(Names.of(object), object).content()).isEqualTo(expected);
      assertThat(Models.DEFAULT.liveTree(object, true)).isEqualTo(expected);
      Spelling direct = Spelling.begin();
      Spelling ofSnapshot = Spelling.begin();
      Models.DEFAULT.snapshot(Names.of(object), object).spell(ofSnapshot);
      assertThat(Models.DEFAULT.spell(object, direct)).isTrue();
      assertThat(direct.fingerprint()).isEqualTo(ofSnapshot.fingerprint());
    }
  }

  @Test
  void theTreeIsASnapshot() {
    ConfigMap map = new ConfigMapBuilder().addToData("key", "before").build();
    FlatTree tree = new FlatTree();
    ModelReader.read(map, layouts, tree);
    map.getData().put("key", "after");

    assertThat(Trees.get(tree.build(), "data", "key")).isEqualTo("before");
  }

  /** False if the object is declined. */
  private boolean isReadAlike(Object object) {
    FlatTree tree = new FlatTree();
    boolean read = ModelReader.read(object, layouts, tree);
    if (read) {
      assertThat(tree.build())
          .as(object.getClass().getName())
          .isEqualTo(serialization.convertValue(object, Object.class));
    }
    return read;
  }

  private static void collect(Type type, Set<Class<?>> models) {
    if (type instanceof ParameterizedType generic) {
      List.of(generic.getActualTypeArguments()).forEach(inner -> collect(inner, models));
    } else if (type instanceof Class<?> model && isModel(model) && models.add(model)) {
      List.of(model.getDeclaredFields()).forEach(field -> collect(field.getGenericType(), models));
    }
  }

  private static boolean isModel(Class<?> type) {
    return type.getName().startsWith("io.fabric8.") && !type.isInterface() && !type.isEnum();
  }

  private static List<?> samples(Type type) throws ReflectiveOperationException {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      List<?> inner = samples(arguments[arguments.length - 1]);
      return generic.getRawType() == Map.class
          ? List.of(Map.of(), inner.isEmpty() ? Map.of() : Map.of("key", inner.get(0)))
          : List.of(List.of(), inner);
    }
    Map<Type, List<?>> leaves =
        Map.of(
            String.class, List.of("", "text"),
            Integer.class, List.of(0, 1),
            Long.class, List.of(0L, Long.MAX_VALUE),
            Boolean.class, List.of(false, true),
            Double.class, List.of(0.0, 1.5),
            Object.class, List.of(Map.of(), new ConfigMap()),
            Quantity.class, List.of(new Quantity("1Gi"), new Quantity()),
            IntOrString.class,
                List.of(new IntOrString(0), new IntOrString("1"), new IntOrString()));
    return type instanceof Class<?> model && isModel(model) && !leaves.containsKey(type)
        ? List.of(model.getConstructor().newInstance())
        : leaves.getOrDefault(type, List.of());
  }
}
