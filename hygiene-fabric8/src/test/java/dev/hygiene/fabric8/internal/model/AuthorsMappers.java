package dev.hygiene.fabric8.internal.model;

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
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/** Kept apart from their test, since JUnit reads its methods also where Jackson 2 is missing. */
final class AuthorsMappers {
  private AuthorsMappers() {}

  static class Spec {
    public int maxCount = 1;
    public List<String> hostNames = List.of("a");
    String internal = "b";
  }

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

  static Stream<Named<KubernetesSerialization>> serializations() {
    return mappers().stream()
        .map(
            each ->
                Named.of(each.getName(), new KubernetesSerialization(each.getPayload(), false)));
  }

  static KubernetesSerialization withMixIn(Class<?> target, Class<?> mixIn) {
    return new KubernetesSerialization(new ObjectMapper().addMixIn(target, mixIn), false);
  }

  private static List<Named<ObjectMapper>> mappers() {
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

  private static ObjectMapper shouting(Class<?> type) {
    return new ObjectMapper()
        .registerModule(new SimpleModule().addSerializer(type, new Shouting()));
  }
}
