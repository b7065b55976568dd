package dev.hygiene.fabric8.dto;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hygiene.fabric8.dto.Models.Claim;
import dev.hygiene.fabric8.dto.Models.Cluster;
import dev.hygiene.fabric8.dto.Models.Legacy;
import dev.hygiene.fabric8.dto.Models.Listener;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OmittingDefaultsTest {
  private final DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();

  private String json(Object dto) {
    return serializer.toJson(dto).replace('"', '\'');
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          {class: standard, mode: safe, zones: [a], proxy: {}}  => {}
          {proxy: {noTlsVerify: false, proxyPort: 8080}}        => {}
          {proxy: {proxyPort: 0, proxyAddress: ''}}             => {'proxy':{'proxyAddress':'','proxyPort':0}}
          {class: '', mode: FAST}                               => {'mode':'FAST','class':''}
          {zones: [], listeners: [], plain: {}}                 => {'plain':{},'zones':[],'listeners':[]}
          {listeners: [{port: 9092, tls: true}, {tls: false}]}  => {'listeners':[{},{'tls':false}]}
          {byName: {a: {port: 9092}, b: {port: 0}}}             => {'byName':{'a':{},'b':{'port':0}}}
          {storage: {type: claim, size: 10Gi}}                  => {'storage':{'type':'claim'}}
          {storage: {type: claim, id: 0, deleteClaim: false}}   => {'storage':{'type':'claim','id':0,'deleteClaim':false}}
          {config: {a: 0, b: '', c: null, d: {}, e: '1'}}       => {'config':{'a':0,'b':'','c':null,'d':{},'e':'1'}}
          """)
  void omitsDefaultsAndKeepsAllElse(String document, String expected) {
    assertThat(serializer.toTree(serializer.read(document, Cluster.class)))
        .isEqualTo(new KubernetesSerialization().unmarshal(expected.replace('\'', '"'), Map.class));
  }

  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  static class Trimmed {
    @Default("true")
    public boolean enabled;

    @Required public int replicas = 1;

    @JsonProperty(required = true)
    public String image = "busybox";
  }

  @Test
  void keepsRequiredValuesAndWhatJsonIncludeWouldDrop() {
    assertThat(serializer.toTree(new Trimmed()))
        .isEqualTo(Map.of("enabled", false, "replicas", 1, "image", "busybox"));
  }

  static class Strict extends Legacy {
    Strict() {
      proxyPort = 443;
    }
  }

  @Test
  void aSubclassHasItsOwnDefaults() {
    Strict strict = new Strict();
    assertThat(json(strict)).isEqualTo("{}");
    strict.proxyPort = 8080;
    assertThat(json(strict)).isEqualTo("{'proxyPort':8080}");
  }

  record Box<T>(T value, List<T> more) {}

  @Test
  void omitsDefaultsOfDtosInGenericProperties() {
    Claim claim = new Claim(null, new Quantity("10Gi"), null);
    assertThat(json(new Box<>(new Listener("a", 9092, true), List.of(new Listener("b", 1, true)))))
        .isEqualTo("{'value':{'name':'a'},'more':[{'name':'b','port':1}]}");
    assertThat(json(List.of(claim))).isEqualTo("[{'type':'claim'}]");
  }

  @Group("dto.test")
  @Version("v1")
  static class Thing extends CustomResource<Legacy, Void> {}

  record Reference(@CodeDefault("Service") String kind, String name) {}

  @Test
  void keepsApiVersionAndKindOfAResourceButNotAFieldThatIsMerelyCalledKind() {
    Thing thing = new Thing();
    thing.setSpec(new Legacy());
    assertThat(json(thing)).isEqualTo("{'apiVersion':'dto.test/v1','kind':'Thing','spec':{}}");
    assertThat(json(new Reference("Service", "a"))).isEqualTo("{'name':'a'}");
  }

  record Pod(ResourceRequirements resources, Container sidecar) {}

  @Test
  void writesEmbeddedModelsAsFabric8Does() {
    Container sidecar = new ContainerBuilder().withName("").withStdin(false).build();
    assertThat(json(new Pod(new ResourceRequirements(), sidecar)))
        .isEqualTo("{'resources':{},'sidecar':{'name':'','stdin':false}}");
  }

  static class Marker {}

  record Flat(
      @JsonUnwrapped Legacy proxy,
      @JsonFormat(shape = JsonFormat.Shape.STRING) @CodeDefault("3") Integer count,
      Marker marker) {}

  @Test
  void followsUnwrappedAndFormattedPropertiesAndWritesAClassWithoutFields() {
    Legacy proxy = new Legacy();
    proxy.noTlsVerify = true;
    assertThat(json(new Flat(proxy, 3, new Marker())))
        .isEqualTo("{'noTlsVerify':true,'marker':{}}");
    assertThat(json(new Flat(null, 4, null))).isEqualTo("{'count':'4'}");
  }

  record Prefixed(@JsonUnwrapped(prefix = "main-") Listener listener) {}

  @Test
  @Tag("jackson2")
  void followsThePrefixOfAnUnwrappedProperty() {
    assertThat(json(new Prefixed(new Listener("a", 9092, true)))).isEqualTo("{'main-name':'a'}");
  }

  @JsonTypeName("port")
  record Port(@CodeDefault("80") Integer number) {}

  static class Styles {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
    public Object object = null;

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
    public List<Object> arrays = null;
  }

  @JsonTypeInfo(
      use = JsonTypeInfo.Id.NAME,
      include = JsonTypeInfo.As.EXISTING_PROPERTY,
      property = "type",
      visible = true)
  static class Tagged {
    public String type = "Tagged";
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION)
  record Deduced(@CodeDefault("80") Integer number) {}

  @Test
  void keepsEveryStyleOfDiscriminator() {
    Styles styles = new Styles();
    styles.object = new Port(80);
    styles.arrays = List.of(new Port(80));
    assertThat(json(styles)).isEqualTo("{'object':{'port':{}},'arrays':[['port',{}]]}");
    assertThat(json(new Tagged())).isEqualTo("{'type':'Tagged'}");
    assertThat(json(new Deduced(80))).isEqualTo("{'number':80}");
  }

  record Ports(Integer port, Integer admin) {
    Ports {
      port = requireNonNullElse(port, 80);
      admin = requireNonNullElse(admin, port + 1);
    }
  }

  @Test
  void keepsAValueWhoseDefaultIsDerivedFromAnotherProperty() {
    assertThat(json(new Ports(80, 81))).isEqualTo("{}");
    assertThat(json(new Ports(90, 81))).isEqualTo("{'port':90,'admin':81}");
  }

  @Test
  void yamlQuotesWhatKubernetesWouldNotReadAsText() {
    Map<String, Object> config = new LinkedHashMap<>();
    config.put("on", "no");
    config.put("mode", "0644");
    config.put("size", "10Gi");
    config.put("script", "a\nb\n");
    config.put("ratio", 1e21);

    assertThat(serializer.toYaml(config))
        .isEqualTo(
            """
            "on": "no"
            mode: "0644"
            size: 10Gi
            script: |
              a
              b
            ratio: 1000000000000000000000
            """);
  }
}
