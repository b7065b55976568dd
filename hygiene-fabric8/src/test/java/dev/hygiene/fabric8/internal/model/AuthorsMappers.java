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

/**
 * Jackson 2 mappers with the customisations that an operator might make. They are not in {@link
 * ClientsMapperDecidesTest}, because JUnit inspects that class's methods even when Jackson 2 is not
 * on the class path.
 */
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

  static class ExclamationMarkSerializer extends JsonSerializer<Object> {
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
        Named.of("a serializer for the class", withCustomSerializerFor(Spec.class)),
        Named.of("a serializer for text", withCustomSerializerFor(String.class)),
        Named.of("a serializer for a primitive", withCustomSerializerFor(int.class)),
        Named.of("a serializer for lists", withCustomSerializerFor(List.class)));
  }

  private static ObjectMapper withCustomSerializerFor(Class<?> type) {
    return new ObjectMapper()
        .registerModule(new SimpleModule().addSerializer(type, new ExclamationMarkSerializer()));
  }
}
