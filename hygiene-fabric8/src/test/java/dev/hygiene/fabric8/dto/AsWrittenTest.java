package dev.hygiene.fabric8.dto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.dto.Models.Cluster;
import dev.hygiene.fabric8.dto.Models.Legacy;
import dev.hygiene.fabric8.dto.Models.Listener;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writing a DTO back into the user's document changes only what the code changed. */
class AsWrittenTest {
  private final DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();

  static class Site {
    @JsonAlias("hostname")
    public String host;

    public Legacy proxy = new Legacy();
    public List<Listener> listeners;
    public Set<Integer> ports;
    public Map<String, Object> config;
    public Container sidecar;
  }

  private String edit(String document, Consumer<Site> edit) {
    Site site = serializer.read(document, Site.class);
    edit.accept(site);
    return serializer.toYaml(site, document);
  }

  @Test
  void aMigrationChangesOneLine() {
    String document =
        """
        # Reviewed by the network team.
        noTlsVerify: no   # spelled out on purpose
        proxyPort: 1080
        retries: 3
        """;
    Legacy proxy = serializer.read(document, Legacy.class);
    proxy.proxyPort = 1081;
    String edited = serializer.toYaml(proxy, document);

    assertThat(edited).isEqualTo(document.replace("1080", "1081"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void addsChangesAndRemovesInTheUsersLayout(String newline) {
    String document =
        """
        ---
        hostname: old # the alias stays
        listeners:
          # public
          - name: a
            port: 9092   # the default, spelled out
            weight: 1

          - tls: off
            name: b
            port: 1
          - {name: c, weight: 3}
        proxy:
        config:
            note: |
              café 🙂
            gone: 1
        # the end
        """;
    String edited =
        edit(
            document.replace("\n", newline),
            site -> {
              site.host = "yes";
              site.listeners.set(1, new Listener("b", 2, null));
              site.listeners.set(2, new Listener("new", 9092, false));
              site.listeners.add(new Listener("c", null, null));
              site.config.remove("gone");
              site.config.put("list", List.of("x"));
            });

    assertThat(edited)
        .isEqualTo(
            """
            ---
            hostname: "yes" # the alias stays
            listeners:
              # public
              - name: a
                port: 9092   # the default, spelled out
                weight: 1

              - name: b
                port: 2
              - name: new
                tls: false
              - {name: c, weight: 3}
            proxy:
            config:
                note: |
                  café 🙂
                list:
                - x
            # the end
            """
                .replace("\n", newline));
  }

  @Test
  void unknownFieldsMoveWithTheirItem() {
    String edited =
        edit(
            "listeners: [{name: a, weight: 1}, {name: b, weight: 2}, {name: c, weight: 3}]",
            site ->
                site.listeners =
                    List.of(
                        new Listener("c", 1, null),
                        site.listeners.get(1),
                        new Listener("d", null, null)));

    assertThat(edited)
        .isEqualTo("listeners: [{name: c, weight: 3, port: 1}, {name: b, weight: 2}, {name: d}]");
  }

  @Test
  void anItemWithoutANameIsMatchedByItsOtherFields() {
    String edited =
        edit(
            "listeners: [{port: 1, weight: 1}, {port: 2, weight: 2}]",
            site -> site.listeners = List.of(new Listener(null, 2, false)));

    assertThat(edited).isEqualTo("listeners: [{port: 2, weight: 2, tls: false}]");
  }

  @Test
  void anInsertedItemDoesNotTakeTheUnknownFieldsOfAnEditedOne() {
    String edited =
        edit(
            "listeners: [{name: a, port: 1, tls: false, weight: 1}]",
            site ->
                site.listeners =
                    List.of(new Listener(null, 2, false), new Listener(null, 1, false)));

    assertThat(edited)
        .isEqualTo("listeners: [{port: 2, tls: false}, {port: 1, tls: false, weight: 1}]");
  }

  @Test
  void anItemThatBecomesEqualToAnotherKeepsItsOwnUnknownFields() {
    String document = "listeners:\n- {port: 1, weight: 1} # one\n- {port: 2, weight: 2} # two\n";

    assertThat(edit(document, site -> site.listeners.set(0, site.listeners.get(1))))
        .isEqualTo(document.replace("port: 1", "port: 2"));
  }

  @Test
  void aValueSetToItsDefaultIsWrittenOnlyIfTheUserHadWrittenIt() {
    assertThat(edit("proxy: {proxyPort: 1}", site -> site.proxy.proxyPort = 8080))
        .isEqualTo("proxy: {proxyPort: 8080}");
    assertThat(edit("host: a\n", site -> site.proxy.proxyPort = 0))
        .isEqualTo("host: a\nproxy:\n  proxyPort: 0\n");
  }

  @Test
  void aSetKeepsTheUsersOrder() {
    assertThat(edit("ports: [9, 3, 7]", site -> site.ports = Set.of(7, 9, 1)))
        .isEqualTo("ports: [9, 7, 1]");
  }

  @Test
  void anEmptyListThatAFabric8ModelWouldOmitIsKept() {
    assertThat(edit("sidecar: {name: a, args: []}", site -> site.sidecar.setName("b")))
        .isEqualTo("sidecar: {name: b, args: []}");
  }

  @Test
  void anEditThroughAnAliasChangesOnlyItsOwnPlace() {
    String document = "config:\n  a: &shared\n    x: 1\n  b: *shared\n  c:\n    <<: *shared\n";
    String edited = edit(document, site -> Trees.map(site.config.get("b")).put("x", 2));

    assertThat(edit(document, site -> site.host = "h")).isEqualTo(document + "host: h\n");
    assertThat(serializer.read(edited, Site.class).config)
        .isEqualTo(Map.of("a", Map.of("x", 1), "b", Map.of("x", 2), "c", Map.of("x", 1)));
  }

  @Test
  void readsYamlAsKubernetesDoes() {
    Site site =
        serializer.read(
            "\ufeffconfig: {a: on, b: ~, c: 0644, d: 1_000, e: 'on', f: !!str 1, g: 1.5}",
            Site.class);

    assertThat(Json.write(site.config))
        .isEqualTo(
            "{\"a\":true,\"b\":null,\"c\":420,\"d\":1000,\"e\":\"on\",\"f\":\"1\",\"g\":1.5}");
  }

  @Test
  void scalarsThatFabric8ReadsAsStringsAreNotRewritten() {
    String document = "host: ~\nconfig: {a: on, b: 0644, off: 1}\n";
    Site site = new KubernetesSerialization().unmarshal(document, Site.class);
    assertThat(serializer.toYaml(site, document)).isEqualTo(document);

    site.ports = Set.of();
    assertThat(serializer.toYaml(site, document)).isEqualTo(document + "ports: []\n");
  }

  @Test
  void aMapPassedAsTheDocumentIsNotModified() {
    Map<String, Object> document = Map.of("proxy", Map.of("noTlsVerify", false));
    Site site = serializer.read(document, Site.class);
    site.proxy.proxyPort = 1;

    assertThat(serializer.toTree(site, document))
        .isEqualTo(Map.of("proxy", Map.of("noTlsVerify", false, "proxyPort", 1)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          zones: [hunter2                   => not valid YAML
          class: hunter2\\nclass: b         => line 2, column 1: this key is repeated
          class: hunter2\\n---\\nclass: b   => Pass one at a time
          listeners: [{port: hunter2}]      => at .listeners[0].port
          config: &a {hunter2: *a}          => nested more than 500 deep
          """)
  void aBadDocumentIsRefusedWithoutQuotingIt(String document, String cause) {
    assertThatThrownBy(() -> serializer.read(document.replace("\\n", "\n"), Cluster.class))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }
}
