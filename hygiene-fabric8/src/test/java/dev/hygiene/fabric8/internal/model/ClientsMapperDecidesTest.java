package dev.hygiene.fabric8.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What an author has set up on the client's mapper holds for the author's classes. */
@Tag("jackson2")
class ClientsMapperDecidesTest {
  static class Spec {
    public int maxCount = 1;
    public List<String> hostNames = List.of("a");
    String internal = "b";
  }

  @Group("example.com")
  @Version("v1")
  static class Gadget extends CustomResource<Spec, Void> {}

  abstract static class Ignoring {
    @JsonIgnore int maxCount;
  }

  abstract static class Formatting {
    @JsonFormat(shape = JsonFormat.Shape.STRING)
    int maxCount;
  }

  static class Shouting extends JsonSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeString(value + "!");
    }
  }

  static List<Named<ObjectMapper>> mappers() {
    return List.of(
        Named.of(
            "a naming strategy",
            new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)),
        Named.of(
            "wider visibility",
            new ObjectMapper()
                .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.NON_PRIVATE)),
        Named.of("a mix-in that ignores", new ObjectMapper().addMixIn(Spec.class, Ignoring.class)),
        Named.of(
            "a mix-in that formats", new ObjectMapper().addMixIn(Spec.class, Formatting.class)),
        Named.of("a serializer for the class", shouting(Spec.class)),
        Named.of("a serializer for text", shouting(String.class)),
        Named.of("a serializer for a primitive", shouting(int.class)),
        Named.of("a serializer for lists", shouting(List.class)));
  }

  @ParameterizedTest
  @MethodSource("mappers")
  void theSpecIsWhatTheMapperWrites(ObjectMapper mapper) {
    Models models = new Models(new KubernetesSerialization(mapper, false));
    Gadget gadget = new Gadget();
    gadget.setMetadata(new ObjectMetaBuilder().withName("a").build());
    gadget.setSpec(new Spec());
    Object written = models.tree(gadget).get("spec");

    assertThat(written).isNotEqualTo(Models.DEFAULT.tree(gadget).get("spec"));
    assertThat(models.snapshot(Names.of(gadget), gadget).content()).containsEntry("spec", written);
    assertThat(models.liveTree(gadget, false)).containsEntry("spec", written);
  }

  private static ObjectMapper shouting(Class<?> type) {
    return new ObjectMapper()
        .registerModule(new SimpleModule().addSerializer(type, new Shouting()));
  }
}
