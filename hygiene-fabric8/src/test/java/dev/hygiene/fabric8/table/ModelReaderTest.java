package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.hygiene.core.internal.tree.Content;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Snapshot;
import dev.hygiene.core.internal.tree.Trees;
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
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Reading a fabric8 model directly from its fields gives the same tree as serializing it. */
class ModelReaderTest {
  private final KubernetesSerialization serialization = new KubernetesSerialization();

  @Test
  void everySpecimenIsReadAsSerializedBeforeAndAfterTheServerAddsDefaults() {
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

    assertThat(objects).hasSizeGreaterThan(50).allSatisfy(this::assertReadAsSerialized);
  }

  @Test
  void everyFieldOfEveryModelIsReadAsSerializedWhenUnsetEmptyOrSet()
      throws ReflectiveOperationException {
    Set<Class<?>> models = new HashSet<>();
    ServiceLoader.load(KubernetesResource.class).stream()
        .forEach(kind -> collect(kind.type(), models));

    for (Class<?> model : models) {
      assertReadAsSerialized(model.getConstructor().newInstance());
      for (Field field : model.getDeclaredFields()) {
        if (field.isAnnotationPresent(JsonProperty.class)) {
          field.setAccessible(true);
          for (Object value : samples(field.getGenericType())) {
            Object object = model.getConstructor().newInstance();
            field.set(object, value);
            assertReadAsSerialized(object);
          }
        }
      }
    }

    assertThat(models).hasSizeGreaterThan(500);
  }

  @Test
  void additionalPropertiesAreKeptAndOverrideDeclaredFields() {
    ConfigMap map = new ConfigMapBuilder().withImmutable(true).build();
    map.setAdditionalProperty("immutable", false);
    map.setAdditionalProperty("future", Map.of("items", List.of(1, "two", Map.of(), List.of())));

    assertReadAsSerialized(map);
  }

  record Raw(@JsonRawValue String json) {}

  record Own(@JsonProperty("renamed") String name) {}

  @Test
  void nullsAndCustomValuesInsideAModelAreReadAsSerialized() {
    for (Object value :
        Arrays.asList(
            null,
            Collections.singletonMap("key", null),
            Collections.singletonList(null),
            Map.of(1, "key"),
            new byte[] {1},
            Set.of("a"),
            new Own("a"),
            new Raw("{\"a\": 1}"))) {
      ConfigMap map = new ConfigMap();
      map.getData().put("empty", null);
      map.setAdditionalProperty("odd", value);
      map.setMetadata(new ObjectMetaBuilder().withName("a").build());
      Snapshot snapshot = Models.DEFAULT.snapshot(Names.of(map), map);
      Fingerprint beforeCopy = snapshot.fingerprint();
      assertThat(snapshot.tree()).containsKey("odd");
      assertThat(snapshot.fingerprint()).isEqualTo(beforeCopy);
      assertThat(ModelReader.read(map, serialization).build())
          .isEqualTo(Models.DEFAULT.parse(serialization.asJson(map)));
    }
  }

  @Test
  void aCycleOrAHugeValueIsRefusedWithTheObjectsName() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    cycle.add(cycle);
    for (Object value : List.of(cycle, "x".repeat(9 << 20), new Own("x".repeat(9 << 20)))) {
      ConfigMap map = new ConfigMapBuilder().withNewMetadata().withName("a").endMetadata().build();
      map.setAdditionalProperty("odd", value);
      assertThatThrownBy(() -> Models.DEFAULT.snapshot(Names.of(map), map).fingerprint())
          .hasMessageMatching("ConfigMap a (is larger than 8 MiB|cannot be written as JSON).*");
    }
  }

  @Test
  void aGenericObjectIsReadAsSerialized() {
    var object =
        serialization.unmarshal(
            "{\"apiVersion\": \"example.com/v1\", \"kind\": \"Gadget\", \"metadata\": {\"name\": \"a\", \"labels\": {}}, \"spec\": {\"items\": [{}, [], \"\"]}}",
            GenericKubernetesResource.class);

    assertReadAsSerialized(object);
  }

  @Test
  void aSnapshotDropsTheNameFromTopLevelMetadataButNotFromNestedMetadata() {
    ObjectMeta named = new ObjectMetaBuilder().withName("a").addToLabels("b", "c").build();
    ConfigMap map = new ConfigMapBuilder().withMetadata(named).build();
    map.setAdditionalProperty("other", named);

    assertThat(Content.strip(Models.DEFAULT.snapshot(Names.of(map), map).tree()))
        .isEqualTo(Content.strip(Models.DEFAULT.tree(map)));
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
  void aCustomResourceClassIsReadAsSerialized() {
    for (var object :
        List.of(new Plain(), new WithField(), new WithGetter(), new WithAnnotation())) {
      object.setMetadata(new ObjectMetaBuilder().withName("a").addToLabels("b", "c").build());
      object.setSpec(Map.of());
      object.setStatus(Map.of("ready", true));
      var expected = Content.strip(Models.DEFAULT.tree(object));

      assertThat(Content.strip(Models.DEFAULT.snapshot(Names.of(object), object).tree()))
          .isEqualTo(expected);
      assertThat(Models.DEFAULT.liveTree(object, true)).isEqualTo(expected);
    }
  }

  @Test
  void mutatingAModelDoesNotChangeATreeAlreadyReadFromIt() {
    ConfigMap map = new ConfigMapBuilder().addToData("key", "before").build();
    FlatTree tree = ModelReader.read(map, serialization);
    map.getData().put("key", "after");

    assertThat(Trees.get(tree.build(), "data", "key")).isEqualTo("before");
  }

  /**
   * A few models throw when they are serialized empty. Reading them must then throw the same
   * exception type.
   */
  private void assertReadAsSerialized(Object object) {
    assertThat(outcomeOf(() -> ModelReader.read(object, serialization).build()))
        .as(object.getClass().getName())
        .isEqualTo(outcomeOf(() -> serialization.convertValue(object, Object.class)));
  }

  private static Object outcomeOf(Supplier<Object> reading) {
    try {
      return Fingerprint.ofTree(reading.get());
    } catch (RuntimeException e) {
      return "cannot be read";
    }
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
