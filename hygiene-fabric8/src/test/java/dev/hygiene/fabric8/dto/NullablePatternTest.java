package dev.hygiene.fabric8.dto;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.hygiene.fabric8.RestartHash;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pattern of nullable fields that docs/dtos.md describes. */
class NullablePatternTest {
  private final KubernetesSerialization serialization = new KubernetesSerialization();

  @SchemaSwap(originalType = Subject.class, fieldName = "unknownFields")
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

    String json = DefaultOmittingSerializer.create().toJson(effective);

    assertThat(written.spec()).isNull();
    assertThat(effective.spec().proxyAddress()).isEqualTo("127.0.0.1");
    assertThat(json).isEqualTo("{\"name\":\"prerender\"}");
  }

  static class LegacyOrigin {
    public String fqdn;
    public boolean noTlsVerify;
    public String proxyAddress = "127.0.0.1";
  }

  @ParameterizedTest
  @ValueSource(strings = {"fqdn: a", "noTlsVerify: false", "noTlsVerify: true", "proxyAddress: b"})
  void replacingInitialisersWithCodeDefaultsKeepsTheRestartHash(String document) {
    assertThat(
            Stream.of(LegacyOrigin.class, Origin.class)
                .map(type -> serialization.unmarshal(document, type))
                .map(dto -> RestartHash.builder().add("spec", dto).build().value())
                .distinct())
        .hasSize(1);
  }

  @Test
  void fieldsOfANewerCrdSurvive() {
    String newer = "{\"name\":\"a\",\"spec\":{\"retries\":{\"max\":0}},\"weight\":null}";
    Subject effective = Defaults.fill(serialization.unmarshal(newer, Subject.class));

    assertThat(DefaultOmittingSerializer.create().toJson(effective)).isEqualTo(newer);
  }
}
