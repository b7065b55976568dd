package dev.hygiene.fabric8.dto;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The examples of docs/dtos.md. */
class NullablePatternTest {
  private final KubernetesSerialization serialization = new KubernetesSerialization();

  record Subject(
      @Required String name,
      @CodeDefault("Service") @Nullable String kind,
      @CodeDefault("{}") @Nullable Origin spec,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  record Origin(
      @Nullable String fqdn,
      @CodeDefault("false") @Nullable Boolean noTlsVerify,
      @CodeDefault("127.0.0.1") @Nullable String proxyAddress,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  @Test
  void theEffectiveObjectHasDefaultsAndTheOriginalDoesNot() {
    Subject written = serialization.unmarshal("name: prerender", Subject.class);
    Subject effective = Defaults.fill(written);

    assertThat(written.spec()).isNull();
    assertThat(effective.spec().proxyAddress()).isEqualTo("127.0.0.1");
    assertThat(DefaultOmittingSerializer.create().toJson(effective))
        .isEqualTo("{\"name\":\"prerender\"}");
  }

  @Test
  void fieldsOfANewerCrdSurvive() {
    String newer = "{\"name\":\"a\",\"spec\":{\"retries\":{\"max\":0}},\"weight\":null}";
    Subject effective = Defaults.fill(serialization.unmarshal(newer, Subject.class));

    assertThat(DefaultOmittingSerializer.create().toJson(effective)).isEqualTo(newer);
  }
}
